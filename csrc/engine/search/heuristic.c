#include "heuristic.h"

#include <math.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "engine/game/movegen.h"

/* In each table the first line has the terms before TERM_HOUSE; the others, the board's rows. */
// clang-format off

/* Rules of thumb: pairs count, and so does progress, a little more at the rear. So the water is
 * the worst move, and a swap, which sets the enemy back, a good one. */
const Weights NORMAL_WEIGHTS = {{
       50,    48,     0,     0,     0,     0,     0,     0,     0,     0,
    -1185, -1138, -1092, -1046, -1001,  -956,  -912,  -868,  -825,  -782,
     -740,  -698,  -657,  -616,  -576,  -536,  -497,  -458,  -420,  -382,
     -345,  -308,  -272,  -236,  -201,  -166,  -132,   -98,   -65,   -32,
}};

/* The classic ones are from docs/scripts/fit_hard.py. The others keep the progress of `normal`, as
 * the worth of the last houses varies with the rules, and have shapes tuned by matches against it. */
const Weights HARD_WEIGHTS[2] = {[CLASSIC] = {{
       55,     3,    64,    29,   -19,     6,    41,   -24,  3607,    -8,
     -541,  -531,  -518,  -524,  -486,  -468,  -452,  -419,  -397,  -367,
     -349,  -312,  -303,  -272,  -248,  -222,  -196,  -172,  -154,  -123,
      -95,   -86,   -58,   -35,   -52,    47,     0,    44,    50,   121,
}}, [GENERAL] = {{
       90,     5,   165,    90,   -35,    30,    90,     8,     0,     0,
    -1185, -1138, -1092, -1046, -1001,  -956,  -912,  -868,  -825,  -782,
     -740,  -698,  -657,  -616,  -576,  -536,  -497,  -458,  -420,  -382,
     -345,  -308,  -272,  -236,  -201,  -166,  -132,   -98,   -65,   -32,
}}};

// clang-format on

/* house_count(a) - house_count(b), in steps that vectorise. With at most seven pieces in each, the
 * product gathers the difference in its top four bits, to be rounded. */
INLINE int32_t surplus(Family family, Houses a, Houses b) {
    _Static_assert(CLASSIC_PIECES <= 7, "a difference must fit in four bits");
    if (family == GENERAL) return (int32_t)(small_count(a) - small_count(b));
    return (int32_t)((nibble_counts(a) - nibble_counts(b)) * 0x11111111 + (1U << 27)) >> 28;
}

/* The pieces that a side's terms count. */
typedef struct {
    Houses protected, protected_ahead, exposed_ahead, in_range, wall_ahead, held;
} Shape;

INLINE Shape shape_of(const Rules *rules, Houses own, Houses enemy) {
    Houses protected = protected_pieces(rules, own), exposed = exposed_pieces(rules, own);
    Houses walls = blockade_pieces(rules, own), ahead = ahead_of_rear(enemy);
    return (Shape){
        .protected = protected,
        .protected_ahead = protected & ahead,
        .exposed_ahead = exposed & ahead,
        .in_range = exposed & (enemy << 1 | enemy << 2 | enemy << 3),
        .wall_ahead = walls & ahead,
        .held = enemy & (walls >> 1 | walls >> 2 | walls >> 3),
    };
}

/* The terms of a side alone. */
INLINE int32_t progress(const int32_t *weight, Houses own) {
    return weight[TERM_REAR] * rear_house_in_vectors(own) +
           weight[TERM_HOME] * !(own & houses_behind(BEAUTY)) +
           weight[TERM_LAST_PIECE] * (own == rear_only(own));
}

INLINE int32_t shape_lead(Family family, const int32_t *weight, const Rules *rules, Board board) {
    Shape a = shape_of(rules, board.mine, board.theirs),
          b = shape_of(rules, board.theirs, board.mine);
    return weight[TERM_THROW] + progress(weight, board.mine) - progress(weight, board.theirs) +
           weight[TERM_PROTECTED] * surplus(family, a.protected, b.protected) +
           weight[TERM_PROTECTED_AHEAD] * surplus(family, a.protected_ahead, b.protected_ahead) +
           weight[TERM_EXPOSED_AHEAD] * surplus(family, a.exposed_ahead, b.exposed_ahead) +
           weight[TERM_IN_RANGE] * surplus(family, a.in_range, b.in_range) +
           weight[TERM_WALL_AHEAD] * surplus(family, a.wall_ahead, b.wall_ahead) +
           weight[TERM_HELD] * surplus(family, a.held, b.held);
}

/* shape_lead for a heuristic that `is_plain`. */
INLINE int32_t plain_lead(Family family, const int32_t *weight, const Rules *rules, Board board) {
    return weight[TERM_THROW] +
           weight[TERM_PROTECTED] * surplus(family, protected_pieces(rules, board.mine),
                                            protected_pieces(rules, board.theirs));
}

INLINE int32_t house_lead(const Heuristic *heuristic, Board board) {
    int32_t lead = 0;
    for (int row = 0; row < 3; row++) {
        const int32_t *sums = heuristic->rows[row];
        lead +=
            sums[board.mine >> (10 * row + 1) & 1023] - sums[board.theirs >> (10 * row + 1) & 1023];
    }
    return lead;
}

int32_t heuristic_lead(const Heuristic *heuristic, const Rules *rules, Board board) {
    return house_lead(heuristic, board) + shape_lead(GENERAL, heuristic->weights.of, rules, board);
}

