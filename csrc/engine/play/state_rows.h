/* Pure functions on arrays of states (engine/game/states.h).
 *
 * Each returns the number of rows that it did: all, or those before the first that is impossible.
 * A row is read once, as another thread could change the array. */
#ifndef SENET_STATE_ROWS_H
#define SENET_STATE_ROWS_H

#include "engine/game/states.h"
#include "engine/search/player.h"

enum { STATE_WORDS = sizeof(PackedState) / sizeof(TurnState) };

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

/* house_count, for any set, in steps that vectorise if need be. */
INLINE uint32_t side_count(Mode mode, Houses houses) {
    if (!mode.in_vectors) return (uint32_t)house_count(houses);
    /* With the usual multiplication, gcc would see a popcount and give up the vectors. */
    uint32_t counts = nibble_counts(houses);
    counts = (counts + (counts >> 4)) & 0x0F0F0F0F;
    counts += counts >> 8;
    return (counts + (counts >> 16)) & 63;
}

/* Not 0 unless the state is a game in play: position_settle's checks, with no branch. */
INLINE uint32_t state_doubt(Mode mode, const Rules *rules, PackedState state) {
    Position lost = {.captured = mode.family == GENERAL ? state.turn_state : 0};
    uint32_t lights = side_count(mode, state.light) + position_captured(lost, LIGHT),
             darks = side_count(mode, state.dark) + position_captured(lost, DARK),
             pieces = (uint32_t)rules->pieces;
    return (state.light & state.dark) |
           ((state.light | state.dark) & ~(DRY_HOUSES | rules->holds_fallen)) |
           (state.turn_state & ~(1 | houses_if(rules->hit_captures, CAPTURED_BITS))) |
           ((pieces - lights) | (pieces - darks)) >> 31 | !state.light | !state.dark;
}

/* state_unpack, for a state that is beyond doubt. */
INLINE Position position_in_play(PackedState state) {
    return position_with(board_flipped_if(state.turn_state & 1, (Board){state.light, state.dark}),
                         state.turn_state);
}

/* False if the row is impossible. A finished game, or a row with no roll, has no options. */
INLINE bool state_rows_turn(Family family, const StateRows *rows, size_t i, Turn *turn) {
    int64_t roll = rows->rolls ? rows->rolls[i] : NO_ROLL;
    *turn = (Turn){.roll = (Roll)roll};
    PackedState state = rows->states[i];
    turn->position = position_in_play(state);
    if (UNLIKELY(state_doubt(for_one(family), rows->rules, state))) {
        Position settled;
        if (!state_unpack(rows->rules, state, &settled)) return false;
        turn->position = settled;
    }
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

/* A row with an illegal action, or with no roll, is impossible too. A finished game takes action 0,
 * and has no more reward. */
size_t states_step(const StateRows *rows, const int64_t *actions, const StateSteps *out);

#endif
