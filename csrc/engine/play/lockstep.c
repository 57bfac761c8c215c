#include "lockstep.h"

#include <stdlib.h>

#include "engine/base/dispatch.h"

Columns *lockstep_allocate(size_t count) {
    return calloc((count + GROUP_SIZE - 1) / GROUP_SIZE, sizeof(Columns));
}

INLINE bool lockstep_take_body(Kernel kernel, Columns *restrict groups,
                               const int64_t *restrict actions, size_t count) {
    uint32_t illegal = 0;
    for (size_t done = 0; done < count; done += GROUP_SIZE, groups++) {
        for (size_t i = 0, size = group_size(count - done); i < size; i++) {
            uint64_t action = (uint64_t)actions[done + i];
            uint32_t low = (uint32_t)action;
            Houses chosen = HOUSE(low & 31);
            illegal |= (uint32_t)(action >> 32) | low >> 5 |
                       (chosen & ~legal_actions((Options){groups->sources[i]}));
            groups->pieces[i] = chosen & ~HOUSE(NO_HOUSE);
        }
    }
    return !illegal;
}

DISPATCHED(bool, lockstep_take, (Columns * groups, const int64_t *actions, size_t count), groups,
           actions, count);

INLINE size_t lockstep_play_body(Kernel kernel, const Setup *setup, Columns *groups, Lane *lanes,
                                 size_t count, uint8_t *restrict same_turn, Turn **ended) {
    size_t ended_count = 0;
    for (size_t done = 0; done < count; done += GROUP_SIZE, groups++) {
        size_t size = group_size(count - done);
        Turn *turns[GROUP_SIZE];
        Lane *lane = lanes + done;
        for (size_t i = 0; i < size; i++, lane++) turns[i] = &lane->turn;
        for (uint64_t ends = columns_play(setup, groups, turns, size); ends; ends &= ends - 1) {
            int i = __builtin_ctzll(ends);
            lane_of(turns[i])->seat = (uint8_t)(turns[i]->position.turn ^ groups->handovers[i]);
            ended[ended_count++] = turns[i];
        }
        for (size_t i = 0; i < size; i++) same_turn[done + i] = (uint8_t)(groups->handovers[i] ^ 1);
    }
    return ended_count;
}

DISPATCHED(size_t, lockstep_play,
           (const Setup *setup, Columns *groups, Lane *lanes, size_t count, uint8_t *same_turn,
            Turn **ended),
           setup, groups, lanes, count, same_turn, ended);
