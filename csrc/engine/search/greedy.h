/* The choices of a search at depth 0, for an evaluator so quick that the search's own lists would
 * take longer than it does. */
#ifndef SENET_GREEDY_H
#define SENET_GREEDY_H

#include "evaluator.h"
#include "player.h"

bool greedy_suits(const Evaluator *evaluator);

/* Writes for each turn the action with the first of the highest values that search_choices gives at
 * depth 0. Threads may call at once. */
Status greedy_choose(const Evaluator *evaluator, const Rules *rules, Turn *const *turns,
                     size_t count, uint8_t *actions, Stop *stop);

#endif
