#include "lanes_lifecycle.h"

#include "engine/game/encode.h"
#include "engine/play/views.h"
#include "py/game/referee.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"

/* Defines a method whose body has the batch to itself, and may take `buffers`. */
#define BATCH_METHOD(name, reads_lanes)                                                            \
    static PyObject *name##_body(LanesObject *self, Buffers *buffers, ARGUMENTS);                  \
    static PyObject *name(LanesObject *self, ARGUMENTS) {                                          \
        if (!lanes_enter(self)) return NULL;                                                       \
        if (reads_lanes) batch_settle(&self->batch);                                               \
        Buffers buffers;                                                                           \
        buffers.count = buffers.failed = 0;                                                        \
        PyObject *result = name##_body(self, &buffers, args, nargs, kwnames);                      \
        buffers_release(&buffers);                                                                 \
        lanes_leave(self);                                                                         \
        return result;                                                                             \
    }                                                                                              \
    static PyObject *name##_body(LanesObject *self, Buffers *buffers, ARGUMENTS)

#define LANES_METHOD(name) BATCH_METHOD(name, true)

static const uint8_t *to_where(const Batch *batch, Buffers *buffers, PyObject *where) {
    return is_given(where) ? buffer_to_read(buffers, where, batch->size, 1) : NULL;
}

/* Adds the lane's number to the exception that is set, by a hook. */
static PyObject *name_lane(const Batch *batch, const char *function, const Lane *lane) {
    PyObject *error = take_error();
    raise_instance(delegate(function, "Nn", error, (Py_ssize_t)(lane - batch->lanes)));
    return NULL;
}

/* Raises the IllegalMoveError for the action that stopped a step. */
static void refuse_action(LanesObject *self, const Step *step) {
    const Lane *lane = step->refused;
    Situation situation = {batch_rules(&self->batch, lane), lane->turn.position, lane->turn.roll,
                           lane->outcome != IN_PLAY};
    PyObject *number = PyLong_FromLongLong(step->refused_action);
    Move move;
    if (number) to_legal_move(self->state, &situation, number, &move); /* which says why */
    Py_XDECREF(number);
}

static bool take_step(LanesObject *self, const int64_t *actions, const uint8_t *where, Step *step) {
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    Status status = batch_step(&self->batch, actions, where, step, &interrupt.stop);
    if (!lanes_end(self, &interrupt, status)) return false;
    if (step->refused) refuse_action(self, step);
    return !step->refused;
}

static PyObject *final_observations(const Batch *batch, size_t count) {
    float *rows;
    PyObject *bytes = bytearray_new(count * OBSERVATION_SIZE * sizeof *rows, (void **)&rows);
    for (size_t i = 0; bytes && i < count; i++)
        encode_observation(GENERAL, batch->endings[i].rules, batch->endings[i].position,
                           batch->endings[i].roll, rows + i * OBSERVATION_SIZE);
    return bytes;
}

BATCH_METHOD(method_step, false) {
    UNPACK("step", 6, "actions", "where", "reward", "terminated", "truncated", "same_turn");
    Batch *batch = &self->batch;
    const int64_t *actions = buffer_to_read(buffers, argument[0], batch->size, sizeof *actions);
    const uint8_t *where = to_where(batch, buffers, argument[1]);
    Step step = {0};
    step.reward = buffer_to_write(buffers, argument[2], batch->size, sizeof *step.reward);
    step.terminated = buffer_to_write(buffers, argument[3], batch->size, 1);
    step.truncated = buffer_to_write(buffers, argument[4], batch->size, 1);
    step.same_turn = buffer_to_write(buffers, argument[5], batch->size, 1);
    if (buffers->failed) return NULL;
    if (take_step(self, actions, where, &step)) return final_observations(batch, step.ended);
    return step.refused ? name_lane(batch, "name_lane", step.refused) : NULL;
}

LANES_METHOD(method_step_alone) {
    UNPACK("step_alone", 3, "action", "observation", "mask");
    if (self->batch.size != 1) return none_if(fail(PyExc_ValueError, "this is for one lane"));
    int64_t action = PyNumber_AsSsize_t(argument[0], NULL);
    if (action == -1 && PyErr_Occurred()) return NULL;
    float *observation = buffer_to_write(buffers, argument[1], OBSERVATION_SIZE, sizeof(float));
    uint8_t *mask = buffer_to_write(buffers, argument[2], ACTION_COUNT, 1);
    float reward;
    uint8_t terminated, truncated, same_turn;
    Step step = {.reward = &reward,
                 .terminated = &terminated,
                 .truncated = &truncated,
                 .same_turn = &same_turn};
    if (buffers->failed || !take_step(self, &action, NULL, &step)) return NULL;
    batch_observe(&self->batch, observation);
    batch_action_mask(&self->batch, mask);
    PyObject *number = PyFloat_FromDouble(reward);
    PyObject *result = number ? PyTuple_Pack(4, number, kept_flag(terminated), kept_flag(truncated),
                                             kept_flag(same_turn))
                              : NULL;
    Py_XDECREF(number);
    return result;
}

