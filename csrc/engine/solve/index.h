/* Where a board's value stands in a solved table. Tables on disk depend on this order.
 *
 * A layer holds the boards with given numbers of pieces, `mine` against `theirs`. It has one row
 * for each set of occupied houses and, in each row, one lane for each way to colour them. Both are
 * ranked with the rear piece most significant, so a move forward leads to an earlier row, and the
 * same board seen by the other side has the same row and the opposite lane. */
#ifndef SENET_INDEX_H
#define SENET_INDEX_H

#include "engine/base/types.h"

enum {
    MAX_SOLVED_PIECES = 5,
    MAX_ROW_PIECES = 2 * MAX_SOLVED_PIECES,
    SLOT_COUNT = 29,     /* the dry houses */
    MAX_ROW_LANES = 256, /* the widest row, 252, rounded up */
};

/* A value in 65,535ths, so that its complement is the other side's. */
typedef uint16_t Value;
enum { VALUE_WON = 65535, VALUE_DRAWN = 32768 };

/* CHOOSE[n][k] is the binomial coefficient. */
extern const uint32_t CHOOSE[SLOT_COUNT + 1][MAX_ROW_PIECES + 2];

/* Slots number the dry houses from the end of the track: house 30 is slot 0, house 1 is slot 28. */
INLINE int slot_of(House house) { return LAST_HOUSE - house - (house < WATER); }
INLINE House house_of(int slot) { return LAST_HOUSE - slot - (slot >= LAST_HOUSE - WATER); }

INLINE uint32_t row_count(int pieces) { return CHOOSE[SLOT_COUNT][pieces]; }
INLINE int lane_count(int mine, int theirs) { return (int)CHOOSE[mine + theirs][mine]; }

INLINE uint64_t layer_size(int mine, int theirs) {
    return (uint64_t)row_count(mine + theirs) * lane_count(mine, theirs);
}

INLINE uint32_t row_of(Houses occupied) {
    uint32_t row = 0;
    for (int left = house_count(occupied); occupied; occupied = drop_rear(occupied))
        row += CHOOSE[slot_of(rear_house(occupied))][left--];
    return row;
}

/* The houses of a row of `pieces` pieces. */
Houses row_houses(uint32_t row, int pieces);

/* The board's place in its layer: its row times the number of lanes, plus its lane. */
INLINE uint64_t board_index(Board board) {
    Houses occupied = board.mine | board.theirs;
    int left = house_count(occupied), mine = house_count(board.mine);
    uint64_t lanes = CHOOSE[left][mine];
    uint32_t row = 0, lane = 0;
    for (; occupied; occupied = drop_rear(occupied)) {
        House house = rear_house(occupied);
        uint32_t is_mine = board.mine >> house & 1;
        row += CHOOSE[slot_of(house)][left--];
        lane += CHOOSE[left][mine] & -is_mine;
        mine -= (int)is_mine;
    }
    return row * lanes + lane;
}

/* The colours of a row's pieces: bit i is set if the i-th from the rear is the thrower's. */
typedef unsigned Colouring;

int colouring_lane(Colouring colouring, int pieces);

#endif
