#include "lanes_lifecycle.h"

#include "engine/game/encode.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"

bool lanes_enter(LanesObject *self) {
    if (atomic_exchange(&self->in_use, true))
        return fail(PyExc_RuntimeError, "this Batch is already in use: an opponent or an evaluator "
                                        "may not call it, nor two threads at once");
    return true;
}

void lanes_leave(LanesObject *self) {
    atomic_store_explicit(&self->in_use, false, memory_order_release);
}

void lanes_name(const LanesObject *self, const char *hook, const Lane *lane) {
    PyObject *error = take_error();
    raise_instance(delegate(hook, "Nn", error, (Py_ssize_t)(lane - self->batch.lanes)));
}

void lanes_begin(LanesObject *self, Interrupt *interrupt) {
    bool slow = self->batch.size > FEW_LANES;
    for (size_t i = 0; !slow && i < self->pool.count; i++)
        slow = bound_agent_is_slow(&self->pool.bots[i].bound);
    interrupt_begin(interrupt, slow);
}

bool lanes_end(LanesObject *self, Interrupt *interrupt, Status status) {
    if (interrupt_end(interrupt, status)) return true;
    bool unplayable = self->batch.unplayable;
    self->batch.unplayable = false;
    if (unplayable)
        return fail(PyExc_ValueError,
                    "%d games running ended before the learner had a move to make: "
                    "check the position, the side and max_plies",
                    MAX_DEALS);
    for (Bot *bot = self->pool.bots; bot < self->pool.bots + self->pool.count; bot++) {
        bool sure = bot->culprit_is_sure;
        bot->culprit_is_sure = false;
        if (!bot_is_to_blame(bot, interrupt)) continue;
        const Turn *turn = &self->batch.culprit;
        PyObject *error = take_error();
        raise_instance(delegate(
            "blame_opponent", "NONiN", error, bot->object, position_new(bot->rules, turn->position),
            turn->roll, sure ? PyLong_FromSize_t(self->batch.culprit_lane) : new_ref(Py_None)));
    }
    return false;
}

static void pool_close(Pool *pool) {
    Pool old = *pool;
    *pool = (Pool){0};
    for (size_t i = 0; i < old.count; i++) bot_close(&old.bots[i]);
    free(old.bots);
    free(old.players);
}

/* The pool is to be closed even if this fails. */
static bool pool_open(Pool *pool, PyObject *bots, const LanesObject *self) {
    if (!PyTuple_Check(bots)) return wrong_type("the opponents", "a tuple", bots);
    size_t opponents = (size_t)PyTuple_Size(bots), count = opponents * self->batch.setup_count;
    if (!count) return true;
    pool->bots = calloc(count, sizeof *pool->bots);
    pool->players = calloc(count, sizeof *pool->players);
    if (!pool->bots || !pool->players) return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) {
        pool->players[pool->count++] = &pool->bots[i].player;
        if (!bot_open(&pool->bots[i], PyTuple_GetItem(bots, (Py_ssize_t)(i % opponents)),
                      self->rules[i / opponents], self->batch.setups[i / opponents].start.board,
                      false))
            return false;
    }
    return true;
}

/* Exchanges `pool` with the object's. */
static void adopt(LanesObject *self, Pool *pool) {
    Pool old = self->pool;
    self->pool = *pool;
    self->batch.opponents = pool->players;
    self->batch.opponent_count = pool->count ? pool->count / self->batch.setup_count : 0;
    self->batch.crew = crew_of(&self->threads);
    self->batch.grain = QUICK_GRAIN;
    for (const Bot *bot = pool->bots; bot < pool->bots + pool->count; bot++) {
        if (bot->may_raise) self->batch.crew = NULL;
        else if (agent_grain(&bot->bound.agent) < self->batch.grain)
            self->batch.grain = agent_grain(&bot->bound.agent);
    }
    *pool = old;
}

bool lanes_set_opponents(LanesObject *self, PyObject *bots) {
    Pool pool = {0};
    bool ok = pool_open(&pool, bots, self);
    if (ok) {
        adopt(self, &pool);
        Interrupt interrupt;
        lanes_begin(self, &interrupt);
        ok = lanes_end(self, &interrupt, batch_catch_up(&self->batch, &interrupt.stop));
        if (!ok) adopt(self, &pool);
    }
    pool_close(&pool);
    return ok;
}

static bool restore(Batch *batch, const uint8_t *saved, size_t size) {
    bool ok = size == batch->size * sizeof(SavedLane);
    for (size_t i = 0; ok && i < batch->size; i++) {
        SavedLane lane;
        memcpy(&lane, saved + i * sizeof lane, sizeof lane);
        ok = (lane.place.lane == i || lane.place.lane == 0) &&
             lane_can_restore(batch->setups, batch->setup_count, &lane);
        if (ok) lane_restore(&batch->lanes[i], batch->setups, batch->setup_count, &lane);
        if (!no_signal(i)) return false;
    }
    return ok || fail(PyExc_ValueError, "this pickled Batch is damaged");
}

