#include "backprop.h"

#include <math.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/base/memory.h"
#include "matrix.h"

enum {
    VECTORS = 4,
    ALL_ROWS = GENERAL_ROWS + RULE_ROWS,
    ALL_INPUTS = MAX_INPUTS + MAX_RULE_INPUTS
};

/* The loss is quadratic below this, and grows as the power 1.5 above. */
static const float SMALL_ERROR = 0.0005F;
/* A move this far below the best counts half as much. */
static const float CLOSE_GAP = 0.01F;
/* Of a value's own error, beside its error against the other moves of its ply. */
static const float VALUE_WEIGHT = 0.4F;

static const float MOMENT_RATE = 0.01F;

/* Without it the rows wander until their sums overflow. */
static const float WEIGHT_DECAY = 0.02F;

/* The gradients of a gate and of its signal, cut to 16 bits each: adding them up waits on memory.
 */
typedef uint32_t Pair;

typedef Pair Pairs __attribute__((vector_size(VECTOR_FLOATS * sizeof(Pair)), may_alias));

typedef float Hidden[NETWORK_HIDDEN];

struct Shard {
    Dense dense;

    /* A use of a row is its board's number, doubled, plus 1 if the row is the enemy's. Those of a
     * row are uses[starts[row]] up to uses[starts[row + 1]]. */
    uint32_t starts[ALL_ROWS + 2];
    uint16_t uses[SHARD_BOARDS * ALL_INPUTS];
    _Alignas(sizeof(Pair[HALF_WIDTH])) Pair pairs[SHARD_BOARDS][HALF_WIDTH];

    /* On the way there. */
    Inputs inputs[SHARD_BOARDS];
    _Alignas(64) int16_t sums[SHARD_BOARDS][NETWORK_WIDTH];
    float gated[SHARD_BOARDS][HALF_WIDTH]; /* and then its gradient */
    Hidden first[SHARD_BOARDS], active[SHARD_BOARDS], second[SHARD_BOARDS];
    Hidden first_slopes[SHARD_BOARDS], second_slopes[SHARD_BOARDS];
    float values[SHARD_BOARDS], slopes[SHARD_BOARDS]; /* the latter by the log-odds */
    float transpose[NETWORK_HIDDEN * HALF_WIDTH];
};

Shard *shard_new(void) { return aligned_new(_Alignof(Shard), sizeof(Shard)); }

const Dense *shard_dense_gradient(const Shard *shard) { return &shard->dense; }

INLINE void dense_forward(Shard *shard, const Dense *dense, size_t count) {
    matrix_multiply(matrix_of(*shard->gated, count, HALF_WIDTH), (const float *)dense->first,
                    NETWORK_HIDDEN, *shard->first);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < NETWORK_HIDDEN; j++)
            shard->active[i][j] = rectified(shard->first[i][j] += dense->first_bias[j]);
    matrix_multiply(matrix_of(*shard->active, count, NETWORK_HIDDEN), (const float *)dense->second,
                    NETWORK_HIDDEN, *shard->second);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < NETWORK_HIDDEN; j++)
            shard->second[i][j] = rectified(shard->second[i][j] + dense->second_bias[j]);
        shard->values[i] = dot_product(shard->first[i], dense->output[0], NETWORK_HIDDEN) +
                           dot_product(shard->second[i], dense->output[1], NETWORK_HIDDEN) +
                           dense->output_bias;
    }
    for (size_t i = 0; i < count; i++) shard->values[i] = logistic(shard->values[i]);
}

INLINE float cost_slope(float error) { return error / sqrtf(1 + fabsf(error) / SMALL_ERROR); }

/* The slope of one ply's loss by the log-odds of each of its values. */
INLINE void loss_slopes(Examples examples, Siblings ply, const float *values, float *slopes) {
    /* All for the mover, as under some rules the move decides who throws next. */
    float signs[MAX_PIECES], targets[MAX_PIECES], errors[MAX_PIECES], weights[MAX_PIECES];
    float best = -INFINITY, total = 0, shared_error = 0, shared_slope = 0;
    for (int i = 0; i < ply.count; i++) {
        signs[i] = (examples.turn_states[ply.first + i] & 1) == ply.mover ? 1 : -1;
        targets[i] = signs[i] * (examples.values[ply.first + i] - 0.5F);
        errors[i] = signs[i] * (values[i] - 0.5F) - targets[i];
        best = targets[i] > best ? targets[i] : best;
    }
    for (int i = 0; i < ply.count; i++) {
        total += weights[i] = 1 / (1 + (best - targets[i]) / CLOSE_GAP);
        shared_error += weights[i] * errors[i];
    }
    for (int i = 0; i < ply.count; i++)
        shared_slope += slopes[i] = weights[i] * cost_slope(errors[i] - shared_error / total);
    for (int i = 0; i < ply.count; i++) {
        slopes[i] += VALUE_WEIGHT * cost_slope(errors[i]) - shared_slope * weights[i] / total;
        slopes[i] *= 2 * signs[i] * values[i] * (1 - values[i]);
    }
}

