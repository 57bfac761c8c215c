/* A small neural network that values a board in well under a microsecond.
 *
 * The rows of the board's inputs are summed in 16 bits. In each half of the sum, the first quarter
 * (cut off at zero) gates the second. Two dense layers follow, and both feed the output. Those are
 * in floats, added in a fixed order, so that every kernel gives the same bits. */
#ifndef SENET_NETWORK_H
#define SENET_NETWORK_H

#include "engine/search/evaluator.h"
#include "inputs.h"

enum {
    NETWORK_WIDTH = 256,
    HALF_WIDTH = NETWORK_WIDTH / 2,
    QUARTER_WIDTH = NETWORK_WIDTH / 4,
    NETWORK_HIDDEN = 32,
    /* The integers that stand for a weight of 1. A sum of rows must stay within 16 bits. */
    ROW_ONE = 256,
    DENSE_ONE = 4096,
};

#define UNROLLED _Pragma("GCC unroll 8")

/* A matrix has a row for each of its inputs. */
typedef struct {
    float first[HALF_WIDTH][NETWORK_HIDDEN], first_bias[NETWORK_HIDDEN];
    float second[NETWORK_HIDDEN][NETWORK_HIDDEN], second_bias[NETWORK_HIDDEN];
    float output[2][NETWORK_HIDDEN], output_bias;
} Dense;

typedef struct {
    const int16_t *common;   /* common_rows of them */
    const int16_t *of_rules; /* RULE_ROWS of them; NULL in a CLASSIC network */
} Rows;

INLINE Family rows_family(Rows rows) { return rows.of_rules ? GENERAL : CLASSIC; }

typedef struct {
    Evaluator evaluator;
    Rows rows;
    _Alignas(64) Dense dense;
    _Alignas(64) int16_t kept[]; /* the rows that it does not borrow */
} Network;

/* A network's weights are its common rows, its rule rows, then the members of Dense in order. */
enum {
    DENSE_WEIGHTS = sizeof(Dense) / sizeof(float),
    RULE_WEIGHTS = RULE_ROWS * NETWORK_WIDTH + DENSE_WEIGHTS,
    CLASSIC_WEIGHTS = CLASSIC_ROWS * NETWORK_WIDTH + DENSE_WEIGHTS,
    GENERAL_WEIGHTS = GENERAL_ROWS * NETWORK_WIDTH + RULE_WEIGHTS,
};

/* From CLASSIC_WEIGHTS or GENERAL_WEIGHTS integers. Any integers give values from 0 to 1. NULL if
 * there is no memory; release it with `aligned_free`. */
Network *network_new(Family family, const int16_t *weights);

/* The same from RULE_WEIGHTS integers and the common rows of a GENERAL network that outlives it. */
Network *network_variant(const Network *base, const int16_t *weights);

/* The first layer alone, for a few boards. Each gets its inputs, NETWORK_WIDTH sums and HALF_WIDTH
 * outputs. */
void network_first_layer(Rows rows, const Rules *rules, const Board *boards,
                         const TurnState *turn_states, size_t count, Inputs *inputs, int16_t *sums,
                         float *outputs);

INLINE float rectified(float x) { return x > 0 ? x : 0; }

/* 1 / (1 + exp(-x)) to within 1e-5, without libm, whose last bit differs between machines. */
INLINE float logistic(float x) {
    x = x < -15 ? -15 : x > 15 ? 15 : x;
    float odds = (256 - x) / (256 + x);
    for (int i = 0; i < 7; i++) odds *= odds;
    return 1 / (1 + odds);
}

#endif
