/* A row taken apart, so that the rank of any row one move away costs a few additions. */
#ifndef SENET_ROW_H
#define SENET_ROW_H

#include "engine/solve/index.h"

/* A row's pieces, from the rear. */
typedef struct {
    uint32_t rank;
    Houses occupied;
    House houses[MAX_ROW_PIECES];
    /* The rank without the piece's own term. */
    uint32_t rest[MAX_ROW_PIECES];
    /* Running sums of what the rank gains as each piece is overtaken, or is passed going back. */
    uint32_t overtaken[MAX_ROW_PIECES], passed[MAX_ROW_PIECES + 1];
} Row;

INLINE int pieces_behind(Houses occupied, House house) {
    return house_count(occupied & houses_behind(house));
}

INLINE void row_init(Row *row, uint32_t rank, Houses occupied, int pieces) {
    row->rank = rank;
    row->occupied = occupied;
    uint32_t overtaken = 0;
    row->passed[0] = 0;
    for (int piece = 0; piece < pieces; piece++, occupied = drop_rear(occupied)) {
        row->houses[piece] = rear_house(occupied);
        const uint32_t *term = &CHOOSE[slot_of(row->houses[piece])][pieces - piece];
        row->rest[piece] = rank - term[0];
        row->overtaken[piece] = overtaken += term[1] - term[0];
        row->passed[piece + 1] = row->passed[piece] + term[-1] - term[0];
    }
}

/* The rank of the row once `piece` has gone to the empty house `target`, to be the `place`-th. */
INLINE size_t rank_forward(const Row *row, int pieces, int piece, int place, House target) {
    return row->rest[piece] + row->overtaken[place] - row->overtaken[piece] +
           CHOOSE[slot_of(target)][pieces - place];
}

INLINE size_t rank_backward(const Row *row, int pieces, int piece, int place, House target) {
    return row->rest[piece] + row->passed[piece] - row->passed[place] +
           CHOOSE[slot_of(target)][pieces - place];
}

/* The rank, among the rows with one piece fewer, once `piece` has gone. */
INLINE size_t rank_without(const Row *row, int piece) {
    return row->rest[piece] + row->passed[piece];
}

/* The houses of the next row, which must exist. */
INLINE Houses next_row_houses(Houses occupied) {
    Houses restarted = 0;
    for (int slot = 0;; slot++) {
        House front = front_house(occupied), behind = house_of(slot_of(front) + 1);
        occupied ^= HOUSE(front);
        if (!(occupied & HOUSE(behind))) return occupied | HOUSE(behind) | restarted;
        restarted |= HOUSE(house_of(slot));
    }
}

#endif