/* Given the slopes by a layer's outputs, its matrix's gradient; and then the slopes by its inputs,
 * which may take their place. */
INLINE void back_through_matrix(Shard *shard, const Hidden *matrix, Matrix inputs,
                                const float *slopes, Hidden *gradient, float *input_slopes) {
    matrix_multiply(transposed(inputs), slopes, NETWORK_HIDDEN, (float *)gradient);
    matrix_copy(transposed(matrix_of((const float *)matrix, inputs.columns, NETWORK_HIDDEN)),
                shard->transpose);
    matrix_multiply(matrix_of(slopes, inputs.rows, NETWORK_HIDDEN), shard->transpose,
                    inputs.columns, input_slopes);
}

INLINE void dense_backward(Shard *restrict shard, const Dense *restrict dense, size_t count) {
    Dense *gradient = &shard->dense;
    *gradient = (Dense){0};
    for (size_t i = 0; i < count; i++) {
        float slope = shard->slopes[i];
        gradient->output_bias += slope;
        for (int j = 0; j < NETWORK_HIDDEN; j++) {
            gradient->output[0][j] += slope * shard->first[i][j];
            gradient->output[1][j] += slope * shard->second[i][j];
            float through = slope * dense->output[1][j] * (float)(shard->second[i][j] > 0);
            gradient->second_bias[j] += shard->second_slopes[i][j] = through;
        }
    }
    back_through_matrix(shard, dense->second, matrix_of(*shard->active, count, NETWORK_HIDDEN),
                        *shard->second_slopes, gradient->second, *shard->first_slopes);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < NETWORK_HIDDEN; j++) {
            float slope = shard->first_slopes[i][j] * (float)(shard->first[i][j] > 0) +
                          shard->slopes[i] * dense->output[0][j];
            gradient->first_bias[j] += shard->first_slopes[i][j] = slope;
        }
    }
    back_through_matrix(shard, dense->first, matrix_of(*shard->gated, count, HALF_WIDTH),
                        *shard->first_slopes, gradient->first, *shard->gated);
}

INLINE Pair upper_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (bits + 0x8000) & 0xFFFF0000;
}

INLINE void back_through_gates(const int16_t *sums, const float *gradient, Pair *restrict pairs) {
    for (int half = 0; half < 2; half++, gradient += QUARTER_WIDTH, pairs += QUARTER_WIDTH) {
        const int16_t *gates = sums + half * HALF_WIDTH, *signals = gates + QUARTER_WIDTH;
        for (int j = 0; j < QUARTER_WIDTH; j++) {
            float slope = gradient[j] / ROW_ONE;
            Pair pair =
                upper_bits(slope * (float)signals[j]) | upper_bits(slope * (float)gates[j]) >> 16;
            pairs[j] = pair & -(Pair)(gates[j] > 0);
        }
    }
}

/* A counting sort of the inputs, by their rows. */
INLINE void list_uses(Shard *shard, size_t count) {
    uint32_t *starts = shard->starts, *rule_starts = starts + GENERAL_ROWS;
    memset(shard->starts, 0, sizeof shard->starts);
    for (const Inputs *inputs = shard->inputs; inputs < shard->inputs + count; inputs++) {
        for (int j = 0; j < inputs->count; j++) starts[inputs->rows[j] / 2 + 2]++;
        for (int j = 0; j < inputs->rule_count; j++) rule_starts[inputs->rule_rows[j] / 2 + 2]++;
    }
    for (size_t row = 0; row < ALL_ROWS; row++) starts[row + 2] += starts[row + 1];
    for (size_t i = 0; i < count; i++) {
        const Inputs *inputs = &shard->inputs[i];
        for (const Input *at = inputs->rows, *end = at + inputs->count; at < end; at++)
            shard->uses[starts[*at / 2 + 1]++] = (uint16_t)(2 * i + *at % 2);
        for (const Input *at = inputs->rule_rows, *end = at + inputs->rule_count; at < end; at++)
            shard->uses[rule_starts[*at / 2 + 1]++] = (uint16_t)(2 * i + *at % 2);
    }
}

