/* What the search asks of a heuristic, a network, a table or a user's model. */
#ifndef SENET_EVALUATOR_H
#define SENET_EVALUATOR_H

#include "engine/game/rules.h"

typedef struct Evaluator {
    /* Writes each board's value, 0 to 1, for its side to throw. No board is a finished game, and
     * siblings come together. Threads may call at once. False if it failed, and then it has
     * reported why by its own means.
     *
     * `turn_states` has the rest of each position. It is NULL under classic rules, unless
     * `by_colour`. */
    bool (*evaluate)(const struct Evaluator *self, const Rules *rules, const Board *boards,
                     const TurnState *turn_states, size_t count, float *values);

    /* The most boards to hand over at once: few enough that one call takes milliseconds. */
    size_t batch_size;

    /* Whether a value costs enough that repeated boards should be weeded out first. */
    bool costly;

    /* Whether it must know which side is to throw. */
    bool by_colour;

    /* Whether it errs by tenths of a point, not hundredths, so that close choices are many. */
    bool is_rough;

    /* How much better a pass by choice must look, for a side that is ahead, before an agent
     * believes it. With 0 the agent simply takes the highest value. */
    float pass_margin;
} Evaluator;

/* One of the positions that an evaluator is given. With no turn states, light is to throw. */
INLINE Position position_at(const Board *boards, const TurnState *turn_states, size_t i) {
    return position_with(boards[i], turn_states ? turn_states[i] : 0);
}

INLINE const TurnState *turn_states_from(const TurnState *turn_states, size_t first) {
    return turn_states ? turn_states + first : NULL;
}

#endif
