#include "network.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/base/memory.h"

enum { STRIP_VECTORS = 8 };

#define VECTOR_BYTES 16
#define NAMED(name) name##_16
#include "network_kernel.h"

#define VECTOR_BYTES 32
#define NAMED(name) name##_32
#include "network_kernel.h"

#define VECTOR_BYTES 64
#define NAMED(name) name##_64
#include "network_kernel.h"

#define IN_VECTORS(function, ...)                                                                  \
    (kernel == KERNEL_AVX512 ? function##_64(__VA_ARGS__)                                          \
     : kernel == KERNEL_AVX2 ? function##_32(__VA_ARGS__)                                          \
                             : function##_16(__VA_ARGS__))

enum { GROUP = 8 };

INLINE void first_layer(Kernel kernel, Family family, Rows rows, const Inputs *inputs,
                        int16_t *restrict sums, float *restrict out) {
    IN_VECTORS(sum_rows, family, rows, inputs, sums);
    for (int half = 0; half < 2; half++, out += QUARTER_WIDTH) {
        const int16_t *gates = sums + half * HALF_WIDTH, *signals = gates + QUARTER_WIDTH;
        for (int j = 0; j < QUARTER_WIDTH; j++) {
            int16_t gate = (int16_t)(gates[j] > 0 ? gates[j] : 0);
            out[j] = (float)(gate * signals[j]) * (1.0F / ROW_ONE / ROW_ONE);
        }
    }
}

INLINE void first_layer_in(Kernel kernel, Family family, Rows rows, const Rules *rules,
                           const Board *boards, const TurnState *turn_states, size_t count,
                           Inputs *inputs, int16_t *sums, float *outputs) {
    /* A stage at a time, so that the boards' cache misses overlap. */
    for (size_t i = 0; i < count; i++)
        position_inputs(family, rules, position_at(boards, turn_states, i), &inputs[i]);
    for (size_t i = 0; i < count; i++, sums += NETWORK_WIDTH, outputs += HALF_WIDTH)
        first_layer(kernel, family, rows, &inputs[i], sums, outputs);
}

INLINE void network_first_layer_body(Kernel kernel, Rows rows, const Rules *rules,
                                     const Board *boards, const TurnState *turn_states,
                                     size_t count, Inputs *inputs, int16_t *sums, float *outputs) {
    if (rows_family(rows) == CLASSIC)
        first_layer_in(kernel, CLASSIC, rows, rules, boards, NULL, count, inputs, sums, outputs);
    else
        first_layer_in(kernel, GENERAL, rows, rules, boards, turn_states, count, inputs, sums,
                       outputs);
}

DISPATCHED_UP_TO(KERNEL_AVX512, void, network_first_layer,
                 (Rows rows, const Rules *rules, const Board *boards, const TurnState *turn_states,
                  size_t count, Inputs *inputs, int16_t *sums, float *outputs),
                 rows, rules, boards, turn_states, count, inputs, sums, outputs);

/* As dense_layer takes them. Half of all pairs are shut by their gates. */
INLINE uint64_t open_pairs(const float *gated) {
    uint8_t is_open[HALF_WIDTH / 2];
    for (size_t i = 0; i < sizeof is_open; i++)
        is_open[i] = (gated[2 * i] != 0) | (gated[2 * i + 1] != 0);
    uint64_t pairs = 0;
    UNROLLED for (size_t i = 0; i < sizeof is_open; i += 8) {
        uint64_t eight;
        memcpy(&eight, is_open + i, sizeof eight);
        pairs |= eight * UINT64_C(0x0102040810204080) >> 56 << i; /* a bit from each byte */
    }
    return pairs;
}

INLINE float log_odds(Kernel kernel, const Dense *dense, const float *in) {
    _Alignas(64) float first[NETWORK_HIDDEN], active[NETWORK_HIDDEN], second[NETWORK_HIDDEN];
    IN_VECTORS(dense_layer, dense->first, dense->first_bias, in, open_pairs(in), first);
    for (int j = 0; j < NETWORK_HIDDEN; j++) active[j] = rectified(first[j]);
    IN_VECTORS(dense_layer, dense->second, dense->second_bias, active,
               (1U << NETWORK_HIDDEN / 2) - 1, second);

    float terms[NETWORK_HIDDEN];
    for (int j = 0; j < NETWORK_HIDDEN; j++) second[j] = rectified(second[j]);
    for (int j = 0; j < NETWORK_HIDDEN; j++)
        terms[j] = dense->output[0][j] * first[j] + dense->output[1][j] * second[j];
    UNROLLED for (int size = NETWORK_HIDDEN / 2; size; size /= 2) for (int j = 0; j < size; j++)
        terms[j] += terms[j + size];
    return terms[0] + dense->output_bias;
}

INLINE bool evaluate_body(Kernel kernel, const Evaluator *self, const Rules *rules,
                          const Board *boards, const TurnState *turn_states, size_t count,
                          float *values) {
    const Network *network = (const Network *)self;
    for (size_t done = 0; done < count; done += GROUP) {
        size_t size = count - done < GROUP ? count - done : GROUP;
        Inputs inputs[GROUP];
        _Alignas(64) int16_t sums[GROUP * NETWORK_WIDTH];
        _Alignas(64) float gated[GROUP * HALF_WIDTH];
        network_first_layer(network->rows, rules, boards + done,
                            turn_states_from(turn_states, done), size, inputs, sums, gated);
        for (size_t i = 0; i < size; i++)
            values[done + i] = log_odds(kernel, &network->dense, gated + i * HALF_WIDTH);
    }
    for (size_t i = 0; i < count; i++) values[i] = logistic(values[i]);
    return true;
}

static DISPATCHED_UP_TO(KERNEL_AVX512, bool, evaluate,
                        (const Evaluator *self, const Rules *rules, const Board *boards,
                         const TurnState *turn_states, size_t count, float *values),
                        self, rules, boards, turn_states, count, values);

/* From `count` rows, and the dense layers after them. */
static Network *network_keeping(size_t count, const int16_t *weights) {
    size_t bytes = count * NETWORK_WIDTH * sizeof *weights;
    Network *network = aligned_new(_Alignof(Network), sizeof *network + bytes);
    if (!network) return NULL;
    network->evaluator =
        (Evaluator){evaluate, .batch_size = 2048, .costly = true, .pass_margin = 1e-4F};
    memcpy(network->kept, weights, bytes);
    weights += count * NETWORK_WIDTH;
    for (size_t i = 0; i < DENSE_WEIGHTS; i++) {
        float weight = (float)weights[i] / DENSE_ONE;
        memcpy((char *)&network->dense + i * sizeof weight, &weight, sizeof weight);
    }
    return network;
}

Network *network_new(Family family, const int16_t *weights) {
    size_t common = common_rows(family);
    Network *network = network_keeping(all_rows(family), weights);
    if (!network) return NULL;
    const int16_t *rows = network->kept;
    network->rows = (Rows){rows, family == GENERAL ? rows + common * NETWORK_WIDTH : NULL};
    network->evaluator.is_rough = family == GENERAL;
    return network;
}

Network *network_variant(const Network *base, const int16_t *weights) {
    Network *network = network_keeping(RULE_ROWS, weights);
    if (!network) return NULL;
    network->rows = (Rows){base->rows.common, network->kept};
    network->evaluator = base->evaluator;
    return network;
}
