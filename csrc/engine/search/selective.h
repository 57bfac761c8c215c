/* The default expert's search, which goes deeper only where that may change the choice.
 *
 * It grows a tree in stages, along the best move for each roll and the likeliest rolls first. After
 * each stage it drops the moves that have fallen further behind than the evaluator is likely to be
 * wrong, judged by how much the search has corrected it so far. A choice depends on nothing but its
 * position and roll. */
#ifndef SENET_SELECTIVE_H
#define SENET_SELECTIVE_H

#include "search.h"

/* Leaves only the best move in the options of each choice, which has several. A `rough` evaluator
 * is one that was not trained for these very rules. */
Status search_selectively(const Search *search, bool rough, Choice *choices, size_t count);

#endif
