#include "lockstep.h"

#include "engine/base/dispatch.h"
#include "engine/base/memory.h"
#include "engine/search/chance.h"

bool lockstep_init(Lockstep *self, Lane *lanes, size_t size) {
    size_t count = (size + GROUP_SIZE - 1) / GROUP_SIZE;
    *self = (Lockstep){lanes, size, aligned_new(_Alignof(Group), count * sizeof(Group))};
    if (self->groups) self->groups[count - 1] = (Group){0}; /* the others get lanes all through */
    return self->groups;
}

void lockstep_free(Lockstep *self) { aligned_free(self->groups); }

void lockstep_rejoin(Lockstep *self, size_t index) {
    const Lane *lane = &self->lanes[index];
    Group *group = &self->groups[index / GROUP_SIZE];
    size_t i = index % GROUP_SIZE;
    columns_put(GENERAL, &group->columns, i, &lane->turn);
    group->columns.rolls[i] = lane->turn.roll;
    group->columns.sources[i] = lane->turn.options.sources;
    group->plies[i] = lane->plies;
    group->lucks[i] = lane->turn.luck;
    group->aheads[i] = lane->ahead;
}

INLINE void write_lane(const Group *restrict group, size_t i, Lane *restrict lane) {
    columns_get(GENERAL, &group->columns, i, &lane->turn);
    lane->plies = group->plies[i];
    lane->turn.luck = group->lucks[i];
    lane->ahead = group->aheads[i];
}

void lockstep_settle(Lockstep *self) {
    if (self->current != IN_GROUPS) return;
    const Group *group = self->groups;
    for (size_t done = 0; done < self->size; done += GROUP_SIZE, group++) {
        Lane *lanes = self->lanes + done;
        for (size_t i = 0, size = group_size(self->size - done); i < size; i++)
            write_lane(group, i, &lanes[i]);
    }
    self->current = IN_BOTH;
}

INLINE void lockstep_draw_body(Kernel kernel, Family family, const Lockstep *self,
                               const Rules *rules, uint64_t salt, int64_t *actions) {
    const Group *group = self->groups;
    for (size_t done = 0; done < self->size; done += GROUP_SIZE, group++) {
        House drawn[GROUP_SIZE];
        draw_actions(family, salt, group->lucks, group->columns.sources, GROUP_SIZE, drawn);
        for (size_t i = 0, size = group_size(self->size - done); i < size; i++)
            actions[done + i] = drawn[i];
    }
}

DISPATCHED_WIDE_BY(rules->family, void, lockstep_draw,
                   (const Lockstep *self, const Rules *rules, uint64_t salt, int64_t *actions),
                   self, rules, salt, actions);

INLINE bool take_all_body(Kernel kernel, Group *restrict group, const int64_t *restrict actions,
                          size_t count) {
    uint32_t illegal = 0;
    for (size_t done = 0; done < count; done += GROUP_SIZE, group++) {
        for (size_t i = 0, size = group_size(count - done); i < size; i++) {
            uint64_t action = (uint64_t)actions[done + i];
            Houses chosen = HOUSE((uint32_t)action & 31);
            illegal |= (uint32_t)(action >> 32) | (uint32_t)action >> 5 |
                       (chosen & ~legal_actions((Options){group->columns.sources[i]}));
            group->columns.pieces[i] = chosen & ~HOUSE(NO_HOUSE);
        }
    }
    return !illegal;
}

static DISPATCHED(bool, take_all, (Group * group, const int64_t *actions, size_t count), group,
                  actions, count);

bool lockstep_take(Lockstep *self, const int64_t *actions) {
    if (self->current == IN_LANES) {
        for (size_t index = 0; index < self->size; index++) lockstep_rejoin(self, index);
        self->current = IN_BOTH;
    }
    return take_all(self->groups, actions, self->size);
}

/* Bit i is flags[i], which is 0 or 1, for the first `count`. The product gathers eight at once. */
INLINE uint64_t bits_of(const uint8_t flags[GROUP_SIZE], size_t count) {
    uint64_t bits = 0;
    for (int i = 0; i < GROUP_SIZE; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        bits |= eight * UINT64_C(0x0102040810204080) >> 56 << i;
    }
    return bits & UINT64_MAX >> (GROUP_SIZE - count);
}

