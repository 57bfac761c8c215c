#include "lanes_views.h"

#include "engine/play/views.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

/* Where a view goes. */
typedef union {
    void *rows;
    Afterstates afterstates;
} Out;

/* Writes the rows of a part of a batch, which begins at lane `first` of the whole. */
typedef void Fill(const Batch *part, size_t first, const Out *out);

typedef struct {
    Job job;
    const Batch *batch;
    Fill *fill;
    Out out;
} Filling;

static Status fill_range(const Job *job, size_t first, size_t end, Stop *stop) {
    const Filling *self = (const Filling *)job;
    for (size_t at = first; at < end; at += ROWS_BETWEEN_STOPS) {
        if (at > first && stop_requested(stop)) return STATUS_STOPPED;
        Batch part = *self->batch;
        part.lanes += at;
        part.size = end - at < ROWS_BETWEEN_STOPS ? end - at : ROWS_BETWEEN_STOPS;
        self->fill(&part, at, &self->out);
    }
    return STATUS_OK;
}

INLINE bool fill_all(LanesObject *self, Fill *fill, Out out) {
    _Static_assert(QUICK_GRAIN % GROUP_SIZE == 0, "see views.h");
    Filling filling = {
        {fill_range, self->batch.size, QUICK_GRAIN, sizeof filling}, &self->batch, fill, out};
    Interrupt interrupt;
    interrupt_begin(&interrupt, self->batch.size > FEW_LANES);
    return interrupt_end(&interrupt,
                         job_run(&filling.job, crew_of(&self->threads), &interrupt.stop));
}

static void fill_features(const Batch *part, size_t first, const Out *out) {
    batch_features(part, (float *)out->rows + first * FEATURE_SIZE);
}

static void fill_observe(const Batch *part, size_t first, const Out *out) {
    batch_observe(part, (float *)out->rows + first * OBSERVATION_SIZE);
}

static void fill_action_mask(const Batch *part, size_t first, const Out *out) {
    batch_action_mask(part, (uint8_t *)out->rows + first * ACTION_COUNT);
}

/* Defines a Fill with an item for each `lane` of `part`. */
#define FOR_EACH_LANE(name, Item, item)                                                            \
    static void name(const Batch *shared, size_t first, const Out *out) {                          \
        const Batch local = *shared, *part = &local; /* which no store can seem to change */       \
        void *rows = out->rows;                                                                    \
        for (const Lane *lane = part->lanes; lane < part->lanes + part->size; lane++)              \
            ((Item *)rows)[first++] = (item);                                                      \
    }

FOR_EACH_LANE(fill_turns, int64_t, lane->turn.position.turn)
FOR_EACH_LANE(fill_rolls, int64_t, lane->turn.roll)
FOR_EACH_LANE(fill_is_over, uint8_t, lane->outcome != IN_PLAY)
FOR_EACH_LANE(fill_states, PackedState, state_pack(lane->turn.position))
FOR_EACH_LANE(fill_plies, int64_t, lane->plies)
FOR_EACH_LANE(fill_rules_index, int64_t,
              part->setup_count > 1 ? (int64_t)batch_setup_index(part, lane) : 0)
FOR_EACH_LANE(fill_opponent_index, int64_t,
              part->opponent_count > 1 ? (int64_t)batch_opponent_index(part, lane) : 0)

static void fill_save(const Batch *part, size_t first, const Out *out) {
    for (size_t i = 0; i < part->size; i++) {
        SavedLane saved;
        lane_save(&part->lanes[i], &saved);
        memcpy((char *)out->rows + (first + i) * sizeof saved, &saved, sizeof saved);
    }
}

static PyObject *view(LanesObject *self, Buffers *buffers, PyObject *out, Form form, Fill *fill) {
    void *rows;
    PyObject *array = array_to_fill(buffers, &self->forms[form], out, &rows);
    if (array && !fill_all(self, fill, (Out){rows})) Py_CLEAR(array);
    return array;
}

