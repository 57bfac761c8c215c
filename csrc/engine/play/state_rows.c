#include "state_rows.h"

#include "engine/base/dispatch.h"
#include "engine/game/encode.h"

enum { GROUP_SIZE = 128 };

size_t encoded_size(Encoding encoding) {
    if (encoding == AS_MASKS) return ACTION_COUNT;
    return (encoding == AS_FEATURES ? FEATURE_SIZE : OBSERVATION_SIZE) * sizeof(float);
}

INLINE size_t states_encode_body(Kernel kernel, Family family, const StateRows *rows,
                                 Encoding encoding, void *out) {
    Turn turn;
    size_t i = 0;
    for (; i < rows->count && state_rows_turn(family, rows, i, &turn); i++) {
        if (encoding == AS_FEATURES)
            encode_features(family, rows->rules, turn.position, (float *)out + i * FEATURE_SIZE);
        else if (encoding == AS_OBSERVATIONS)
            encode_observation(family, rows->rules, turn.position, turn.roll,
                               (float *)out + i * OBSERVATION_SIZE);
        else encode_mask_in(kernel, legal_actions(turn.options), (uint8_t *)out + i * ACTION_COUNT);
    }
    return i;
}

DISPATCHED_BY(rows->rules->family, size_t, states_encode,
              (const StateRows *rows, Encoding encoding, void *out), rows, encoding, out);

/* Steps any row, or gives false if it is impossible. */
static bool step_one(const StateRows *rows, const int64_t *actions, size_t i,
                     const StateSteps *out) {
    Turn turn;
    int64_t action = actions[i];
    if (!state_rows_turn(GENERAL, rows, i, &turn) || !is_legal_action(turn.options, action))
        return false;
    Position after = turn.position;
    out->reward[i] = 0;
    if (!position_is_over(after)) {
        after = position_after(rows->rules, after, piece_of((int)action), turn.options.step);
        out->reward[i] = 2 * position_score(rows->rules, after, turn.position.turn) - 1;
    }
    out->states[i] = state_pack(after);
    out->terminated[i] = position_is_over(after);
    out->same_turn[i] = after.turn == turn.position.turn;
    return true;
}

typedef struct {
    Houses light[GROUP_SIZE], dark[GROUP_SIZE];
    TurnState turn_states[GROUP_SIZE];
    Houses actions[GROUP_SIZE]; /* each a set of one */
    uint32_t rolls[GROUP_SIZE], same_turn[GROUP_SIZE];
    uint32_t doubts[GROUP_SIZE]; /* not 0 for a row that is left to step_one */
} StateColumns;

/* Steps the usual rows, in which a game goes on by a legal action. Gives 0 if all were such. */
INLINE uint32_t step_columns(Mode mode, const Rules *rules, StateColumns *group, size_t count) {
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++) {
        PackedState state = {group->light[i], group->dark[i], group->turn_states[i]};
        uint32_t roll = group->rolls[i], action = group->actions[i];
        uint32_t doubt = group->doubts[i] | state_doubt(mode, rules, state) |
                         (back_by(mode, ~rules->rolls, (Roll)roll) & 1);

        Position before = position_in_play(state);
        Options options = options_in(mode, rules, before.board, (Roll)roll);
        Position after = position_after_in(mode, rules, before, action & ~HOUSE(NO_HOUSE),
                                           (Stride){(Roll)roll, options.step});
        doubt |= (action & ~legal_actions(options)) | is_over_in(mode.family, after.board);

        Board colours = board_flipped_if(after.turn, after.board);
        group->light[i] = colours.mine;
        group->dark[i] = colours.theirs;
        group->turn_states[i] = turn_state_of(after);
        group->same_turn[i] = after.turn == before.turn;
        group->doubts[i] = doubt;
        any |= doubt;
    }
    return any;
}

INLINE size_t states_step_body(Kernel kernel, Family family, const StateRows *shared,
                               const int64_t *actions, const StateSteps *steps) {
    if (!shared->rolls) return 0;
    /* Copies, which the stores cannot be suspected of changing. */
    const Rules rules = *shared->rules;
    const int64_t *rolls = shared->rolls;
    const StateSteps out = *steps;
    memset(out.reward, 0, shared->count * sizeof *out.reward);
    memset(out.terminated, false, shared->count);
    StateColumns group;
    for (size_t first = 0; first < shared->count; first += GROUP_SIZE) {
        const StateRows rows = state_rows_from(*shared, first, GROUP_SIZE);
        for (size_t i = 0; i < rows.count; i++) {
            uint64_t roll = (uint64_t)rolls[first + i], action = (uint64_t)actions[first + i];
            group.light[i] = rows.states[i].light;
            group.dark[i] = rows.states[i].dark;
            group.turn_states[i] = rows.states[i].turn_state;
            group.rolls[i] = (uint32_t)roll & 7;
            group.actions[i] = HOUSE(action & 31);
            group.doubts[i] =
                (uint32_t)((roll | action) >> 32) | (uint32_t)roll >> 3 | (uint32_t)action >> 5;
        }
        uint32_t any = step_columns(for_many(kernel, family), &rules, &group, rows.count);
        for (size_t i = 0; i < rows.count; i++)
            out.states[first + i] =
                (PackedState){group.light[i], group.dark[i], group.turn_states[i]};
        for (size_t i = 0; i < rows.count; i++)
            out.same_turn[first + i] = (uint8_t)group.same_turn[i];
        for (size_t i = 0; any && i < rows.count; i++)
            if (group.doubts[i] && !step_one(shared, actions, first + i, steps)) return first + i;
    }
    return shared->count;
}

DISPATCHED_BY(rows->rules->family, size_t, states_step,
              (const StateRows *rows, const int64_t *actions, const StateSteps *out), rows, actions,
              out);
