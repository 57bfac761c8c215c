/* What a network sees of a board, under classic rules only. Saved networks depend on every number
 * here.
 *
 * An input is a small fact about one side, and names a row of the first layer. Both sides use the
 * same rows: the enemy's are added with their two halves exchanged. */
#ifndef SENET_INPUTS_H
#define SENET_INPUTS_H

#include "engine/game/movegen.h"

enum {
    RANKS = 5,       /* own pieces behind a piece: 0 to 3, or more */
    CHASERS = 6,     /* enemy pieces behind it: 0 to 4, or more */
    PATTERNS = 81,   /* the house behind it and the three ahead, each empty, own or enemy */
    MOBILITIES = 72, /* what a side could do with one roll */
    COMMON_ROLLS = 3,
    LINKS = 2, /* the pieces ahead of it, of either side, that a piece is paired with */

    ROW_THROW = 0, /* being the side to throw */
    ROW_STANDING = ROW_THROW + 1,
    ROW_PATTERN = ROW_STANDING + LAST_HOUSE * RANKS * CHASERS,
    ROW_MOBILITY = ROW_PATTERN + LAST_HOUSE * PATTERNS,
    ROW_LINK = ROW_MOBILITY + COMMON_ROLLS * MOBILITIES,
    NETWORK_ROWS = ROW_LINK + LAST_HOUSE * (LAST_HOUSE - 1),

    MAX_INPUTS = 1 + 2 * ((2 + LINKS) * CLASSIC_PIECES + COMMON_ROLLS),
};

/* A row's number, doubled, plus 1 if it is the enemy's. So it numbers the half row that goes to
 * the first half of the sum, and with its last bit flipped, the other. */
typedef uint16_t Input;

INLINE int at_most(int count, int most) { return count < most ? count : most; }

/* The house behind `house` and the three ahead, as ternary digits that are 1 where `side` stands.
 */
INLINE int pattern_digits(Houses side, House house) {
    static const uint8_t TERNARY[16] = {0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40};
    return TERNARY[(side >> house & 14) | (side >> (house - 1) & 1)];
}

/* Much of the game is being forced to break a pair, to go back, or to leave 26. */
INLINE int mobility(const Rules *rules, Board board, Roll roll) {
    Options options = options_in(for_one(CLASSIC), rules, board, roll);
    Houses paired = neighbours(board.mine);
    bool backward = options.step < 0;
    int code = 3 * backward + at_most(house_count(options.sources & ~paired), 2);
    code = 3 * code + at_most(house_count(options.sources & paired), 2);
    code = 2 * code + (!backward & ((options.sources << roll & board.theirs) != 0));
    return 2 * code + (int)(options.sources >> BEAUTY & 1);
}

INLINE Input *side_inputs(const Rules *rules, Board board, int enemy, Input *out) {
    int rank = 0;
    for (Houses left = board.mine; left; left = drop_rear(left), rank += rank < RANKS - 1) {
        House house = rear_house(left);
        int chasers = at_most(house_count(board.theirs & houses_behind(house)), CHASERS - 1);
        int pattern = pattern_digits(board.mine, house) + 2 * pattern_digits(board.theirs, house);
        *out++ =
            (Input)(2 * (ROW_STANDING + ((house - 1) * RANKS + rank) * CHASERS + chasers) + enemy);
        *out++ = (Input)(2 * (ROW_PATTERN + (house - 1) * PATTERNS + pattern) + enemy);

        Houses ahead = (board.mine | board.theirs) & houses_ahead(house);
        for (int link = 0; link < LINKS && ahead; link++, ahead = drop_rear(ahead)) {
            House other = rear_house(ahead);
            int pair =
                (other - 1) * (other - 2) + 2 * (house - 1) + (int)(board.theirs >> other & 1);
            *out++ = (Input)(2 * (ROW_LINK + pair) + enemy);
        }
    }
#pragma GCC unroll 3
    for (Roll roll = 1; roll <= COMMON_ROLLS; roll++) {
        int row = ROW_MOBILITY + (roll - 1) * MOBILITIES + mobility(rules, board, roll);
        *out++ = (Input)(2 * row + enemy);
    }
    return out;
}

/* Writes the board's inputs, at most MAX_INPUTS, and returns their number. */
INLINE int board_inputs(const Rules *rules, Board board, Input *inputs) {
    inputs[0] = 2 * ROW_THROW;
    Input *end = side_inputs(rules, board, 0, inputs + 1);
    return (int)(side_inputs(rules, board_flipped(board), 1, end) - inputs);
}

#endif
