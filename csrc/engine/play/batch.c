#include "batch.h"

#include <stdlib.h>

enum { PLIES_BETWEEN_STOPS = 1 << 14, FEW_OPPONENTS = 16 };

bool batch_allocate(Batch *batch) {
    batch->lanes = lanes_allocate(batch->size);
    batch->saved = malloc(batch->size * sizeof *batch->saved);
    batch->picked = malloc(batch->size * sizeof *batch->picked);
    batch->waiting = malloc(batch->size * sizeof *batch->waiting);
    batch->actions = malloc(batch->size);
    batch->endings = malloc(batch->size * sizeof *batch->endings);
    return lockstep_init(&batch->lockstep, batch->lanes, batch->size) && batch->lanes &&
           batch->saved && batch->picked && batch->waiting && batch->actions && batch->endings;
}

void batch_free(Batch *batch) {
    free(batch->lanes);
    lockstep_free(&batch->lockstep);
    free(batch->saved);
    free(batch->picked);
    free(batch->waiting);
    free(batch->actions);
    free(batch->endings);
}

/* Comes before any change to the lanes that could fail. */
static void save(Batch *batch) {
    lockstep_leave(&batch->lockstep);
    for (size_t i = 0; i < batch->size; i++) lane_save(&batch->lanes[i], &batch->saved[i]);
}

/* Goes back to the last save unless all is well. */
static Status finish(Batch *batch, Status status) {
    for (size_t i = 0; status != STATUS_OK && i < batch->size; i++) {
        SavedLane now;
        lane_save(&batch->lanes[i], &now);
        if (memcmp(&now, &batch->saved[i], sizeof now) != 0)
            lane_restore(&batch->lanes[i], batch->setups, batch->setup_count, &batch->saved[i]);
    }
    return status;
}

/* Whether any ply is played without the caller. If none is, a step cannot fail. */
static bool runs_on(const Batch *batch) { return batch->opponent_count || batch->skip_forced; }

static bool is_forced(const Batch *batch, const Lane *lane) {
    return batch->skip_forced && !has_choice(lane->turn.options);
}

static bool is_opponents_turn(const Batch *batch, const Lane *lane) {
    return batch->opponent_count && lane->turn.position.turn != batch_learner(batch, lane);
}

static size_t player_of(const Batch *batch, Turn *turn) {
    return batch_setup_index(batch, lane_of(turn)) * batch->opponent_count +
           batch_opponent_index(batch, lane_of(turn));
}

INLINE void exchange(Turn **turns, size_t i, size_t j) {
    Turn *turn = turns[i];
    turns[i] = turns[j];
    turns[j] = turn;
}

/* Asks each of the players from `first` up to `end` for all its turns at once. Halving the range
 * sorts the turns in place, at little cost however large the pool. */
static Status ask_opponents(Batch *batch, size_t first, size_t end, Turn **turns, size_t count,
                            uint8_t *actions, Stop *stop) {
    if (!count) return STATUS_OK;
    if (end - first == 1) {
        Player *player = batch->opponents[first];
        const Rules *rules = batch_rules(batch, lane_of(*turns));
        if (batch->crew) return player->choose(player, rules, turns, count, actions, stop);
        Status status = player_choose(player, rules, turns, count, actions, stop);
        if (status != STATUS_OK) {
            batch->culprit = *player->culprit;
            batch->culprit_lane = (size_t)((const Lane *)player->culprit - batch->lanes);
        }
        return status;
    }
    if (end - first > FEW_OPPONENTS && stop_requested(stop)) return STATUS_STOPPED;
    size_t middle = (first + end) / 2, front = 0;
    for (size_t i = 0; i < count; i++)
        if (player_of(batch, turns[i]) < middle) exchange(turns, i, front++);
    Status status = ask_opponents(batch, first, middle, turns, front, actions, stop);
    if (status != STATUS_OK) return status;
    return ask_opponents(batch, middle, end, turns + front, count - front, actions + front, stop);
}

