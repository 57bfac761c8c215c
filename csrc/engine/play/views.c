#include "views.h"

#include "engine/base/dispatch.h"
#include "engine/base/memory.h"

enum { BYTES_AHEAD = 4096 };

/* `first` is the first setup's rules, which the caller keeps at hand. */
INLINE const Rules *rules_in(Family family, const Batch *batch, const Rules *first,
                             const Lane *lane) {
    return family == CLASSIC ? first : batch_rules(batch, lane);
}

/* The batch may be a part of the one that the groups are for. */
INLINE const Group *first_group(const Batch *batch) {
    return batch->lockstep.groups + (batch->lanes - batch->lockstep.lanes) / GROUP_SIZE;
}

INLINE void batch_features_body(Kernel kernel, Family family, const Batch *batch, float *rows) {
    const Batch local = *batch;
    const Rules *first = local.setups->rules;
    for (size_t i = 0; i < local.size; i++) {
        const Lane *lane = &local.lanes[i];
        encode_features(family, rules_in(family, &local, first, lane), batch_view(&local, lane),
                        rows + i * FEATURE_SIZE);
    }
}

DISPATCHED_BY(batch_family(batch), void, batch_features, (const Batch *batch, float *rows), batch,
              rows);

INLINE void observe_lanes_body(Kernel kernel, Family family, const Batch *batch, float *rows) {
    const Batch local = *batch;
    const Rules *first = local.setups->rules;
    for (size_t i = 0; i < local.size; i++) {
        const Lane *lane = &local.lanes[i];
        encode_observation(family, rules_in(family, &local, first, lane), batch_view(&local, lane),
                           lane->turn.roll, rows + i * OBSERVATION_SIZE);
    }
}

static DISPATCHED_BY(batch_family(batch), void, observe_lanes, (const Batch *batch, float *rows),
                     batch, rows);

INLINE void observe_groups_body(Kernel kernel, Family family, const Rules *rules,
                                const Group *group, size_t count, float *rows) {
    for (size_t done = 0; done < count; done += GROUP_SIZE, group++) {
        const TurnColumns *columns = &group->columns;
        for (size_t i = 0, size = group_size(count - done); i < size; i++) {
            float *row = rows + (done + i) * OBSERVATION_SIZE;
            if (count > CACHED_LANES) prefetch(row, BYTES_AHEAD, OBSERVATION_SIZE * sizeof *row);
            encode_observation(family, rules,
                               position_with(columns->boards[i], columns->turn_states[i]),
                               columns->rolls[i], row);
        }
    }
}

static DISPATCHED_WIDE_BY(rules->family, void, observe_groups,
                          (const Rules *rules, const Group *group, size_t count, float *rows),
                          rules, group, count, rows);

void batch_observe(const Batch *batch, float *rows) {
    if (batch->lockstep.current == IN_LANES) observe_lanes(batch, rows);
    else observe_groups(batch->setups->rules, first_group(batch), batch->size, rows);
}

INLINE void batch_action_mask_body(Kernel kernel, const Batch *batch, uint8_t *rows) {
    size_t count = batch->size;
    if (batch->lockstep.current == IN_LANES) {
        for (const Lane *lane = batch->lanes, *end = lane + count; lane < end;
             lane++, rows += ACTION_COUNT)
            encode_mask_in(kernel, legal_actions(lane->turn.options), rows);
        return;
    }
    const Group *group = first_group(batch);
    for (size_t done = 0; done < count; done += GROUP_SIZE, group++) {
        Houses legal[GROUP_SIZE];
        for (size_t i = 0; i < GROUP_SIZE; i++)
            legal[i] = legal_actions((Options){group->columns.sources[i]});
        for (size_t i = 0, size = group_size(count - done); i < size; i++, rows += ACTION_COUNT)
            encode_mask_in(kernel, legal[i], rows);
    }
}

DISPATCHED(void, batch_action_mask, (const Batch *batch, uint8_t *rows), batch, rows);

size_t batch_most_moves(const Batch *batch) {
    int most = 0;
    for (const Setup *setup = batch->setups; setup < batch->setups + batch->setup_count; setup++)
        if (setup->rules->most_moves > most) most = setup->rules->most_moves;
    return (size_t)most;
}

INLINE void batch_afterstates_body(Kernel kernel, Family family, const Batch *batch,
                                   const Afterstates *shared) {
    const Afterstates local = *shared, *out = &local; /* which no store can seem to change */
    const Rules *first = batch->setups->rules;
    size_t at = 0, width = batch_most_moves(batch);
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->size; lane++) {
        const Turn *turn = &lane->turn;
        const Rules *rules = rules_in(family, batch, first, lane);
        bool in_play = lane->outcome == IN_PLAY;
        size_t end = at + width;
        for (Houses actions = legal_actions(turn->options); actions;
             actions = drop_rear(actions), at++) {
            House action = rear_house(actions);
            Position after = turn->position;
            if (in_play)
                after = position_after_in(for_one(family), rules, after, piece_of(action),
                                          (Stride){turn->roll, turn->options.step});
            out->actions[at] = action;
            out->same_turn[at] = after.turn == turn->position.turn;
            bool ends = in_play && is_over_in(family, after.board);
            out->terminated[at] = ends;
            if (UNLIKELY(ends))
                out->reward[at] = 2 * position_score(rules, after, turn->position.turn) - 1;
            encode_features(family, rules, after, out->features + at * FEATURE_SIZE);
        }
        for (; at < end; at++) {
            out->actions[at] = -1;
            out->same_turn[at] = out->terminated[at] = false;
            memset(out->features + at * FEATURE_SIZE, 0, FEATURE_SIZE * sizeof(float));
        }
    }
}

DISPATCHED_BY(batch_family(batch), void, batch_afterstates,
              (const Batch *batch, const Afterstates *out), batch, out);
