/* Expectimax with the dice's true odds and the extra throws.
 *
 * It goes level by level over many boards at once, so that an evaluator gets whole batches and
 * lines that transpose are searched once. A value depends only on its position and depth. */
#ifndef SENET_SEARCH_H
#define SENET_SEARCH_H

#include "engine/base/stop.h"
#include "engine/game/position.h"
#include "evaluator.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    const Rules *rules;
    const Evaluator *evaluator;
    Stop *stop;
} Search;

/* Each board's value for its side to throw, `depth` throws ahead. No board is a finished game.
 * `turn_states` may be NULL where the evaluator gets none. */
Status search_boards(const Search *search, const Board *boards, const TurnState *turn_states,
                     size_t count, int depth, float *values);

typedef struct {
    Position position;
    Options options;          /* the legal ones, or some of them */
    float values[MAX_PIECES]; /* for the mover, in the order of legal_actions(options) */
} Choice;

/* Fills in each choice's values, looking `depth` throws past the move. */
Status search_choices(const Search *search, Choice *choices, size_t count, int depth);

#endif