/* lanes_play, for lanes under the setups from `first` up to `end`. It sorts them likewise. */
static void play_sorted(const Batch *batch, size_t first, size_t end, Turn **turns, size_t count,
                        uint8_t *actions) {
    if (!count) return;
    if (end - first == 1) {
        lanes_play(&batch->setups[first], turns, count, actions);
        return;
    }
    size_t middle = (first + end) / 2, front = 0;
    for (size_t i = 0; i < count; i++) {
        bool goes_first = batch_setup_index(batch, lane_of(turns[i])) < middle;
        uint8_t action = actions[i];
        actions[i] = actions[front];
        actions[front] = action;
        exchange(turns, i, front);
        front += goes_first;
    }
    play_sorted(batch, first, middle, turns, front, actions);
    play_sorted(batch, middle, end, turns + front, count - front, actions + front);
}

/* Plays one ply in each of these lanes, none of which waits for the caller. */
static Status play_for_others(Batch *batch, Turn **turns, size_t count, Stop *stop) {
    size_t forced = 0;
    for (size_t i = 0; batch->skip_forced && i < count; i++) {
        int action = forced_action(turns[i]->options);
        if (action == NO_ACTION) continue;
        batch->actions[forced] = (uint8_t)action;
        exchange(turns, i, forced++);
    }
    Status status = ask_opponents(batch, 0, batch->setup_count * batch->opponent_count,
                                  turns + forced, count - forced, batch->actions + forced, stop);
    if (status == STATUS_OK)
        play_sorted(batch, 0, batch->setup_count, turns, count, batch->actions);
    return status;
}

/* Lists as waiting those of the lanes in which a ply is due without the caller, and returns their
 * number. */
static size_t pick_waiting(const Batch *shared, Turn *const *turns, size_t count) {
    const Batch batch = *shared; /* a copy, which the stores cannot be suspected of changing */
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(turns[i]);
        batch.waiting[left] = &lane->turn;
        int reasons =
            is_forced(&batch, lane) + is_opponents_turn(&batch, lane); /* with no branch */
        left += (lane->outcome == IN_PLAY) & (reasons != 0);
    }
    return left;
}

static Status run_on_alone(Batch *batch, size_t count, Stop *stop) {
    Turn **turns = batch->picked;
    for (size_t plies = 0; count; turns = batch->waiting) {
        count = pick_waiting(batch, turns, count);
        Status status = play_for_others(batch, batch->waiting, count, stop);
        if (status != STATUS_OK) return status;
        plies += count;
        if (plies >= PLIES_BETWEEN_STOPS) {
            plies = 0;
            if (stop_requested(stop)) return STATUS_STOPPED;
        }
    }
    return STATUS_OK;
}

typedef struct {
    Job job;
    const Batch *batch;
} RunningOn;

/* Each range of the picked lanes has the same range of the room to work in. */
static Status run_on_range(const Job *job, size_t first, size_t end, Stop *stop) {
    Batch part = *((const RunningOn *)job)->batch;
    part.picked += first;
    part.waiting += first;
    part.actions += first;
    return run_on_alone(&part, end - first, stop);
}

/* Plays on in the first `count` picked lanes until each waits for the caller or is over. */
static Status run_on(Batch *batch, size_t count, Stop *stop) {
    if (!runs_on(batch)) return STATUS_OK;
    if (!batch->crew) return run_on_alone(batch, count, stop);
    RunningOn running = {{run_on_range, count, batch->grain, sizeof running}, batch};
    return job_run(&running.job, batch->crew, stop);
}

static void start_next_game(const Batch *batch, Lane *lane) {
    StreamPlace place = lane->stream->place;
    place.game++;
    lane_start_among(lane, batch->setups, batch->setup_count, place);
}