INLINE void shard_backpropagate_body(Kernel kernel, Shard *shard, const Network *network,
                                     const Rules *rules, Examples examples,
                                     const Siblings *siblings, const uint32_t *chosen,
                                     size_t count) {
    size_t boards = 0;
    for (size_t i = 0; i < count; boards += siblings[chosen[i++]].count) {
        Siblings ply = siblings[chosen[i]];
        network_first_layer(network->rows, rules, examples.boards + ply.first,
                            examples.turn_states + ply.first, ply.count, shard->inputs + boards,
                            shard->sums[boards], shard->gated[boards]);
    }
    dense_forward(shard, &network->dense, boards);
    for (size_t i = 0, at = 0; i < count; at += siblings[chosen[i++]].count)
        loss_slopes(examples, siblings[chosen[i]], shard->values + at, shard->slopes + at);
    dense_backward(shard, &network->dense, boards);
    for (size_t i = 0; i < boards; i++)
        back_through_gates(shard->sums[i], shard->gated[i], shard->pairs[i]);
    list_uses(shard, boards);
}

DISPATCHED(void, shard_backpropagate,
           (Shard * shard, const Network *network, const Rules *rules, Examples examples,
            const Siblings *siblings, const uint32_t *chosen, size_t count),
           shard, network, rules, examples, siblings, chosen, count);

/* A row's gradient, from the pairs of the boards that use it. Each address is that of the half of
 * the pairs which belongs to the row's first half, and the other half is one bit away. */
INLINE void add_pairs(const uintptr_t *addresses, size_t count, float *out) {
    for (size_t column = 0; column < HALF_WIDTH; column += VECTORS * VECTOR_FLOATS) {
        Floats gates[VECTORS] = {0}, signals[VECTORS] = {0};
        for (size_t i = 0; i < count; i++) {
            const Pairs *strip = (const Pairs *)(addresses[i] ^ column * sizeof(Pair));
            UNROLLED for (int j = 0; j < VECTORS; j++) {
                gates[j] += (Floats)strip[j]; /* the signal's bits are below its precision */
                signals[j] += (Floats)(strip[j] << 16);
            }
        }
        float *place = out + column + column / QUARTER_WIDTH * QUARTER_WIDTH;
        UNROLLED for (int j = 0; j < VECTORS; j++) {
            ((Floats *)place)[j] = gates[j];
            ((Floats *)(place + QUARTER_WIDTH))[j] = signals[j];
        }
    }
}

INLINE void rows_step_body(Kernel kernel, LearningRows rows, size_t first, size_t stop,
                           Shard *const shards[SHARDS], float rate) {
    /* A board uses a row at most once for each side. */
    uintptr_t addresses[2 * SHARDS * SHARD_BOARDS];
    for (size_t row = first; row < stop; row++) {
        size_t uses = 0;
        for (size_t i = 0; i < SHARDS; i++) {
            const Shard *shard = shards[i];
            for (uint32_t at = shard->starts[row]; at < shard->starts[row + 1]; at++)
                addresses[uses++] =
                    (uintptr_t)shard->pairs + shard->uses[at] * sizeof(Pair[QUARTER_WIDTH]);
        }
        if (!uses) continue;
        _Alignas(64) float slope[NETWORK_WIDTH];
        add_pairs(addresses, uses, slope);
        Moment *moment = &rows.moments[row];
        float square = dot_product(slope, slope, NETWORK_WIDTH) / NETWORK_WIDTH;
        moment->square += MOMENT_RATE * (square - moment->square);
        moment->weight += MOMENT_RATE * (1 - moment->weight);
        float step = rate / (sqrtf(moment->square / moment->weight) + 1e-6F);
        float keep = 1 - rate * WEIGHT_DECAY, *exact = rows.exact + row * NETWORK_WIDTH;
        for (int j = 0; j < NETWORK_WIDTH; j++) exact[j] = keep * exact[j] - step * slope[j];
        round_row(exact, rows.rounded + row * NETWORK_WIDTH);
    }
}

DISPATCHED(void, rows_step,
           (LearningRows rows, size_t first, size_t stop, Shard *const shards[SHARDS], float rate),
           rows, first, stop, shards, rate);
