/* The default expert's search, which goes deeper only where that may change the choice.
 *
 * It grows a tree in stages, along the best move for each roll and the likeliest rolls first. After
 * each stage it drops the moves that have fallen further behind than the evaluator is likely to be
 * wrong, judged by how much the search has corrected it so far. A choice depends on nothing but its
 * position and roll. */
#ifndef SENET_SELECTIVE_H
#define SENET_SELECTIVE_H

#include "search.h"

/* For choices with several moves, gives the best move the first of the highest values. They come
 * from different depths, and serve only to choose. */
Status search_selectively(const Search *search, Choice *choices, size_t count);

#endif
