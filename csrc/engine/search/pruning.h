/* Finds the move that expectimax would, without valuing all the others exactly.
 *
 * Any one reply to a roll shows the least that the roll is worth to the enemy. So a probe of the
 * likeliest best reply to each roll gives an upper bound for a move, as in Ballard's Star2. The
 * move with the highest bound then has its other replies searched, until that bound is exact.
 * Rounding never changes the order of two numbers, so the bounds hold to the last bit. */
#ifndef SENET_PRUNING_H
#define SENET_PRUNING_H

#include "search.h"

enum { LEAST_PRUNED_DEPTH = 2 };

/* As search_choices, but only the first of the best moves is sure to get its value. The others
 * get bounds, which leave it the first of the highest. */
Status search_with_pruning(const Search *search, Choice *choices, size_t count, int depth);

#endif