static bool start_from(LanesObject *self, PyObject *object) {
    const PositionObject *start = to_position(self->state, object);
    if (!start) return false;
    if (self->batch.setup_count > 1)
        return fail(PyExc_ValueError, "games that draw their rules cannot start from one position");
    if (!rules_equal(&start->rules->rules, self->batch.setups->rules))
        return fail(PyExc_ValueError, "the position has %R, and these games have %R", start->rules,
                    self->rules[0]);
    if (position_is_over(start->position))
        return fail(PyExc_ValueError, "the position is a finished game: there is nothing to play");
    self->batch.setups->start = start->position;
    self->batch.setups->by_throw = false;
    return true;
}

static bool to_key(PyObject *object, Key *key) {
    size_t size;
    const uint8_t *seed = to_bytes(object, "a seed", &size);
    if (seed) *key = key_from_seed(seed, size, "batch");
    return seed != NULL;
}

/* batch_reset's `own_keys`, from a tuple with a seed or None for each lane. To be given to free().
 */
static const Key **to_own_keys(PyObject *seeds, size_t count) {
    if ((size_t)PyTuple_Size(seeds) != count) {
        fail(PyExc_ValueError, "there are %zu lanes but %zd seeds", count, PyTuple_Size(seeds));
        return NULL;
    }
    const Key **own = calloc(count, sizeof *own + sizeof(Key));
    if (!own) return (void *)PyErr_NoMemory();
    Key *keys = (Key *)(own + count);
    for (size_t i = 0; i < count; i++) {
        PyObject *seed = PyTuple_GetItem(seeds, (Py_ssize_t)i);
        if (!is_given(seed)) continue;
        own[i] = &keys[i];
        if (!to_key(seed, &keys[i])) {
            free(own);
            return NULL;
        }
    }
    return own;
}

LANES_METHOD(method_reset) {
    UNPACK("reset", 2, "where", "seed", "position");
    const uint8_t *where = to_where(&self->batch, buffers, argument[0]);
    PyObject *seed = argument[1];
    bool by_lane = PyTuple_Check(seed), seeded = is_given(seed) && !by_lane;
    Key key;
    const Key **own_keys = NULL;
    const Setup usual = *self->batch.setups;
    bool ok = !buffers->failed && (!seeded || to_key(seed, &key)) &&
              (!by_lane || (own_keys = to_own_keys(seed, self->batch.size))) &&
              (!is_given(argument[2]) || start_from(self, argument[2]));
    if (ok) {
        Interrupt interrupt;
        lanes_begin(self, &interrupt);
        Status status =
            batch_reset(&self->batch, where, seeded ? &key : NULL, own_keys, &interrupt.stop);
        *self->batch.setups = usual;
        ok = lanes_end(self, &interrupt, status);
    }
    free(own_keys);
    return none_if(ok);
}

LANES_METHOD(method_set) {
    UNPACK("set", 3, "states", "rolls", "where");
    StateRows rows = {.count = self->batch.size};
    rows.states = buffer_to_read(buffers, argument[0], rows.count * STATE_WORDS, sizeof(TurnState));
    if (is_given(argument[1]))
        rows.rolls = buffer_to_read(buffers, argument[1], rows.count, sizeof *rows.rolls);
    const uint8_t *where = to_where(&self->batch, buffers, argument[2]);
    if (buffers->failed) return NULL;
    size_t refused;
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    Status status = batch_set(&self->batch, &rows, where, &refused, &interrupt.stop);
    return lanes_end(self, &interrupt, status) ? PyLong_FromSize_t(refused) : NULL;
}

LANES_METHOD(method_set_opponents) {
    UNPACK("set_opponents", 1, "bots");
    return none_if(lanes_set_opponents(self, argument[0]));
}