/* What rules beyond the classic ones add to a count, which is then multiplied by `share`. */
typedef struct {
    int32_t of_house[LAST_HOUSE + 1 - WATER]; /* each piece on 27-30 */
    int32_t piece;                            /* each piece on the board */
    int32_t in_range;                         /* each piece that TERM_IN_RANGE counts */
    int32_t loss;                             /* each captured piece */
    float share;                              /* a power of two, so that nothing is rounded */
} Extras;

/* A piece in range counts against its side where a hit costs more, and where nothing protects:
 * there both sides would else swap back and forth for ever. A piece that waits in the water is
 * about as far on as one that is reborn. Where pieces return, getting one home is worth so much
 * that the risk is always taken. Where pieces are captured only they decide, and the race is a
 * means. */
INLINE Extras extras_of(const Rules *rules, const int32_t *weight) {
    const int32_t *worth = weight + TERM_HOUSE - 1;
    Extras extras = {.in_range = rules->hit_restarts || !rules->protectable ? -100 : 0, .share = 1};
    if (rules->trap) extras.of_house[0] = worth[REBIRTH - 2] - worth[WATER];
    if (rules->returning) extras.piece = -1600;
    for (House house = WATER + 1; rules->returning && house <= LAST_HOUSE; house++) {
        int misses = 0;
        for (Roll roll = 1; roll <= MAX_ROLL; roll++)
            if (!(rules->exits[roll] & HOUSE(house))) misses += rules->odds[roll];
        extras.of_house[house - WATER] =
            ((worth[REBIRTH] - worth[house]) * misses - extras.piece * (ROLL_ODDS_TOTAL - misses)) /
            ROLL_ODDS_TOTAL;
    }
    return rules->hit_captures ? (Extras){.in_range = -2400, .loss = -16000, .share = 0.125F}
                               : extras;
}

/* All but `in_range`, which joins its term. */
INLINE int32_t extra_lead(const Extras *extras, Position position) {
    Board board = position.board;
    int32_t lead = extras->piece * surplus(GENERAL, board.mine, board.theirs);
    lead += extras->loss * (int32_t)(position_captured(position, position.turn) -
                                     position_captured(position, other_side(position.turn)));
    for (House house = WATER; house <= LAST_HOUSE; house++)
        lead += extras->of_house[house - WATER] *
                (int32_t)((board.mine >> house & 1) - (board.theirs >> house & 1));
    return lead;
}

/* Short loops, so that the look-ups and the division do not hold up the rest. The leads are
 * numbers that a float holds exactly. */
INLINE bool evaluate_body(Kernel kernel, Family family, const Evaluator *self, const Rules *rules,
                          const Board *boards, const TurnState *turn_states, size_t count,
                          float *restrict values) {
    const Heuristic *heuristic = (const Heuristic *)self;
    for (size_t i = 0; i < count; i++) {
        int32_t lead = house_lead(heuristic, boards[i]);
        __asm__("" : "+r"(lead)); /* keeps the loop scalar, which is faster than gathering */
        values[i] = (float)lead;
    }
    Extras extras =
        family == GENERAL ? extras_of(rules, heuristic->weights.of) : (Extras){.share = 1};
    int32_t weight[TERM_HOUSE];
    memcpy(weight, heuristic->weights.of, sizeof weight);
    weight[TERM_IN_RANGE] += extras.in_range;
    if (heuristic->is_plain && !extras.in_range) {
        for (size_t i = 0; i < count; i++)
            values[i] += (float)plain_lead(family, weight, rules, board_at(boards, i));
    } else if (family == GENERAL && !rules->protectable && !rules->wall_houses) {
        const Rules open = {.safe = rules->safe}; /* so the compiler drops the terms that are 0 */
        for (size_t i = 0; i < count; i++)
            values[i] += (float)shape_lead(family, weight, &open, board_at(boards, i));
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] += (float)shape_lead(family, weight, rules, board_at(boards, i));
    }
    bool has_extras = family == GENERAL && (rules->trap | rules->returning | rules->hit_captures);
    for (size_t i = 0; has_extras && i < count; i++)
        values[i] = extras.share *
                    (values[i] + (float)extra_lead(
                                     &extras, position_with(board_at(boards, i), turn_states[i])));
    for (size_t i = 0; i < count; i++)
        values[i] = 0.5F + 0.5F * values[i] / (HEURISTIC_SCALE + fabsf(values[i]));
    return true;
}

static DISPATCHED_BY(rules->family, bool, evaluate,
                     (const Evaluator *self, const Rules *rules, const Board *boards,
                      const TurnState *turn_states, size_t count, float *values),
                     self, rules, boards, turn_states, count, values);

void heuristic_init(Heuristic *heuristic, const Weights *weights) {
    heuristic->evaluator = (Evaluator){.evaluate = evaluate, .batch_size = 1024};
    heuristic->weights = *weights;
    heuristic->is_plain = true;
    for (Term term = TERM_PROTECTED + 1; term < TERM_HOUSE; term++)
        if (weights->of[term]) heuristic->is_plain = false;
    for (int row = 0; row < 3; row++) {
        int32_t *sums = heuristic->rows[row];
        sums[0] = 0;
        for (Houses filling = 1; filling < 1024; filling++)
            sums[filling] =
                sums[drop_rear(filling)] + weights->of[TERM_HOUSE + 10 * row + rear_house(filling)];
    }
}