#define DEFINE_VIEW(name, form, settles)                                                           \
    LANES_METHOD(lanes_##name, settles) {                                                          \
        UNPACK(#name, 1, "out");                                                                   \
        return view(self, buffers, argument[0], form, fill_##name);                                \
    }
LANES_VIEWS(DEFINE_VIEW)

static void fill_afterstates(const Batch *part, size_t first, const Out *whole) {
    const Afterstates *out = &whole->afterstates;
    size_t at = first * batch_most_moves(part);
    batch_afterstates(part,
                      &(Afterstates){out->actions + at, out->features + at * FEATURE_SIZE,
                                     out->same_turn + at, out->terminated + at, out->reward + at});
}

LANES_METHOD(lanes_afterstates, true) {
    UNPACK("afterstates", 5, "actions", "features", "same_turn", "terminated", "reward");
    size_t count = self->batch.size * batch_most_moves(&self->batch);
    Afterstates out;
    out.actions = buffer_to_write(buffers, argument[0], count, sizeof *out.actions);
    out.features =
        buffer_to_write(buffers, argument[1], count * FEATURE_SIZE, sizeof *out.features);
    out.same_turn = buffer_to_write(buffers, argument[2], count, 1);
    out.terminated = buffer_to_write(buffers, argument[3], count, 1);
    out.reward = buffer_to_write(buffers, argument[4], count, sizeof *out.reward);
    return none_if(!buffers->failed && fill_all(self, fill_afterstates, (Out){.afterstates = out}));
}

LANES_METHOD(lanes_positions, true) {
    PyObject *positions = PyList_New((Py_ssize_t)self->batch.size);
    for (size_t i = 0; positions && i < self->batch.size; i++) {
        const Lane *lane = &self->batch.lanes[i];
        PyObject *position = position_new(lanes_rules(self, lane), lane->turn.position);
        if (!position || PyList_SetItem(positions, (Py_ssize_t)i, position) < 0 || !no_signal(i))
            Py_CLEAR(positions);
    }
    return positions;
}

/* An agent that is asked about a batch's picked turns. */
typedef struct {
    Job job;
    Agent agent;
    const Rules *rules;
    const Batch *batch;
} Choosing;

static Status choose_range(const Job *job, size_t first, size_t end, Stop *stop) {
    const Choosing *self = (const Choosing *)job;
    return agent_choose(&self->agent, self->rules, self->batch->picked + first, end - first,
                        self->batch->actions + first, stop);
}

static Status choose_picked(const LanesObject *self, Bot *bot, size_t count, Stop *stop) {
    const Batch *batch = &self->batch;
    const Rules *rules = &bot->rules->rules;
    if (bot->may_raise)
        return player_choose(&bot->player, rules, batch->picked, count, batch->actions, stop);
    const Agent *agent = &bot->bound.agent;
    Choosing choosing = {
        {choose_range, count, agent_grain(agent), sizeof choosing}, *agent, rules, batch};
    return job_run(&choosing.job, crew_of(&self->threads), stop);
}

/* Writes the actions of the games under one setup. A finished one has no choice, and may be left
 * out. */
static bool choose_all(LanesObject *self, size_t setup, Bot *bot, int64_t *actions) {
    const Agent *agent = &bot->bound.agent;
    if (!bot->ask && agent->randomness == RANDOM_ALWAYS &&
        self->batch.lockstep.current != IN_LANES) {
        lockstep_draw(&self->batch.lockstep, &bot->rules->rules, agent->salt, actions);
        return true;
    }
    batch_settle(&self->batch);
    const Batch local = self->batch, *batch = &local; /* so that the loops vectorise */
    Interrupt interrupt;
    interrupt_begin(&interrupt, bound_agent_is_slow(&bot->bound) || batch->size > 1);
    size_t count = batch->size;
    for (size_t i = 0; i < count; i++) batch->picked[i] = &batch->lanes[i].turn;
    if (bot->ask || batch->setup_count > 1) {
        count = 0;
        for (Lane *lane = batch->lanes; lane < batch->lanes + batch->size; lane++)
            if (lane->outcome == IN_PLAY && batch_setup_index(batch, lane) == setup)
                batch->picked[count++] = &lane->turn;
    }
    Status status = choose_picked(self, bot, count, &interrupt.stop);
    if (count == batch->size) {
        for (size_t i = 0; status == STATUS_OK && i < count; i++) actions[i] = batch->actions[i];
    } else {
        if (!setup) memset(actions, 0, batch->size * sizeof *actions);
        for (size_t i = 0; status == STATUS_OK && i < count; i++)
            actions[lane_of(batch->picked[i]) - batch->lanes] = batch->actions[i];
    }
    if (interrupt_end(&interrupt, status)) return true;
    const Lane *culprit = (const Lane *)bot->player.culprit;
    if (!bot->culprit_is_sure || !bot_is_to_blame(bot, &interrupt)) return false;
    lanes_name(self, bot->bound.model.gave_bad_value ? "name_lane" : "note_lane", culprit);
    return false;
}

LANES_METHOD(lanes_choose, false) {
    UNPACK("choose", 1, "agent");
    if (!is_a(self->state, argument[0], TYPE_AGENT))
        return none_if(wrong_type("agent", "an Agent", argument[0]));
    int64_t *actions;
    PyObject *array = array_new(buffers, &self->forms[FORM_NUMBERS], &actions);
    for (size_t setup = 0; array && setup < self->batch.setup_count; setup++) {
        Bot bot;
        if (!bot_open(&bot, argument[0], self->rules[setup], (Board){0}, true) ||
            !choose_all(self, setup, &bot, actions))
            Py_CLEAR(array);
        bot_close(&bot);
    }
    return array;
}