/* The lanes from `first` on that are done between two looks for a signal. */
static Batch part_from(const Batch *batch, size_t first) {
    Batch part = *batch;
    part.lanes += first;
    part.size = batch->size - first < ROWS_BETWEEN_STOPS ? batch->size - first : ROWS_BETWEEN_STOPS;
    return part;
}

/* Defines a method that fills an array with `width` items for each lane, by `fill(batch, items)`.
 */
#define VIEWING_METHOD(name, Item, width, fill, reads_lanes)                                       \
    BATCH_METHOD(method_##name, reads_lanes) {                                                     \
        UNPACK(#name, 1, "out");                                                                   \
        size_t row_size = (width) * sizeof(Item);                                                  \
        char *rows =                                                                               \
            buffer_to_write(buffers, argument[0], self->batch.size * (width), sizeof(Item));       \
        if (!rows) return NULL;                                                                    \
        Interrupt interrupt;                                                                       \
        lanes_begin(self, &interrupt);                                                             \
        for (size_t done = 0; goes_on(&interrupt, done, self->batch.size);                         \
             done += ROWS_BETWEEN_STOPS) {                                                         \
            Batch part = part_from(&self->batch, done);                                            \
            fill(&part, (void *)(rows + done * row_size));                                         \
        }                                                                                          \
        return none_if(interrupt_end(&interrupt, STATUS_OK));                                      \
    }

#define FILLING_METHOD(...) VIEWING_METHOD(__VA_ARGS__, true)

static void fill_turns(const Batch *batch, int64_t *turns) {
    for (size_t i = 0; i < batch->size; i++) turns[i] = batch->lanes[i].turn.position.turn;
}

static void fill_rolls(const Batch *batch, int64_t *rolls) {
    for (size_t i = 0; i < batch->size; i++) rolls[i] = batch->lanes[i].turn.roll;
}

static void fill_is_over(const Batch *batch, uint8_t *flags) {
    for (size_t i = 0; i < batch->size; i++) flags[i] = batch->lanes[i].outcome != IN_PLAY;
}

static void fill_states(const Batch *batch, PackedState *states) {
    for (size_t i = 0; i < batch->size; i++) states[i] = state_pack(batch->lanes[i].turn.position);
}

static void fill_plies(const Batch *batch, int64_t *plies) {
    for (size_t i = 0; i < batch->size; i++) plies[i] = batch->lanes[i].plies;
}

static void fill_rules_index(const Batch *batch, int64_t *indices) {
    for (size_t i = 0; i < batch->size; i++)
        indices[i] = (int64_t)batch_setup_index(batch, &batch->lanes[i]);
}

static void fill_opponent_index(const Batch *batch, int64_t *indices) {
    for (size_t i = 0; i < batch->size; i++)
        indices[i] = (int64_t)batch_opponent_index(batch, &batch->lanes[i]);
}

enum { SAVED_LANE_SIZE = sizeof(SavedLane) };

static void fill_saved(const Batch *batch, uint8_t *bytes) {
    for (size_t i = 0; i < batch->size; i++) {
        SavedLane saved;
        lane_save(&batch->lanes[i], &saved);
        memcpy(bytes + i * sizeof saved, &saved, sizeof saved);
    }
}

FILLING_METHOD(features, float, FEATURE_SIZE, batch_features)
VIEWING_METHOD(observe, float, OBSERVATION_SIZE, batch_observe, false)
VIEWING_METHOD(action_mask, uint8_t, ACTION_COUNT, batch_action_mask, false)
FILLING_METHOD(turns, int64_t, 1, fill_turns)
FILLING_METHOD(rolls, int64_t, 1, fill_rolls)
FILLING_METHOD(is_over, uint8_t, 1, fill_is_over)
FILLING_METHOD(states, TurnState, STATE_WORDS, fill_states)
FILLING_METHOD(plies, int64_t, 1, fill_plies)
FILLING_METHOD(rules_index, int64_t, 1, fill_rules_index)
FILLING_METHOD(opponent_index, int64_t, 1, fill_opponent_index)
FILLING_METHOD(save, uint8_t, SAVED_LANE_SIZE, fill_saved)

LANES_METHOD(method_afterstates) {
    UNPACK("afterstates", 5, "actions", "features", "same_turn", "terminated", "reward");
    size_t count = self->batch.size * batch_most_moves(&self->batch);
    Afterstates out;
    out.actions = buffer_to_write(buffers, argument[0], count, sizeof *out.actions);
    out.features =
        buffer_to_write(buffers, argument[1], count * FEATURE_SIZE, sizeof *out.features);
    out.same_turn = buffer_to_write(buffers, argument[2], count, 1);
    out.terminated = buffer_to_write(buffers, argument[3], count, 1);
    out.reward = buffer_to_write(buffers, argument[4], count, sizeof *out.reward);
    if (buffers->failed) return NULL;
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    for (size_t done = 0; goes_on(&interrupt, done, self->batch.size); done += ROWS_BETWEEN_STOPS) {
        Batch part = part_from(&self->batch, done);
        size_t at = done * batch_most_moves(&self->batch);
        batch_afterstates(&part,
                          &(Afterstates){out.actions + at, out.features + at * FEATURE_SIZE,
                                         out.same_turn + at, out.terminated + at, out.reward + at});
    }
    return none_if(interrupt_end(&interrupt, STATUS_OK));
}

LANES_METHOD(method_positions) {
    PyObject *positions = PyList_New((Py_ssize_t)self->batch.size);
    for (size_t i = 0; positions && i < self->batch.size; i++) {
        const Lane *lane = &self->batch.lanes[i];
        PyObject *position = position_new(lanes_rules(self, lane), lane->turn.position);
        if (!position || PyList_SetItem(positions, (Py_ssize_t)i, position) < 0 || !no_signal(i))
            Py_CLEAR(positions);
    }
    return positions;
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
    Status status = player_choose(&bot->player, &bot->rules->rules, batch->picked, count,
                                  batch->actions, &interrupt.stop);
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
    name_lane(batch, bot->bound.model.gave_bad_value ? "name_lane" : "note_lane", culprit);
    return false;
}

BATCH_METHOD(method_choose, false) {
    UNPACK("choose", 2, "agent", "out");
    int64_t *actions = buffer_to_write(buffers, argument[1], self->batch.size, sizeof *actions);
    if (!actions || !(is_a(self->state, argument[0], TYPE_AGENT) ||
                      wrong_type("agent", "an Agent", argument[0])))
        return NULL;
    bool ok = true;
    for (size_t setup = 0; ok && setup < self->batch.setup_count; setup++) {
        Bot bot;
        ok = bot_open(&bot, argument[0], self->rules[setup], (Board){0}, true) &&
             choose_all(self, setup, &bot, actions);
        bot_close(&bot);
    }
    return none_if(ok);
}

static PyMethodDef methods[] = {
    {"step", WITH_ARGUMENTS(method_step), NULL},
    {"step_alone", WITH_ARGUMENTS(method_step_alone),
     "step_alone($self, action, observation, mask)\n--\n\n"
     "For one lane: `step`, `observe` and `action_mask` in one call.\n\n"
     "It gives (reward, terminated, truncated, same_turn)."},
    {"reset", WITH_ARGUMENTS(method_reset), NULL},
    {"set_opponents", WITH_ARGUMENTS(method_set_opponents), NULL},
    {"features", WITH_ARGUMENTS(method_features), NULL},
    {"observe", WITH_ARGUMENTS(method_observe), NULL},
    {"action_mask", WITH_ARGUMENTS(method_action_mask), NULL},
    {"turns", WITH_ARGUMENTS(method_turns), NULL},
    {"rolls", WITH_ARGUMENTS(method_rolls), NULL},
    {"is_over", WITH_ARGUMENTS(method_is_over), NULL},
    {"set", WITH_ARGUMENTS(method_set), NULL},
    {"states", WITH_ARGUMENTS(method_states), NULL},
    {"plies", WITH_ARGUMENTS(method_plies), NULL},
    {"rules_index", WITH_ARGUMENTS(method_rules_index), NULL},
    {"opponent_index", WITH_ARGUMENTS(method_opponent_index), NULL},
    {"save", WITH_ARGUMENTS(method_save), NULL},
    {"afterstates", WITH_ARGUMENTS(method_afterstates), NULL},
    {"positions", WITH_ARGUMENTS(method_positions), NULL},
    {"choose", WITH_ARGUMENTS(method_choose), NULL},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Lanes(size, setup, skip_forced, autoreset, side, opponents, data, is_saved, /)\n--\n\n"
     "The games behind a Batch. `setup` may be a list. `data` is the seed, or what `save` wrote."},
    {Py_tp_new, lanes_tp_new},
    {Py_tp_traverse, lanes_traverse},
    {Py_tp_clear, lanes_clear},
    {Py_tp_dealloc, lanes_dealloc},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec lanes_spec = {"senet._core.Lanes", sizeof(LanesObject), 0,
                          FINAL_TYPE | Py_TPFLAGS_HAVE_GC, slots};
