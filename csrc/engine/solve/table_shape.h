/* What a rule set adds to the layers of index.h. Tables on disk depend on this.
 *
 * Where games end by count, a value depends on the margin too: how many more pieces the other side
 * has lost than the side to throw. A layer is then one sheet of rows for each margin, in rising
 * order. Under other rules it is one sheet. */
#ifndef SENET_TABLE_SHAPE_H
#define SENET_TABLE_SHAPE_H

#include "engine/game/rules.h"
#include "index.h"

enum { MAX_MARGINS = 2 * MAX_SOLVED_PIECES - 1 };

typedef struct {
    Track track;
    bool counted; /* games end by count */
    int pieces;
} TableShape;

INLINE TableShape shape_of(const Rules *rules) {
    return (TableShape){rules->holds_fallen ? WET_TRACK : DRY_TRACK, rules->hit_captures,
                        rules->pieces};
}

INLINE int margin_of(TurnState turn_state) {
    Position position = position_with((Board){0}, turn_state);
    return (int)position_captured(position, other_side(position.turn)) -
           (int)position_captured(position, position.turn);
}

/* A lead of more than the pieces that the leader has left cannot be lost, so all such are alike. */
INLINE int plain_margin(int mine, int theirs, int margin) {
    return margin > mine ? mine + 1 : margin < -theirs ? -theirs - 1 : margin;
}

typedef struct {
    int low, high; /* both included */
} Margins;

/* The plain margins that a layer's positions can have. */
INLINE Margins margins_of(TableShape shape, int mine, int theirs) {
    if (!shape.counted) return (Margins){0, 0};
    return (Margins){plain_margin(mine, theirs, mine - shape.pieces),
                     plain_margin(mine, theirs, shape.pieces - theirs)};
}

INLINE bool holds_margin(TableShape shape, int mine, int theirs, int margin) {
    Margins margins = margins_of(shape, mine, theirs);
    margin = plain_margin(mine, theirs, margin);
    return margins.low <= margin && margin <= margins.high;
}

INLINE uint64_t sheet_size(TableShape shape, int mine, int theirs) {
    return (uint64_t)rows_on(shape.track, mine + theirs) * column_count(mine, theirs);
}

/* For a margin that the layer holds. */
INLINE uint64_t sheet_start(TableShape shape, int mine, int theirs, int margin) {
    int sheet = plain_margin(mine, theirs, margin) - margins_of(shape, mine, theirs).low;
    return (uint64_t)sheet * sheet_size(shape, mine, theirs);
}

INLINE uint64_t layer_size(TableShape shape, int mine, int theirs) {
    Margins margins = margins_of(shape, mine, theirs);
    return (uint64_t)(margins.high - margins.low + 1) * sheet_size(shape, mine, theirs);
}

/* Twice the score of a finished game, for a side with `mine` pieces left. */
INLINE int final_halves(TableShape shape, int mine, int margin) {
    return shape.counted ? 1 + (margin > 0) - (margin < 0) : 2 * !mine;
}

#endif
