/* Lanes, the C half of a Batch: the methods that change its games. */
#include "lanes_views.h"

#include "engine/play/views.h"
#include "py/game/referee.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

static const uint8_t *to_where(const LanesObject *self, Buffers *buffers, PyObject *where) {
    if (!is_given(where)) return NULL;
    return array_to_read(buffers, &self->forms[FORM_FLAGS], where, "as_where");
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

static bool take_step(LanesObject *self, Step *step) {
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    Status status = batch_step(&self->batch, step, &interrupt.stop);
    if (!lanes_end(self, &interrupt, status)) return false;
    if (step->refused) refuse_action(self, step);
    return !step->refused;
}

static PyObject *final_observations(LanesObject *self, Buffers *buffers, size_t count) {
    if (!count && self->no_observations) return new_ref(self->no_observations);
    float *rows;
    PyObject *array = array_with_rows(buffers, &self->forms[FORM_OBSERVATIONS], count, &rows);
    const Ending *endings = self->batch.endings;
    for (size_t i = 0; array && i < count; i++)
        encode_observation(GENERAL, endings[i].rules, endings[i].position, endings[i].roll,
                           rows + i * OBSERVATION_SIZE);
    if (!count) self->no_observations = new_ref(array);
    return array;
}

static LANES_METHOD(method_step, false) {
    UNPACK("step", 3, "actions", "where", "restart");
    ArrayForm *forms = self->forms;
    Step step = {0};
    step.actions = array_to_read(buffers, &forms[FORM_NUMBERS], argument[0], "as_actions");
    step.where = to_where(self, buffers, argument[1]);
    step.restart = to_where(self, buffers, argument[2]);
    PyObject *reward = array_new(buffers, &forms[FORM_REWARDS], &step.reward);
    PyObject *terminated = array_new(buffers, &forms[FORM_FLAGS], &step.terminated);
    PyObject *truncated = array_new(buffers, &forms[FORM_FLAGS], &step.truncated);
    PyObject *same_turn = array_new(buffers, &forms[FORM_FLAGS], &step.same_turn);
    bool ok = !buffers->failed && take_step(self, &step);
    if (step.refused) lanes_name(self, "name_lane", step.refused);
    PyObject *final = ok ? final_observations(self, buffers, step.ended) : NULL;
    PyObject *result =
        final ? PyTuple_Pack(5, reward, terminated, truncated, same_turn, final) : NULL;
    Py_XDECREF(reward);
    Py_XDECREF(terminated);
    Py_XDECREF(truncated);
    Py_XDECREF(same_turn);
    Py_XDECREF(final);
    return result;
}

static LANES_METHOD(method_step_alone, true) {
    UNPACK("step_alone", 3, "action", "observation", "mask");
    if (self->batch.size != 1) return none_if(fail(PyExc_ValueError, "this is for one lane"));
    int64_t action = PyNumber_AsSsize_t(argument[0], NULL);
    if (action == -1 && PyErr_Occurred()) return NULL;
    float *observation = buffer_to_write(buffers, argument[1], OBSERVATION_SIZE, sizeof(float));
    uint8_t *mask = buffer_to_write(buffers, argument[2], ACTION_COUNT, 1);
    float reward;
    uint8_t terminated, truncated, same_turn;
    Step step = {.actions = &action,
                 .reward = &reward,
                 .terminated = &terminated,
                 .truncated = &truncated,
                 .same_turn = &same_turn};
    if (buffers->failed || !take_step(self, &step)) return NULL;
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

/* batch_reset's `own_keys`, from a tuple with a seed or None for each lane. The caller frees it. */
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

static LANES_METHOD(method_reset, true) {
    UNPACK("reset", 2, "where", "seed", "position");
    const uint8_t *where = to_where(self, buffers, argument[0]);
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

static LANES_METHOD(method_set, true) {
    UNPACK("set", 3, "states", "rolls", "where");
    StateRows rows = {.count = self->batch.size};
    rows.states = buffer_to_read(buffers, argument[0], rows.count * STATE_WORDS, sizeof(TurnState));
    if (is_given(argument[1]))
        rows.rolls = buffer_to_read(buffers, argument[1], rows.count, sizeof *rows.rolls);
    const uint8_t *where = to_where(self, buffers, argument[2]);
    if (buffers->failed) return NULL;
    size_t refused;
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    Status status = batch_set(&self->batch, &rows, where, &refused, &interrupt.stop);
    return lanes_end(self, &interrupt, status) ? PyLong_FromSize_t(refused) : NULL;
}

static LANES_METHOD(method_set_opponents, true) {
    UNPACK("set_opponents", 1, "bots");
    return none_if(lanes_set_opponents(self, argument[0]));
}

#define LIST_VIEW(name, ...) {#name, WITH_ARGUMENTS(lanes_##name), NULL},

static PyMethodDef methods[] = {
    {"step", WITH_ARGUMENTS(method_step),
     "step($self, actions, where, restart)\n--\n\n"
     "The fields of a Step. The lanes in `restart` take no action, and start their next games."},
    {"step_alone", WITH_ARGUMENTS(method_step_alone),
     "step_alone($self, action, observation, mask)\n--\n\n"
     "For one lane: `step`, `observe` and `action_mask` in one call.\n\n"
     "It gives (reward, terminated, truncated, same_turn)."},
    {"reset", WITH_ARGUMENTS(method_reset), NULL},
    {"set_opponents", WITH_ARGUMENTS(method_set_opponents), NULL},
    {"set", WITH_ARGUMENTS(method_set), NULL},
    {"afterstates", WITH_ARGUMENTS(lanes_afterstates), NULL},
    {"positions", WITH_ARGUMENTS(lanes_positions), NULL},
    {"choose", WITH_ARGUMENTS(lanes_choose), NULL},
    LANES_VIEWS(LIST_VIEW) /* with a comma after each */
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Lanes(size, setup, skip_forced, autoreset, side, opponents, threads, data, is_saved, "
     "/)\n--\n\n"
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
