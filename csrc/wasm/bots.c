/* The levels. `network` is the expert's for these rules; no other level reads it. */
#include "engine/game/rng.h"
#include "engine/net/network.h"
#include "engine/play/endless.h"
#include "reply.h"

static const Baselines *the_baselines(void) {
    static Baselines baselines;
    if (!baselines.normal.evaluator.evaluate) baselines_init(&baselines);
    return &baselines;
}

static Agent agent_of(AgentLevel level, int depth, const Rules *rules, const Network *network) {
    Agent agent = level_agent(the_baselines(), rules, level,
                              depth == NO_DEPTH ? level_depth(level) : depth, 0);
    if (level == LEVEL_EXPERT) agent.evaluator = &network->evaluator;
    return agent;
}

/* The source of the move that Python's Agent with this seed makes after `draws` other choices. */
const char *ENTRY(choose)(const RuleFields *fields, const Network *network, const char *text,
                          Roll roll, AgentLevel level, int depth, const uint8_t *seed,
                          size_t seed_size, uint32_t draws) {
    Rules rules = rules_compile(*fields);
    Agent agent = agent_of(level, depth, &rules, network);
    Key key = key_from_seed(seed, seed_size, "agent");
    agent.salt = scramble(word_from_bytes(key.bytes) + draws * LUCK_STEP);
    Turn turn = turn_of(&rules, position_from(&rules, text), roll);
    uint8_t action;
    if (agent_choose(&agent, &rules, &(Turn *){&turn}, 1, &action, &NEVER_STOP) != STATUS_OK)
        return reply_error("out of memory");
    return reply("%d", action);
}

/* The expert's value of each legal move, in their order; with NO_ROLL, of the position itself. */
const char *ENTRY(values)(const RuleFields *fields, const Network *network, const char *text,
                          Roll roll) {
    Rules rules = rules_compile(*fields);
    Agent agent = agent_of(LEVEL_EXPERT, NO_DEPTH, &rules, network);
    Choice choice = {position_from(&rules, text)};
    if (roll) choice.options = legal_options(&rules, choice.position.board, roll);
    Status status =
        roll ? agent_rank(&agent, &rules, &choice, &NEVER_STOP)
             : agent_evaluate(&agent, &rules, choice.position, choice.values, &NEVER_STOP);
    if (status != STATUS_OK) return reply_error("out of memory");
    int count = roll ? move_count(&choice) : 1;
    reply("[");
    for (int i = 0; i < count; i++) reply_more("%.17g,", (double)choice.values[i]);
    return reply_close(']');
}

const char *ENTRY(is_endless)(const RuleFields *fields) {
    Rules rules = rules_compile(*fields);
    Setup setup = {&rules, position_start(&rules, LIGHT), false, DEFAULT_MAX_PLIES};
    bool is_endless;
    if (find_if_endless(the_baselines(), &setup, &is_endless, &NEVER_STOP) != STATUS_OK)
        return reply_error("out of memory");
    return reply("%s", truth(is_endless));
}
