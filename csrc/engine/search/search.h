/* Expectimax with the dice's true odds and the extra throws.
 *
 * It goes level by level over many boards at once, so that an evaluator gets whole batches and
 * lines that transpose are searched once. A value depends only on its position and depth. */
#ifndef SENET_SEARCH_H
#define SENET_SEARCH_H

#include "engine/base/stop.h"
#include "engine/game/position.h"
#include "evaluator.h"

enum { MAX_DEPTH = 16 };

typedef struct {
    const Rules *rules;
    const Evaluator *evaluator;
    Stop *stop;
} Search;

/* Each board's value for its side to throw, `depth` throws ahead. No board is a finished game.
 * `turn_states` may be NULL where the evaluator gets none. */
Status search_boards(const Search *search, const Board *boards, const TurnState *turn_states,
                     size_t count, int depth, float *values);

typedef struct {
    Position position;
    Options options;          /* the legal ones, or some of them */
    float values[MAX_PIECES]; /* for the mover, in the order of legal_actions(options) */
} Choice;

/* Fills in each choice's values, looking `depth` throws past the move. */
Status search_choices(const Search *search, Choice *choices, size_t count, int depth);

INLINE int move_count(const Choice *choice) {
    return (int)small_count(legal_actions(choice->options));
}

INLINE float best_value(const Choice *choice) {
    float best = choice->values[0];
    for (int move = 1, count = move_count(choice); move < count; move++)
        best = choice->values[move] > best ? choice->values[move] : best;
    return best;
}

/* The first action with the highest value. */
INLINE House best_action(const Choice *choice) {
    Houses sources = legal_actions(choice->options), best = sources;
    float top = -1;
    for (const float *value = choice->values; sources; sources = drop_rear(sources), value++) {
        best = *value > top ? sources : best;
        top = *value > top ? *value : top;
    }
    return rear_house(best);
}

/* A position's value, from that of the best move for each roll's place. */
INLINE float average_over_rolls(Family family, const Rules *rules, const float *best) {
    float sum = 0;
    for (int place = 1; place <= place_count(family, rules); place++) {
        int odds = family == CLASSIC ? STICK_ODDS[place]
                                     : rules->odds[roll_at_place(family, rules, place)];
        sum += (float)odds * best[place - 1];
    }
    return sum / ROLL_ODDS_TOTAL;
}

#endif
