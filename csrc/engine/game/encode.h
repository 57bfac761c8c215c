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

typedef int32_t Words __attribute__((vector_size(32)));
typedef float Floats __attribute__((vector_size(32)));

/* Eight floats, 0 or 1, for the houses from `first` on. Where vectors are narrower than these, a
 * comparison would be done a word at a time; arithmetic is not. */
INLINE void encode_eight(Houses houses, House first, float *out) {
    const Words bits = (Words){1, 2, 4, 8, 16, 32, 64, 128} << first;
    Floats floats = __builtin_convertvector((int32_t)houses & bits, Floats) *
                    (1 / __builtin_convertvector(bits, Floats));
    memcpy(out, &floats, sizeof floats);
}

INLINE void encode_side(Houses side, float *out) {
    encode_eight(side, 1, out);
    encode_eight(side, 9, out + 8);
    encode_eight(side, 17, out + 16);
    encode_eight(side, 23, out + 22);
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

/* Each word spreads four actions over its bytes. The two halves overlap by one. */
INLINE void encode_mask(Options options, uint8_t *row) {
    Words fours = (int32_t)legal_actions(options) >> (Words){0, 4, 8, 12, 15, 19, 23, 27} & 15;
    Words flags = fours * 0x00204081 & 0x01010101;
    memcpy(row, &flags, 16);
    memcpy(row + 15, (const uint8_t *)&flags + 16, 16);
}

#endif