static bool deal(LanesObject *self, const uint8_t *seed, size_t size) {
    Key key = key_from_seed(seed, size, "batch");
    Interrupt interrupt;
    lanes_begin(self, &interrupt);
    return lanes_end(self, &interrupt,
                     batch_reset(&self->batch, NULL, &key, NULL, &interrupt.stop));
}

/* Takes one setup, or a list of them. */
static bool open_setups(LanesObject *self, PyObject *object) {
    Batch *batch = &self->batch;
    PyObject *setups = PyList_Check(object) ? PyList_AsTuple(object) : PyTuple_Pack(1, object);
    if (!setups) return false;
    size_t count = (size_t)PyTuple_Size(setups);
    bool ok = (count >= 1 && count <= MAX_SETUPS) ||
              fail(PyExc_ValueError, "a Batch has 1 to %d rule sets, not %zu", MAX_SETUPS, count);
    if (ok) {
        self->rules = calloc(count, sizeof *self->rules);
        batch->setups = calloc(count, sizeof *batch->setups);
        ok = self->rules && batch->setups;
        if (!ok) PyErr_NoMemory();
    }
    for (size_t i = 0; ok && i < count; i++) {
        self->rules[i] =
            unpack_setup(self->state, PyTuple_GetItem(setups, (Py_ssize_t)i), &batch->setups[i]);
        ok = self->rules[i] != NULL;
        batch->setup_count += ok;
    }
    Py_DECREF(setups);
    return ok;
}

static bool open_forms(LanesObject *self) {
    static const struct {
        size_t width;
        const char *dtype;
        size_t item_size;
    } FORMS[FORM_COUNT] = {
        [FORM_FLAGS] = {0, "bool", 1},
        [FORM_NUMBERS] = {0, "int64", 8},
        [FORM_REWARDS] = {0, "float32", 4},
        [FORM_STATES] = {STATE_WORDS, "uint32", 4},
        [FORM_FEATURES] = {FEATURE_SIZE, "float32", 4},
        [FORM_OBSERVATIONS] = {OBSERVATION_SIZE, "float32", 4},
        [FORM_MASKS] = {ACTION_COUNT, "bool", 1},
        [FORM_SAVED] = {sizeof(SavedLane), "uint8", 1},
    };
    bool ok = true;
    for (Form form = 0; ok && form < FORM_COUNT; form++)
        ok = form_open(&self->forms[form], self->state, self->batch.size, FORMS[form].width,
                       FORMS[form].dtype, FORMS[form].item_size);
    return ok;
}

PyObject *lanes_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    State *state = state_of(type);
    UNPACK_CALL("Lanes", 9, 9, "size", "setup", "skip_forced", "autoreset", "side", "opponents",
                "threads", "data", "is_saved");
    PyObject *setup = argument[1], *side = argument[4], *bots = argument[5];
    bool skip_forced, autoreset, is_saved;
    int count, threads;
    size_t size;
    const uint8_t *data = to_bytes(argument[7], "data", &size);
    if (!data || !to_int(state, argument[0], "the number of lanes", 1, MAX_LANES, &count) ||
        !to_int(state, argument[6], "threads", 1, MAX_THREADS, &threads) ||
        !to_flag(state, argument[2], "skip_forced", &skip_forced) ||
        !to_flag(state, argument[3], "autoreset", &autoreset) ||
        !to_flag(state, argument[8], "is_saved", &is_saved))
        return NULL;
    LanesObject *self = object_new(type);
    if (!self) return NULL;
    /* The collector can show it to an opponent before it is whole. */
    atomic_init(&self->in_use, true);

    self->state = state;
    self->threads = threads_up_to(threads);
    Batch *batch = &self->batch;
    *batch = (Batch){
        .skip_forced = skip_forced, .autoreset = autoreset, .side = NOBODY, .size = (size_t)count};
    Pool pool = {0};
    bool ok = (!is_given(side) || to_side(state, side, "side", &batch->side)) && open_forms(self) &&
              open_setups(self, setup) && pool_open(&pool, bots, self);
    adopt(self, &pool);
    ok = ok && (batch_allocate(batch) || PyErr_NoMemory()) &&
         (is_saved ? restore(batch, data, size) : deal(self, data, size));
    if (ok) lanes_leave(self);
    else Py_CLEAR(self);
    return (PyObject *)self;
}

int lanes_traverse(LanesObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    for (size_t i = 0; i < self->pool.count; i++) {
        int failed = bot_traverse(&self->pool.bots[i], visit, arg);
        if (failed) return failed;
    }
    return 0;
}

int lanes_clear(LanesObject *self) {
    Pool pool = {0};
    adopt(self, &pool);
    pool_close(&pool);
    return 0;
}

void lanes_dealloc(LanesObject *self) {
    PyObject_GC_UnTrack(self);
    lanes_clear(self);
    batch_free(&self->batch);
    for (Form form = 0; form < FORM_COUNT; form++) form_close(&self->forms[form]);
    Py_XDECREF(self->no_observations);
    for (size_t i = 0; i < self->batch.setup_count; i++) Py_DECREF(self->rules[i]);
    free(self->rules);
    free(self->batch.setups);
    object_free(self);
}