/* Runs on in the first `count` picked lanes, and deals anew where that ends the game. */
static Status deal(Batch *batch, size_t count, Stop *stop) {
    for (int round = 0; count; round++) {
        batch->unplayable = round == MAX_DEALS;
        if (batch->unplayable || (round && stop_requested(stop))) return STATUS_STOPPED;
        Status status = run_on(batch, count, stop);
        if (status != STATUS_OK) return status;
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            Lane *lane = lane_of(batch->picked[i]);
            if (lane->outcome == IN_PLAY) continue;
            start_next_game(batch, lane);
            batch->picked[left++] = &lane->turn;
        }
        count = left;
    }
    return STATUS_OK;
}

Status batch_reset(Batch *batch, const uint8_t *where, const Key *key, const Key *const *own_keys,
                   Stop *stop) {
    save(batch);
    size_t count = 0;
    for (size_t i = 0; i < batch->size; i++) {
        Lane *lane = &batch->lanes[i];
        if (where && !where[i]) continue;
        if (own_keys && own_keys[i])
            lane_start_among(lane, batch->setups, batch->setup_count,
                             (StreamPlace){.key = *own_keys[i]});
        else if (key)
            lane_start_among(lane, batch->setups, batch->setup_count,
                             (StreamPlace){.key = *key, .lane = (uint32_t)i});
        else start_next_game(batch, lane);
        batch->picked[count++] = &lane->turn;
        if (count % PLIES_BETWEEN_STOPS == 0 && stop_requested(stop))
            return finish(batch, STATUS_STOPPED);
    }
    return finish(batch, deal(batch, count, stop));
}

static bool place(const Batch *batch, StateRows rows, size_t i) {
    Lane *lane = &batch->lanes[i];
    const Setup *setup = &batch->setups[batch_setup_index(batch, lane)];
    Turn turn;
    rows.rules = setup->rules;
    if (!state_rows_turn(GENERAL, &rows, i, &turn) || position_is_over(turn.position)) return false;
    bool is_other_side = turn.position.turn != (lane->luck & 1);
    lane_place(lane, setup, turn.position, (uint16_t)(turn.roll | is_other_side * MARK_OTHER_SIDE));
    return true;
}

Status batch_set(Batch *batch, const StateRows *rows, const uint8_t *where, size_t *refused,
                 Stop *stop) {
    save(batch);
    size_t count = 0;
    *refused = batch->size;
    for (size_t i = 0; i < batch->size; i++) {
        if (where && !where[i]) continue;
        if (!place(batch, *rows, i)) {
            *refused = i;
            finish(batch, STATUS_STOPPED);
            return STATUS_OK;
        }
        batch->picked[count++] = &batch->lanes[i].turn;
        if (count % PLIES_BETWEEN_STOPS == 0 && stop_requested(stop))
            return finish(batch, STATUS_STOPPED);
    }
    return finish(batch, deal(batch, count, stop));
}

Status batch_catch_up(Batch *batch, Stop *stop) {
    save(batch);
    size_t count = 0;
    for (Lane *lane = batch->lanes; lane < batch->lanes + batch->size; lane++)
        if (lane->outcome == IN_PLAY) batch->picked[count++] = &lane->turn;
    return finish(batch, deal(batch, count, stop));
}

static void report_end(Batch *batch, size_t i, Step *step) {
    Lane *lane = &batch->lanes[i];
    const Rules *rules = batch_rules(batch, lane);
    Side winner = position_winner(rules, lane->turn.position);
    if (winner != NOBODY) step->reward[i] = winner == lane->seat ? 1 : -1;
    (lane->outcome == OUTCOME_PLY_CAP ? step->truncated : step->terminated)[i] = true;
    batch->endings[step->ended] = (Ending){batch_view(batch, lane), lane->turn.roll, rules};
    batch->picked[step->ended++] = &lane->turn;
}

static void report_no_ends(const Batch *batch, Step *step) {
    memset(step->reward, 0, batch->size * sizeof *step->reward);
    memset(step->terminated, false, batch->size);
    memset(step->truncated, false, batch->size);
}