/* Takes the throws that are ahead. Bit i of the result is set if game i had none. */
INLINE uint64_t throw_ahead(Group *restrict group, size_t count) {
    uint8_t is_spent[GROUP_SIZE];
    for (size_t i = 0; i < GROUP_SIZE; i++) {
        uint64_t rest = group->aheads[i] >> 4;
        group->columns.faces[i] = (Faces)group->aheads[i];
        group->aheads[i] = rest;
        group->lucks[i] += LUCK_STEP;
        is_spent[i] = !((uint32_t)rest | (uint32_t)(rest >> 32)); /* SSE2 cannot compare 64 bits */
    }
    return bits_of(is_spent, count);
}

/* The games that must go to their streams are listed first, so that the cache misses overlap. */
INLINE void throw_all_body(Kernel kernel, const Lockstep *shared, Turn **list) {
    const Lockstep self = *shared; /* a copy, which the stores cannot be suspected of changing */
    size_t count = 0;
    for (size_t done = 0; done < self.size; done += GROUP_SIZE) {
        Group *group = &self.groups[done / GROUP_SIZE];
        if (self.size > CACHED_LANES) {
            prefetch(group->lucks, 2 * sizeof *group, 2 * sizeof group->lucks);
            prefetch(group->columns.faces, 2 * sizeof *group, sizeof group->columns.faces);
        }
        uint64_t spent = throw_ahead(group, group_size(self.size - done));
        for (; spent; spent &= spent - 1)
            list[count++] = &self.lanes[done + (size_t)__builtin_ctzll(spent)].turn;
    }
    Stream *streams = self.lanes->stream; /* in a row, as lanes_allocate lays them */
    for (size_t listed = 0; listed < count; listed++) {
        size_t index = (size_t)(lane_of(list[listed]) - self.lanes), i = index % GROUP_SIZE;
        Group *group = &self.groups[index / GROUP_SIZE];
        if (self.size > CACHED_LANES && listed + 16 < count)
            prefetch(&streams[lane_of(list[listed + 16]) - self.lanes], 0, 128);
        group->columns.faces[i] = throw_from(&streams[index], &group->aheads[i]);
    }
}

static DISPATCHED_UP_TO(KERNEL_AVX512, void, throw_all, (const Lockstep *self, Turn **list), self,
                        list);

/* Plays a ply in a group with `count` lanes. Bit i of the result is set if game i has ended. */
INLINE uint64_t play_group_body(Kernel kernel, Family family, const Setup *setup,
                                Group *restrict group, size_t count, uint8_t *restrict same_turn) {
    TurnColumns *columns = &group->columns;
    columns_play(setup->rules, columns, count);
    uint8_t has_ended[GROUP_SIZE];
    uint32_t max_plies = setup->max_plies;
    for (size_t i = 0; i < GROUP_SIZE; i++) {
        bool is_capped = ++group->plies[i] >= max_plies;
        has_ended[i] = is_over_in(family, board_at(columns->boards, i)) || is_capped;
    }
    for (size_t i = 0; i < count; i++) same_turn[i] = (uint8_t)(columns->handovers[i] ^ 1);
    return bits_of(has_ended, count);
}

static DISPATCHED_WIDE_BY(setup->rules->family, uint64_t, play_group,
                          (const Setup *setup, Group *group, size_t count, uint8_t *same_turn),
                          setup, group, count, same_turn);

size_t lockstep_play(Lockstep *self, const Setup *setup, uint8_t *same_turn, Turn **ended) {
    throw_all(self, ended);
    size_t count = 0;
    Group *group = self->groups;
    for (size_t done = 0; done < self->size; done += GROUP_SIZE, group++) {
        Lane *lanes = self->lanes + done;
        if (self->size > CACHED_LANES) prefetch(group, sizeof *group, offsetof(Group, lucks));
        uint64_t ends = play_group(setup, group, group_size(self->size - done), same_turn + done);
        for (; ends; ends &= ends - 1) {
            size_t i = (size_t)__builtin_ctzll(ends);
            write_lane(group, i, &lanes[i]);
            lane_end_if_due(GENERAL, &lanes[i], setup);
            lanes[i].seat = (uint8_t)(lanes[i].turn.position.turn ^ group->columns.handovers[i]);
            ended[count++] = &lanes[i].turn;
        }
    }
    self->current = IN_GROUPS;
    return count;
}
