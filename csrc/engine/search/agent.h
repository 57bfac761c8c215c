/* A player made of an evaluator, a search and, at the low levels, some chance. */
#ifndef SENET_AGENT_H
#define SENET_AGENT_H

#include "engine/base/crew.h"
#include "player.h"
#include "search.h"

/* How often a move is drawn at random. */
typedef enum { RANDOM_NEVER, RANDOM_HALF, RANDOM_ALWAYS } Randomness;

/* The depth at which a selective agent ranks and evaluates. It has no time limit. */
enum { SELECTIVE_DEPTH = 2 };

typedef struct {
    const Evaluator *evaluator;
    int depth;              /* 0 to MAX_DEPTH. With a time limit, the most */
    double time_limit;      /* seconds a choice, or 0 for none. Depth 0 is always finished */
    bool selective;         /* chooses by search_selectively */
    const Evaluator *racer; /* if any, it leads a rough evaluator out of standoffs (standoff.h) */
    Randomness randomness;
    uint64_t salt; /* added to each turn's luck */
} Agent;

/* Writes an action for each turn; of equally good moves, the rear one. Threads may call at once. */
Status agent_choose(const Agent *agent, const Rules *rules, Turn *const *turns, size_t count,
                    uint8_t *actions, Stop *stop);

/* The fewest turns that are worth a call of agent_choose: see Job. */
INLINE size_t agent_grain(const Agent *agent) {
    if (agent->depth > 1) return 1;
    return agent->depth || agent->evaluator->costly ? 16 : QUICK_GRAIN;
}

/* Fills in the values of one choice, all from the same depth. agent_choose takes the first of the
 * highest, unless the agent is selective: that search sees further along some lines. See
 * also Evaluator.pass_margin, and `racer`. */
Status agent_rank(const Agent *agent, const Rules *rules, Choice *choice, Stop *stop);

/* agent_rank for each, in batches where it can. */
Status agent_rank_all(const Agent *agent, const Rules *rules, Choice *choices, size_t count,
                      Stop *stop);

/* The value of an unfinished game for the side about to throw. */
Status agent_evaluate(const Agent *agent, const Rules *rules, Position position, float *value,
                      Stop *stop);

#endif
