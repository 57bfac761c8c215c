/* Boards and rolls as the rows of arrays that models read. */
#ifndef SENET_ENCODE_H
#define SENET_ENCODE_H

#include <string.h>

#include "movegen.h"

enum {
    /* The houses of the side to throw, the enemy's, and the share that each has borne off. */
    FEATURE_SIZE = 2 * LAST_HOUSE + 2,
    /* The features, then the roll's place, one-hot. */
    OBSERVATION_SIZE = FEATURE_SIZE + ROLL_PLACES,
    ACTION_COUNT = LAST_HOUSE + 1,
};

/* Writes two floats too many, so that the loop is whole vectors of any width. */
INLINE void encode_side(Houses side, float *out) {
    static const Houses EACH[32] = {
        HOUSE(1),  HOUSE(2),  HOUSE(3),  HOUSE(4),  HOUSE(5),  HOUSE(6),  HOUSE(7),  HOUSE(8),
        HOUSE(9),  HOUSE(10), HOUSE(11), HOUSE(12), HOUSE(13), HOUSE(14), HOUSE(15), HOUSE(16),
        HOUSE(17), HOUSE(18), HOUSE(19), HOUSE(20), HOUSE(21), HOUSE(22), HOUSE(23), HOUSE(24),
        HOUSE(25), HOUSE(26), HOUSE(27), HOUSE(28), HOUSE(29), HOUSE(30)};
    for (int i = 0; i < 32; i++) out[i] = side & EACH[i] ? 1 : 0;
}

INLINE void encode_features(Family family, const Rules *rules, Position position, float *row) {
    Board board = position.board;
    if (family == CLASSIC) position.captured = 0;
    encode_side(board.mine, row);
    encode_side(board.theirs, row + LAST_HOUSE);
    row[FEATURE_SIZE - 2] =
        rules->borne_off[house_count(board.mine) + (int)position_captured(position, position.turn)];
    row[FEATURE_SIZE - 1] =
        rules->borne_off[house_count(board.theirs) +
                         (int)position_captured(position, other_side(position.turn))];
}

/* NO_ROLL gives zeros. */
INLINE void encode_observation(Family family, const Rules *rules, Position position, Roll roll,
                               float *row) {
    static const float ONE_HOT[2 * ROLL_PLACES] = {[ROLL_PLACES - 1] = 1};
    int place = family == GENERAL && roll > ROLL_PLACES ? ROLL_PLACES : roll;
    encode_features(family, rules, position, row);
    memcpy(row + FEATURE_SIZE, ONE_HOT + ROLL_PLACES - place, ROLL_PLACES * sizeof *row);
}

typedef uint16_t Pairs __attribute__((vector_size(16)));
typedef uint32_t Fours __attribute__((vector_size(32)));

/* A byte, 0 or 1, for each bit. The product stands in for shifts. */
INLINE void encode_sixteen(uint16_t bits, uint8_t *out) {
    Pairs twos = bits * (Pairs){1 << 14, 1 << 12, 1 << 10, 1 << 8, 1 << 6, 1 << 4, 1 << 2, 1} >> 14;
    Pairs flags = (twos | twos << 7) & 0x0101;
    memcpy(out, &flags, sizeof flags);
}

/* Writes two halves, which overlap by one. */
INLINE void encode_mask_in(Kernel kernel, Houses actions, uint8_t *row) {
    if (!shifts_each_word(kernel)) {
        encode_sixteen((uint16_t)actions, row);
        encode_sixteen((uint16_t)(actions >> 15), row + 15);
        return;
    }
    Fours fours = actions >> (Fours){0, 4, 8, 12, 15, 19, 23, 27} & 15;
    /* The fourth needs only three bytes. With factors that differ, GCC makes this one product. */
    Fours factors = (Fours){0} + 0x00204081 - (Fours){0, 0, 0, 0x00200000};
    Fours flags = fours * factors & 0x01010101;
    memcpy(row, &flags, 16);
    memcpy(row + 15, (const uint8_t *)&flags + 16, 16);
}

INLINE void encode_mask(Options options, uint8_t *row) {
    encode_mask_in(KERNEL_PORTABLE, legal_actions(options), row);
}

#endif
