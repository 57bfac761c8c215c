/* Moves for whole rows. To move a row's i-th piece by a roll is legal in some of its columns, and
 * maps those onto the columns of one other row. Which columns, and how, depends only on the piece
 * and its near neighbours, so every case is worked out once, by asking the move generator. */
#ifndef SENET_ROW_MOVES_H
#define SENET_ROW_MOVES_H

#include "engine/game/rules.h"
#include "engine/solve/shuffle.h"

/* How many houses ahead can bear on a move: the longest roll, and a protector behind its target. */
enum { SIGHT = ROLL_PLACES + 1 };

typedef enum { FORWARD, BACKWARD } Direction;

typedef enum {
    ROW_BARRED, /* in every column */
    ROW_STEP,   /* to an empty house */
    ROW_SWAP,   /* stays in the row */
    ROW_WATER,  /* the first of a run: add the number of pieces behind the house of rebirth */
    ROW_EXIT,   /* the first of a run: add the number of pieces on Rules.exit_locks */
} RowMoveKind;

typedef struct {
    _Alignas(64) Shuffle shuffle; /* of `map`; forward moves only */
    uint8_t kind;
    uint8_t piece, place; /* counted from the rear: the piece that moves, and where it ends up */
    bool handover;        /* the other side throws next, so the map leads to its columns */
    ColumnMap map;
} RowMove;

typedef struct {
    RowMove *moves; /* the first is ROW_BARRED */
    int count;
    ColumnSet all_columns;
    /* Indexes `moves` by direction, house, piece, the SIGHT houses that way as bits, and roll - 1.
     */
    uint16_t (*lookup)[LAST_HOUSE + 1][MAX_ROW_PIECES][1 << SIGHT][ROLL_PLACES];
} RowMoves;

/* For the rows of one layer. False if there is no memory. Free it either way. */
bool row_moves_init(RowMoves *self, const Rules *rules, int mine, int theirs, Kernel kernel);
void row_moves_free(RowMoves *self);

/* The moves of the `piece`-th piece of a row, which is on `house`: an index for each roll - 1. */
INLINE const uint16_t *row_moves_of(const RowMoves *self, Houses occupied, House house, int piece,
                                    Direction direction) {
    uint64_t seen =
        (uint64_t)occupied << SIGHT >> (direction == FORWARD ? house + 1 + SIGHT : house);
    return self->lookup[direction][house][piece][seen % (1 << SIGHT)];
}

#endif
