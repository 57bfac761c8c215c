/* Where a board's value stands in a solved table. Tables on disk depend on this order.
 *
 * A layer holds the boards with given numbers of pieces, `mine` against `theirs`. It has one row
 * for each set of occupied houses and, in each row, one column for each way to colour them. Both
 * are ranked with the rear piece most significant, so a move forward leads to an earlier row, and
 * the same board seen by the other side has the same row and the opposite column. */
#ifndef SENET_INDEX_H
#define SENET_INDEX_H

#include "engine/base/types.h"

enum {
    MAX_SOLVED_PIECES = 5,
    MAX_ROW_PIECES = 2 * MAX_SOLVED_PIECES,
    SLOT_COUNT = 29,       /* the dry houses */
    MAX_ROW_COLUMNS = 256, /* the widest row, 252, rounded up */
};

/* A value in 65,535ths, so that its complement is the other side's. */
typedef uint16_t Value;
enum { VALUE_WON = 65535, VALUE_DRAWN = 32768 };

/* CHOOSE[n][k] is the binomial coefficient. */
extern const uint32_t CHOOSE[LAST_HOUSE + 1][MAX_ROW_PIECES + 2];

/* The houses on which a piece can stand, by their number: the dry ones, or 27 as well. */
typedef enum { DRY_TRACK = SLOT_COUNT, WET_TRACK = LAST_HOUSE } Track;

/* Slots number a track's houses from its end: house 30 is slot 0, and house 1 is the last. */
INLINE int slot_on(Track track, House house) {
    return LAST_HOUSE - house - (track == DRY_TRACK && house < WATER);
}

INLINE House house_on(Track track, int slot) {
    return LAST_HOUSE - slot - (track == DRY_TRACK && slot >= LAST_HOUSE - WATER);
}

INLINE uint32_t rows_on(Track track, int pieces) { return CHOOSE[track][pieces]; }
INLINE int column_count(int mine, int theirs) { return (int)CHOOSE[mine + theirs][mine]; }

INLINE uint32_t row_on(Track track, Houses occupied) {
    uint32_t row = 0;
    for (int left = house_count(occupied); occupied; occupied = drop_rear(occupied))
        row += CHOOSE[slot_on(track, rear_house(occupied))][left--];
    return row;
}

/* The houses of a row of `pieces` pieces. */
Houses houses_on(Track track, uint32_t row, int pieces);

/* The board's place in its layer: its row times the number of columns, plus its column. */
INLINE uint64_t index_on(Track track, Board board) {
    Houses occupied = board.mine | board.theirs;
    int left = house_count(occupied), mine = house_count(board.mine);
    uint64_t columns = CHOOSE[left][mine];
    uint32_t row = 0, column = 0;
    for (; occupied; occupied = drop_rear(occupied)) {
        House house = rear_house(occupied);
        uint32_t is_mine = board.mine >> house & 1;
        row += CHOOSE[slot_on(track, house)][left--];
        column += CHOOSE[left][mine] & -is_mine;
        mine -= (int)is_mine;
    }
    return row * columns + column;
}

/* The same on the dry track, which is that of all classic rules. */
INLINE int slot_of(House house) { return slot_on(DRY_TRACK, house); }
INLINE House house_of(int slot) { return house_on(DRY_TRACK, slot); }
INLINE uint32_t row_of(Houses occupied) { return row_on(DRY_TRACK, occupied); }
INLINE uint64_t board_index(Board board) { return index_on(DRY_TRACK, board); }

/* The colours of a row's pieces: bit i is set if the i-th from the rear is the thrower's. */
typedef unsigned Colouring;

int colouring_column(Colouring colouring, int pieces);

#endif
