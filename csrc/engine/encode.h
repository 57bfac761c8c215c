/* Boards and rolls as the rows of arrays that models read. */
#ifndef SENET_ENCODE_H
#define SENET_ENCODE_H

#include <string.h>

#include "movegen.h"

enum {
    /* The houses of the side to throw, the enemy's, and the share that each has borne off. */
    FEATURE_SIZE = 2 * LAST_HOUSE + 2,
    /* The features, then the roll, one-hot. */
    OBSERVATION_SIZE = FEATURE_SIZE + MAX_ROLL,
    ACTION_COUNT = LAST_HOUSE + 1,
};

typedef uint32_t Words __attribute__((vector_size(32)));

/* Eight floats, 0 or 1, for the bits of `houses` from `first` on. */
INLINE void encode_eight(Houses houses, int first, float *out) {
    const Words bits = (Words){1, 2, 4, 8, 16, 32, 64, 128} << first;
    const uint32_t ONE = 0x3F800000; /* as a float */
    /* A set bit leaves zero, which alone has its top bit set once 1 is taken away. */
    Words floats = -(((~houses & bits) - 1) >> 31) & ONE;
    memcpy(out, &floats, sizeof floats);
}

INLINE void encode_side(Houses side, float *out) {
    encode_eight(side, 1, out);
    encode_eight(side, 9, out + 8);
    encode_eight(side, 17, out + 16);
    encode_eight(side, 23, out + 22);
}

INLINE void encode_features(const Rules *rules, Board board, float *row) {
    encode_side(board.mine, row);
    encode_side(board.theirs, row + LAST_HOUSE);
    row[FEATURE_SIZE - 2] = (float)(rules->pieces - house_count(board.mine)) / (float)rules->pieces;
    row[FEATURE_SIZE - 1] =
        (float)(rules->pieces - house_count(board.theirs)) / (float)rules->pieces;
}

/* NO_ROLL gives zeros. */
INLINE void encode_observation(const Rules *rules, Board board, Roll roll, float *row) {
    static const float ONE_HOT[2 * MAX_ROLL] = {[MAX_ROLL - 1] = 1};
    encode_features(rules, board, row);
    memcpy(row + FEATURE_SIZE, ONE_HOT + MAX_ROLL - roll, MAX_ROLL * sizeof *row);
}

/* Sixteen bytes, 0 or 1, for the low bits of `houses`. */
INLINE void encode_sixteen_flags(Houses houses, uint8_t *out) {
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    typedef uint64_t Halves __attribute__((vector_size(16)));
    const Bytes BITS = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t ONES = UINT64_C(0x0101010101010101);
    Bytes spread = (Bytes)(Halves){(houses & 255) * ONES, (houses >> 8 & 255) * ONES};
    Bytes flags = (Bytes)((spread & BITS) == BITS) & 1;
    memcpy(out, &flags, sizeof flags);
}

INLINE void encode_mask(Options options, uint8_t *row) {
    Houses actions = legal_actions(options);
    encode_sixteen_flags(actions, row);
    encode_sixteen_flags(actions >> 15, row + 15);
}

#endif
