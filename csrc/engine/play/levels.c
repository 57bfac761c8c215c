#include "levels.h"

const char *const LEVEL_NAMES[LEVEL_COUNT] = {"random", "easy", "normal", "hard", "expert"};

void baselines_init(Baselines *baselines) {
    heuristic_init(&baselines->normal, &NORMAL_WEIGHTS);
    for (Family family = CLASSIC; family <= GENERAL; family++)
        heuristic_init(&baselines->hard[family], &HARD_WEIGHTS[family]);
}

int level_depth(AgentLevel level) {
    if (level == LEVEL_EXPERT) return NO_DEPTH;
    return level == LEVEL_HARD ? 3 : 0;
}

Agent level_agent(const Baselines *baselines, const Rules *rules, AgentLevel level, int depth,
                  double time_limit) {
    Agent agent = {.depth = depth, .time_limit = time_limit};
    if (depth == NO_DEPTH) {
        agent.selective = !time_limit;
        agent.depth = time_limit ? MAX_DEPTH : SELECTIVE_DEPTH;
    }
    if (level == LEVEL_RANDOM) agent.randomness = RANDOM_ALWAYS;
    if (level == LEVEL_EASY) agent.randomness = RANDOM_HALF;
    if (level <= LEVEL_NORMAL) agent.evaluator = &baselines->normal.evaluator;
    if (level == LEVEL_HARD) agent.evaluator = &baselines->hard[rules->family].evaluator;
    if (level == LEVEL_EXPERT) agent.racer = &baselines->normal.evaluator;
    return agent;
}
