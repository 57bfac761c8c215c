/* Pure functions on arrays of states (engine/game/states.h).
 *
 * Each returns the number of rows that it did: all, or those before the first that is impossible.
 * A row is read once, as another thread could change the array. */
#ifndef SENET_STATE_ROWS_H
#define SENET_STATE_ROWS_H

#include "engine/game/states.h"
#include "engine/search/player.h"

typedef struct {
    const Rules *rules;
    const PackedState *states;
    const int64_t *rolls; /* NULL where none are needed. A finished game may have NO_ROLL */
    size_t count;
} StateRows;

/* At most `most` rows, from `first` on. */
INLINE StateRows state_rows_from(StateRows rows, size_t first, size_t most) {
    return (StateRows){rows.rules, rows.states + first, rows.rolls ? rows.rolls + first : NULL,
                       rows.count - first < most ? rows.count - first : most};
}

/* False if the row is impossible. A finished game, or a row with no roll, has no options. */
INLINE bool state_rows_turn(Family family, const StateRows *rows, size_t i, Turn *turn) {
    int64_t roll = rows->rolls ? rows->rolls[i] : NO_ROLL;
    *turn = (Turn){.roll = (Roll)roll};
    if (!state_unpack(rows->rules, rows->states[i], &turn->position)) return false;
    bool is_over = position_is_over(turn->position);
    if (roll == NO_ROLL) return is_over || !rows->rolls;
    if (roll != turn->roll || !is_roll(rows->rules, turn->roll)) return false;
    if (!is_over)
        turn->options = options_in(for_one(family), rows->rules, turn->position.board, turn->roll);
    return true;
}

typedef enum { AS_FEATURES, AS_OBSERVATIONS, AS_MASKS } Encoding;

/* The bytes of one encoded row (encode.h). */
size_t encoded_size(Encoding encoding);

size_t states_encode(const StateRows *rows, Encoding encoding, void *out);

typedef struct {
    PackedState *states;
    float *reward; /* for the mover */
    uint8_t *terminated, *same_turn;
} StateSteps;

/* An illegal action is impossible too. A finished game takes action 0, and has no more reward. */
size_t states_step(const StateRows *rows, const int64_t *actions, const StateSteps *out);

#endif
