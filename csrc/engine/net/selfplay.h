/* Boards to train on: all that the legal moves lead to, in games that an evaluator plays against
 * itself. Some moves are random, and some games start with fewer pieces. */
#ifndef SENET_SELFPLAY_H
#define SENET_SELFPLAY_H

#include "engine/search/search.h"

/* The boards after one roll's moves stand together, and the first of them is marked. */
typedef struct {
    Board *boards;
    TurnState *turn_states;
    float *values;      /* for each board's side to throw */
    int8_t *marks;      /* on the first: 1 if the mover throws again, else -1. On the others 0 */
    size_t count, room; /* no game begins after `count` examples, and none goes on after `room` */
} Examples;

/* Fills the examples, and tells how many. At depth 0 the values are the evaluator's own. Deeper,
 * they are the search's, plus a fading share of what the search corrected later in the game:
 * TD(lambda) with the luck of the throws taken out. In a game that does not end, they are moved
 * toward a draw. */
Status self_play(const Search *search, int depth, float lambda, uint64_t luck,
                 const Examples *examples, size_t *filled);

#endif
