#include "columns.h"

#include "engine/base/dispatch.h"

/* The lanes that must go to their streams are listed first, as a branch would be mispredicted. */
INLINE void throw_all(Turn *const *lanes, size_t count, Faces *restrict faces) {
    size_t spent[GROUP_SIZE], spent_count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        spent[spent_count] = i;
        spent_count += lane->ahead == NONE_AHEAD;
        faces[i] = (Faces)lane->ahead;
        lane->ahead >>= 4;
    }
    for (size_t i = 0; i < spent_count; i++)
        faces[spent[i]] = lane_throw_from_stream(lane_of(lanes[spent[i]]));
}

/* Turns each throw from its faces into its roll. Clang needs the group's boards by a pointer of
 * their own to vectorise this. */
INLINE void play_all(Mode mode, const Rules *restrict rules, Columns *restrict group,
                     Board *restrict boards, uint32_t *restrict throws, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Board board = board_at(boards, i);
        Position before = position_with(board, mode.family == GENERAL ? group->words[i] : 0);
        Position after =
            position_after_in(mode, rules, before, group->pieces[i], stride_of(group->steps[i]));
        Roll roll = roll_in(mode.family, rules, throws[i] & 15);
        Options options = options_in(mode, rules, after.board, roll);
        boards[i].mine = after.board.mine;
        boards[i].theirs = after.board.theirs;
        if (mode.family == GENERAL) group->words[i] = position_word(after);
        group->sources[i] = options.sources;
        group->steps[i] = options.step;
        group->handovers[i] = after.turn ^ before.turn;
        throws[i] = (uint32_t)roll;
    }
}

INLINE uint64_t columns_play_body(Kernel kernel, Family family, const Setup *shared,
                                  Columns *restrict group, Turn *const *lanes, size_t count) {
    const Setup setup = *shared; /* a copy, which the stores cannot be suspected of changing */
    uint32_t throws[GROUP_SIZE] = {0};
    throw_all(lanes, count, throws);
    play_all(for_many(kernel, family), setup.rules, group, group->boards, throws,
             whole_vectors(kernel, count));
    uint64_t ended = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Turn *turn = &lane->turn;
        if (family == GENERAL) turn->position = position_with(group->boards[i], group->words[i]);
        else turn->position.turn ^= group->handovers[i];
        turn->position.board = group->boards[i];
        turn->roll = (Roll)throws[i];
        turn->options = (Options){group->sources[i], group->steps[i]};
        turn->luck += LUCK_STEP;
        lane->plies++;
        if (lane_end_if_due(family, lane, &setup)) ended |= UINT64_C(1) << i;
    }
    return ended;
}

DISPATCHED_WIDE_BY(setup->rules->family, uint64_t, columns_play,
                   (const Setup *setup, Columns *group, Turn *const *lanes, size_t count), setup,
                   group, lanes, count);

INLINE void play_groups_body(Kernel kernel, Family family, const Setup *setup, Turn *const *lanes,
                             size_t count, const uint8_t *actions) {
    Columns group = {0};
    for (size_t done = 0; done < count; done += GROUP_SIZE) {
        size_t size = group_size(count - done);
#pragma GCC unroll 2
        for (size_t i = 0; i < size; i++) {
            columns_copy(family, &group, i, lanes[done + i]);
            group.pieces[i] = piece_of(actions[done + i]);
        }
        columns_play(setup, &group, lanes + done, size);
    }
}

static DISPATCHED_BY(setup->rules->family, void, play_groups,
                     (const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions),
                     setup, lanes, count, actions);

void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions) {
    if (count > TOO_FEW_FOR_VECTORS) play_groups(setup, lanes, count, actions);
    else
        for (size_t i = 0; i < count; i++) lane_play(lane_of(lanes[i]), setup, actions[i]);
}
