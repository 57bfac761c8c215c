#include "heuristic.h"

#include <math.h>

#include "dispatch.h"
#include "movegen.h"

/* In both tables the first line has the terms before TERM_HOUSE; the others, the board's rows. */
// clang-format off

/* Rules of thumb: pairs count, and so does progress, a little more at the rear. So the water is
 * the worst move, and a swap, which sets the enemy back, a good one. */
const Weights NORMAL_WEIGHTS = {{
       50,    48,     0,     0,     0,     0,
    -1185, -1138, -1092, -1046, -1001,  -956,  -912,  -868,  -825,  -782,
     -740,  -698,  -657,  -616,  -576,  -536,  -497,  -458,  -420,  -382,
     -345,  -308,  -272,  -236,  -201,  -166,  -132,   -98,   -65,   -32,
}};

/* From docs/scripts/fit_hard.py. */
const Weights HARD_WEIGHTS = {{
       27,   -27,    67,    24,   -17,     9,
     -137,  -156,  -188,  -200,  -177,  -171,  -184,  -189,  -188,  -185,
     -179,  -161,  -167,  -158,  -159,  -152,  -144,  -143,  -141,  -131,
     -118,  -123,  -102,   -94,  -102,    20,     0,     3,    26,    74,
}};

// clang-format on

INLINE int32_t side_count(const Heuristic *heuristic, const Rules *rules, Houses own,
                          Houses enemy) {
    const int32_t *weight = heuristic->weights.of;
    Houses ahead = enemy ^ -enemy;
    Houses in_range = enemy << 1 | enemy << 2 | enemy << 3;
    Houses protected = protected_pieces(rules, own);
    return heuristic->rows[0][own >> 1 & 1023] + heuristic->rows[1][own >> 11 & 1023] +
           heuristic->rows[2][own >> 21] + weight[TERM_PROTECTED] * house_count(protected) +
           weight[TERM_PROTECTED_AHEAD] * house_count(protected & ahead) +
           weight[TERM_WALL_AHEAD] * house_count(blockade_pieces(rules, own) & ahead) +
           weight[TERM_IN_RANGE] * house_count(exposed_pieces(rules, own) & in_range) +
           weight[TERM_REAR] * rear_house(own);
}

INLINE int32_t lead(const Heuristic *heuristic, const Rules *rules, Board board) {
    return heuristic->weights.of[TERM_THROW] +
           side_count(heuristic, rules, board.mine, board.theirs) -
           side_count(heuristic, rules, board.theirs, board.mine);
}

int32_t heuristic_lead(const Heuristic *heuristic, const Rules *rules, Board board) {
    return lead(heuristic, rules, board);
}

INLINE bool evaluate_body(Kernel kernel, const Evaluator *self, const Rules *rules,
                          const Board *boards, size_t count, float *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)lead((const Heuristic *)self, rules, boards[i]);
    for (size_t i = 0; i < count; i++)
        values[i] = 0.5F + 0.5F * values[i] / (HEURISTIC_SCALE + fabsf(values[i]));
    return true;
}

static bool evaluate(const Evaluator *self, const Rules *rules, const Board *boards, size_t count,
                     float *values);
DISPATCHED(bool, evaluate,
           (const Evaluator *self, const Rules *rules, const Board *boards, size_t count,
            float *values),
           self, rules, boards, count, values)

void heuristic_init(Heuristic *heuristic, const Weights *weights) {
    heuristic->evaluator = (Evaluator){.evaluate = evaluate, .batch_size = 1024};
    heuristic->weights = *weights;
    for (int row = 0; row < 3; row++) {
        int32_t *sums = heuristic->rows[row];
        sums[0] = 0;
        for (Houses filling = 1; filling < 1024; filling++)
            sums[filling] = sums[filling & (filling - 1)] +
                            weights->of[TERM_HOUSE + 10 * row + rear_house(filling)];
    }
}
