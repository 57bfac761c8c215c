#include "columns.h"

#include "engine/base/dispatch.h"

/* Clang needs the group's boards by a pointer of their own to vectorise this. */
INLINE void play_all(Mode mode, const Rules *restrict rules, TurnColumns *restrict group,
                     Board *restrict boards, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Position before = position_with(board_at(boards, i), group->turn_states[i]);
        Position after =
            position_after_in(mode, rules, before, group->pieces[i], stride_of(group->steps[i]));
        boards[i].mine = after.board.mine;
        boards[i].theirs = after.board.theirs;
        group->turn_states[i] = turn_state_of(after);
        group->handovers[i] = after.turn ^ before.turn;

        Roll roll = roll_in(mode.family, rules, group->faces[i] & 15);
        Options options = options_in(mode, rules, after.board, roll);
        group->rolls[i] = roll;
        group->sources[i] = options.sources;
        group->steps[i] = options.step;
    }
}

INLINE void columns_play_body(Kernel kernel, Family family, const Rules *rules, TurnColumns *group,
                              size_t count) {
    play_all(for_many(kernel, family), rules, group, group->boards, whole_vectors(kernel, count));
}

DISPATCHED_WIDE_BY(rules->family, void, columns_play,
                   (const Rules *rules, TurnColumns *group, size_t count), rules, group, count);

/* The lanes that must go to their streams are listed first, as a branch would be mispredicted. */
INLINE void read_lanes(Family family, TurnColumns *restrict group, Turn *const *lanes, size_t count,
                       const uint8_t *actions) {
    size_t spent[GROUP_SIZE], spent_count = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        uint64_t ahead = lane->ahead;
        columns_put(family, group, i, &lane->turn);
        group->pieces[i] = piece_of(actions[i]);
        group->faces[i] = (Faces)ahead;
        lane->ahead = ahead >> 4;
        spent[spent_count] = i;
        spent_count += ahead == NONE_AHEAD;
    }
    for (size_t i = 0; i < spent_count; i++) {
        Lane *lane = lane_of(lanes[spent[i]]);
        group->faces[spent[i]] = throw_from(lane->stream, &lane->ahead);
    }
}

INLINE void write_lanes(Family family, const Setup *shared, const TurnColumns *restrict group,
                        Turn *const *lanes, size_t count) {
    const Setup setup = *shared; /* a copy, which the stores cannot be suspected of changing */
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        columns_get(family, group, i, &lane->turn);
        lane->turn.luck += LUCK_STEP;
        lane->plies++;
        lane_end_if_due(family, lane, &setup);
    }
}

INLINE void play_groups_body(Kernel kernel, Family family, const Setup *setup, Turn *const *lanes,
                             size_t count, const uint8_t *actions) {
    TurnColumns group = {0};
    for (size_t done = 0; done < count; done += GROUP_SIZE) {
        size_t size = group_size(count - done);
        read_lanes(family, &group, lanes + done, size, actions + done);
        columns_play(setup->rules, &group, size);
        write_lanes(family, setup, &group, lanes + done, size);
    }
}

static DISPATCHED_BY(setup->rules->family, void, play_groups,
                     (const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions),
                     setup, lanes, count, actions);

void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions) {
    if (count > TOO_FEW_FOR_VECTORS) {
        play_groups(setup, lanes, count, actions);
        return;
    }
    for (size_t i = 0; i < count; i++) lane_play(lane_of(lanes[i]), setup, actions[i]);
}