/* Reports on the first `count` picked lanes, and leaves picked those whose games ended. */
static void report(Batch *batch, size_t count, Step *step) {
    report_no_ends(batch, step);
    uint8_t *same_turn = memset(step->same_turn, true, batch->size);
    const Lane *lanes = batch->lanes;
    for (Turn **turn = batch->picked, **end = turn + count; turn < end; turn++) {
        const Lane *lane = lane_of(*turn);
        same_turn[lane - lanes] = lane->turn.position.turn == lane->seat;
        if (UNLIKELY(lane->outcome != IN_PLAY)) report_end(batch, (size_t)(lane - lanes), step);
    }
}

/* Picks the lanes that move, with their actions. Returns their number, or stops at an
 * illegal action and notes it in `step`. Each action is read once: a thread may change it. */
static size_t pick_movers(const Batch *shared, Step *step) {
    const Batch batch = *shared; /* a copy, which the stores cannot be suspected of changing */
    const int64_t *actions = step->actions;
    const uint8_t *where = step->where, *restart = step->restart;
    size_t count = 0;
    for (size_t i = 0; i < batch.size; i++) {
        Lane *lane = &batch.lanes[i];
        if ((where && !where[i]) || (restart && restart[i])) continue;
        int64_t action = actions[i];
        if (UNLIKELY(!is_legal_action(lane->turn.options, action))) {
            step->refused = lane;
            step->refused_action = action;
            break;
        }
        if (UNLIKELY(lane->outcome != IN_PLAY)) continue;
        lane->seat = (uint8_t)lane->turn.position.turn;
        batch.picked[count] = &lane->turn;
        batch.actions[count++] = (uint8_t)action;
    }
    return count;
}

/* Whether the step is one ply in every lane, under one setup. */
static bool is_in_lockstep(const Batch *batch, const Step *step) {
    return !step->where && !step->restart && batch->autoreset && !runs_on(batch) &&
           batch->setup_count == 1 && batch->size > TOO_FEW_FOR_VECTORS;
}

/* Gives false, with no game moved, if an action is not legal. */
static bool step_in_lockstep(Batch *batch, Step *step) {
    if (!lockstep_take(&batch->lockstep, step->actions)) return false;
    size_t ended = lockstep_play(&batch->lockstep, batch->setups, step->same_turn, batch->waiting);
    report_no_ends(batch, step);
    for (size_t i = 0; i < ended; i++) {
        Lane *lane = lane_of(batch->waiting[i]);
        size_t index = (size_t)(lane - batch->lanes);
        report_end(batch, index, step);
        start_next_game(batch, lane);
        lockstep_rejoin(&batch->lockstep, index);
    }
    return true;
}

/* Adds the lanes that restart to the first `count` picked ones, and returns the number of all. */
static size_t pick_restarts(const Batch *batch, const uint8_t *restart, size_t count) {
    for (size_t i = 0; restart && i < batch->size && count < batch->size; i++)
        if (restart[i]) batch->picked[count++] = &batch->lanes[i].turn;
    return count;
}

Status batch_step(Batch *batch, Step *step, Stop *stop) {
    if (is_in_lockstep(batch, step) && step_in_lockstep(batch, step)) return STATUS_OK;
    lockstep_leave(&batch->lockstep);
    size_t count = pick_movers(batch, step);
    if (step->refused) return STATUS_OK;
    if (runs_on(batch)) save(batch);
    Turn **turns = batch->picked; /* whose order is that of the report */
    if (batch->setup_count > 1) turns = memcpy(batch->waiting, turns, count * sizeof *turns);
    play_sorted(batch, 0, batch->setup_count, turns, count, batch->actions);
    Status status = run_on(batch, count, stop);
    if (status != STATUS_OK) return finish(batch, status);
    report(batch, count, step);
    count = pick_restarts(batch, step->restart, batch->autoreset ? step->ended : 0);
    for (size_t i = 0; i < count; i++) start_next_game(batch, lane_of(batch->picked[i]));
    return runs_on(batch) ? finish(batch, deal(batch, count, stop)) : STATUS_OK;
}
