/* The five levels. The play of all but `expert` may never change. */
#ifndef SENET_LEVELS_H
#define SENET_LEVELS_H

#include "engine/search/agent.h"
#include "engine/search/heuristic.h"

typedef enum {
    LEVEL_RANDOM,
    LEVEL_EASY,
    LEVEL_NORMAL,
    LEVEL_HARD,
    LEVEL_EXPERT,
    LEVEL_COUNT,
    NO_LEVEL, /* an agent with an evaluator of the user's choice */
} AgentLevel;

extern const char *const LEVEL_NAMES[LEVEL_COUNT];

/* For a depth that a time limit decides, or else the selective search. */
enum { NO_DEPTH = -1 };

/* What the levels below `expert` think with. */
typedef struct {
    Heuristic normal, hard[2]; /* by Family */
} Baselines;

void baselines_init(Baselines *baselines);

/* The depth of a level that is given neither a depth nor a time limit. */
int level_depth(AgentLevel level);

/* `time_limit` is in seconds, or 0 for none. The caller sets the evaluator if this gives none: for
 * NO_LEVEL and for LEVEL_EXPERT (net/expert.h). */
Agent level_agent(const Baselines *baselines, const Rules *rules, AgentLevel level, int depth,
                  double time_limit);

#endif
