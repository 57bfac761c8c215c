#include "learning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/base/memory.h"

enum { LANES = 8, VECTORS = 4 };

static const float MOMENT_RATE = 0.01F;

/* Without it the rows wander until their sums overflow. */
static const float WEIGHT_DECAY = 0.02F;

/* The gradients of a gate and of its signal, cut to 16 bits each: adding them up waits on memory.
 */
typedef uint32_t Pair;

typedef Pair Pairs __attribute__((vector_size(LANES * sizeof(Pair)), aligned(4), may_alias));
typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

void pass_forward(const Pass *pass, float *outputs) {
    size_t size = pass->count / pass->parts;
    for (size_t part = 0, at = 0; part < pass->parts; part++, at += size) {
        Rows rows = {pass->rows, NULL};
        if (pass->family == GENERAL)
            rows.of_rules = pass->rows + (GENERAL_ROWS + part * RULE_ROWS) * NETWORK_WIDTH;
        network_first_layer(rows, pass->rules[part], pass->boards + at, pass->turn_states + at,
                            size, pass->sums + at * NETWORK_WIDTH, outputs + at * HALF_WIDTH);
    }
}

INLINE Pair upper_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (bits + 0x8000) & 0xFFFF0000;
}

INLINE void back_through_gates(const Pass *pass, const float *gradient, Pair *restrict pairs) {
    for (size_t half = 0; half < 2 * pass->count; half++) {
        const int16_t *gates = pass->sums + half * HALF_WIDTH, *signals = gates + QUARTER_WIDTH;
        for (int j = 0; j < QUARTER_WIDTH; j++) {
            float slope = gradient[j] / ROW_ONE;
            Pair pair =
                upper_bits(slope * (float)signals[j]) | upper_bits(slope * (float)gates[j]) >> 16;
            pairs[j] = pair & -(Pair)(gates[j] > 0);
        }
        gradient += QUARTER_WIDTH;
        pairs += QUARTER_WIDTH;
    }
}

/* A row's gradient, from the boards that use it. They are named as an Input names a row. */
INLINE void add_pairs(const Pair *pairs, const uint32_t *names, size_t count, float *out) {
    for (uint32_t column = 0; column < HALF_WIDTH; column += VECTORS * LANES) {
        Floats gates[VECTORS] = {0}, signals[VECTORS] = {0};
        for (size_t i = 0; i < count; i++) {
            const Pairs *strip = (const Pairs *)&pairs[names[i] * QUARTER_WIDTH ^ column];
            UNROLLED for (int j = 0; j < VECTORS; j++) {
                gates[j] += (Floats)(strip[j] & 0xFFFF0000);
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

/* Who uses each row: names[starts[row]] up to names[starts[row + 1]] are their boards. */
typedef struct {
    uint32_t starts[GENERAL_ROWS + MAX_PARTS * RULE_ROWS + 2];
    uint32_t names[];
} Users;

/* Lists all of a board's inputs by the rows of the pass, and returns their number. */
INLINE int list_inputs(const Pass *pass, size_t board, Input *out) {
    size_t part = board / (pass->count / pass->parts);
    Inputs inputs;
    position_inputs(pass->family, pass->rules[part],
                    position_at(pass->boards, pass->turn_states, board), &inputs);
    memcpy(out, inputs.rows, (size_t)inputs.count * sizeof *out);
    for (int i = 0; i < inputs.rule_count; i++)
        out[inputs.count + i] =
            (Input)(inputs.rule_rows[i] + 2 * (GENERAL_ROWS + part * RULE_ROWS));
    return inputs.count + inputs.rule_count;
}

INLINE Users *users_new(const Pass *pass) {
    size_t most = pass->count * (MAX_INPUTS + MAX_RULE_INPUTS), total = 0;
    Users *users = malloc(sizeof *users + most * (sizeof(uint32_t) + sizeof(Input)) + pass->count);
    if (!users) return NULL;
    Input *inputs = (Input *)(users->names + most);
    uint8_t *counts = (uint8_t *)(inputs + most);
    memset(users->starts, 0, sizeof users->starts);
    for (size_t i = 0; i < pass->count; i++)
        total += counts[i] = (uint8_t)list_inputs(pass, i, inputs + total);
    for (size_t i = 0; i < total; i++) users->starts[inputs[i] / 2 + 2]++;
    for (size_t row = 0; row < pass_rows(pass); row++)
        users->starts[row + 2] += users->starts[row + 1];
    for (size_t i = 0; i < pass->count; i++)
        for (int j = 0; j < counts[i]; j++, inputs++)
            users->names[users->starts[*inputs / 2 + 1]++] = (uint32_t)(2 * i + *inputs % 2);
    return users;
}

INLINE float mean_square(const float *gradient) {
    const Floats *vectors = (const Floats *)gradient;
    Floats lanes = {0};
    for (int i = 0; i < NETWORK_WIDTH / LANES; i++) lanes += vectors[i] * vectors[i];
    float sum = 0;
    for (int j = 0; j < LANES; j++) sum += lanes[j];
    return sum / NETWORK_WIDTH;
}

INLINE void move_row(const float *slope, float step, float keep, float *restrict exact,
                     int16_t *restrict rounded) {
    /* Adding this leaves the nearest integer in the lowest bits of the float. */
    const float shift = 0x1.8p23F;
    for (int j = 0; j < NETWORK_WIDTH; j++) {
        exact[j] = keep * exact[j] - step * slope[j];
        float shifted = exact[j] * ROW_ONE + shift;
        uint32_t bits;
        memcpy(&bits, &shifted, sizeof bits);
        rounded[j] = (int16_t)bits;
    }
}

INLINE bool pass_learn_body(Kernel kernel, const Pass *pass, const float *gradient,
                            const Lesson *lesson, float *slopes) {
    float rate = lesson->rate;
    Users *users = users_new(pass);
    Pair *pairs = aligned_new(64, pass->count * HALF_WIDTH * sizeof *pairs);
    bool ok = users && pairs;
    if (ok) back_through_gates(pass, gradient, pairs);
    for (size_t row = 0; ok && row < pass_rows(pass); row++) {
        size_t count = users->starts[row + 1] - users->starts[row], at = row * NETWORK_WIDTH;
        const uint32_t *names = users->names + users->starts[row];
        if (row >= lesson->count) {
            add_pairs(pairs, names, count, slopes + (row - lesson->count) * NETWORK_WIDTH);
            continue;
        }
        if (!count) continue;
        _Alignas(64) float slope[NETWORK_WIDTH];
        add_pairs(pairs, names, count, slope);
        Moment *moment = &lesson->moments[row];
        moment->square += MOMENT_RATE * (mean_square(slope) - moment->square);
        moment->weight += MOMENT_RATE * (1 - moment->weight);
        float step = rate / (sqrtf(moment->square / moment->weight) + 1e-6F);
        move_row(slope, step, 1 - rate * WEIGHT_DECAY, lesson->exact + at, pass->rows + at);
    }
    aligned_free(pairs);
    free(users);
    return ok;
}

DISPATCHED(bool, pass_learn,
           (const Pass *pass, const float *gradient, const Lesson *lesson, float *slopes), pass,
           gradient, lesson, slopes);
