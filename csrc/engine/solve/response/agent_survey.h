/* What an agent plays in every numbered position.
 *
 * A search's value depends only on the position and the depth. So the values at each depth are made
 * from a table of those at the depth before, and are the very floats that the agent's own search
 * would find, at a cost that grows with the depth and not as a power of it. */
#ifndef SENET_AGENT_SURVEY_H
#define SENET_AGENT_SURVEY_H

#include "engine/search/agent.h"
#include "numbering.h"

/* Some positions of a game. The agent has no time limit, and its evaluator is not `by_colour`. */
typedef struct {
    const Rules *rules;
    const Numbering *numbering;
    const Agent *agent;
    const float *table; /* a value for every position, or NULL to ask the agent's evaluator */
    uint32_t first;
    size_t count;
} Survey;

/* Writes each position's value: one throw deeper than the table's, or else the evaluator's own. */
Status survey_values(const Survey *survey, float *values, Stop *stop);

/* Writes the agent's action for each position and each roll's place, leaving out its random moves.
 * The table has the values at its depth, or if it is selective those at depth 0. */
Status survey_actions(const Survey *survey, uint8_t (*actions)[ROLL_PLACES], Stop *stop);

#endif
