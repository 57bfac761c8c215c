/* The engine's trainer. senet/_networks/trainer.py brings the threads. */
#include "evaluator_type.h"

#include <stdatomic.h>

#include "engine/solve/index.h"
#include "engine/train/first_use.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

typedef struct {
    PyObject_HEAD
    Trainer *trainer;
    size_t weight_count;
    Wave wave;
    atomic_int workers;    /* -1 while one caller has it to itself */
    atomic_bool is_worked; /* whether anyone has begun on the wave, and so will finish it */
    atomic_bool cancelled;
} TrainerObject;

static const char *const WAVE_NAMES[] = {NULL, "rest", "play", "teach", "gradient", "update"};

static PyObject *trainer_type_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Trainer", 8, 8, "rules", "weights", "general", "positions", "rate", "seed",
                "teacher_pieces", "long_rounds");
    const State *state = state_of(type);
    TrainingPlan plan = {.rate = (float)PyFloat_AsDouble(argument[4])};
    if (PyErr_Occurred()) return NULL;
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    size_t seed_size;
    const uint8_t *seed = rules ? to_bytes(argument[5], "seed", &seed_size) : NULL;
    bool general;
    if (!seed || !to_flag(state, argument[2], "general", &general) ||
        !check_network_reads(general ? GENERAL : CLASSIC, rules) ||
        !to_whole(state, argument[3], "positions", 1, UINT64_C(1) << 48, &plan.positions) ||
        !to_int(state, argument[6], "teacher_pieces", 0, MAX_PIECES, &plan.teacher_pieces) ||
        !to_flag(state, argument[7], "long_rounds", &plan.long_rounds))
        return NULL;
    plan.luck = training_luck(seed, seed_size);
    size_t count = general ? GENERAL_WEIGHTS : CLASSIC_WEIGHTS;
    Buffers buffers = {0};
    const int16_t *weights = buffer_to_read(&buffers, argument[1], count, sizeof *weights);
    TrainerObject *self = weights ? object_new(type) : NULL;
    if (self) {
        self->weight_count = count;
        self->wave = WAVE_REST;
        self->is_worked = true;
        self->trainer = trainer_new(&rules->rules, general ? GENERAL : CLASSIC, weights, plan);
    }
    if (self && !self->trainer) {
        Py_CLEAR(self);
        PyErr_NoMemory();
    }
    buffers_release(&buffers);
    return (PyObject *)self;
}

static void dealloc(TrainerObject *self) {
    trainer_free(self->trainer);
    object_free(self);
}

static bool out_of_turn(void) {
    return fail(PyExc_RuntimeError, "the trainer is in use, stopped, or at another wave");
}

/* Takes the trainer for this caller alone, between two waves. `leave` gives it back. */
static bool enter(TrainerObject *self) {
    if (!atomic_compare_exchange_strong(&self->workers, &(int){0}, -1)) return out_of_turn();
    if (self->is_worked && !self->cancelled) return true;
    self->workers = 0;
    return out_of_turn();
}

static PyObject *leave(TrainerObject *self, PyObject *result) {
    self->workers = 0;
    return result;
}

static PyObject *next_wave(TrainerObject *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    self->wave = trainer_next_wave(self->trainer);
    self->is_worked =
        self->wave == WAVE_NONE || self->wave == WAVE_REST || self->wave == WAVE_TEACH;
    unsigned long long done = trainer_done(self->trainer);
    return leave(self, Py_BuildValue("zK", WAVE_NAMES[self->wave], done));
}

/* Ctrl-C, or another thread's call of `cancel`. */
typedef struct {
    Stop stop;
    Interrupt interrupt;
    TrainerObject *owner;
} WorkStop;

static bool work_must_stop(Stop *stop) {
    WorkStop *self = (WorkStop *)stop;
    return self->owner->cancelled || stop_requested(&self->interrupt.stop);
}

static PyObject *work(TrainerObject *self, PyObject *unused) {
    int others = self->workers;
    do {
        if (others < 0) return none_if(out_of_turn());
    } while (!atomic_compare_exchange_weak(&self->workers, &others, others + 1));
    self->is_worked = true;
    WorkStop stop = {{work_must_stop}, .owner = self};
    interrupt_begin(&stop.interrupt, true);
    Status status = trainer_work(self->trainer, &stop.stop);
    if (status != STATUS_OK) self->cancelled = true;
    self->workers--;
    bool was_cancelled = status == STATUS_STOPPED && !stop.interrupt.fired;
    return none_if(interrupt_end(&stop.interrupt, was_cancelled ? STATUS_OK : status));
}

static PyObject *cancel(TrainerObject *self, PyObject *unused) {
    self->cancelled = true;
    return new_ref(Py_None);
}

static PyObject *questions(TrainerObject *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    Examples examples;
    size_t count = trainer_questions(self->trainer, &examples);
    PackedState *states;
    PyObject *bytes = bytearray_new(count * sizeof *states, (void **)&states);
    for (size_t i = 0; bytes && i < count; i++)
        states[i] = state_pack(position_at(examples.boards, examples.turn_states, i));
    return leave(self, bytes);
}

static PyObject *table_stretches(TrainerObject *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    Examples examples;
    size_t count = trainer_questions(self->trainer, &examples);
    uint16_t *keys;
    PyObject *bytes = bytearray_new(count * sizeof *keys, (void **)&keys);
    for (size_t i = 0; bytes && i < count; i++) {
        Board board = examples.boards[i];
        int mine = house_count(board.mine), theirs = house_count(board.theirs);
        unsigned layer = (unsigned)((mine - 1) * MAX_SOLVED_PIECES + theirs);
        bool is_held = mine <= MAX_SOLVED_PIECES && theirs <= MAX_SOLVED_PIECES;
        keys[i] = is_held ? (uint16_t)(layer << 11 | board_index(board) >> 23) : 0;
    }
    return leave(self, bytes);
}

static PyObject *teach(TrainerObject *self, PyObject *array) {
    if (!enter(self)) return NULL;
    Examples examples;
    size_t count = trainer_questions(self->trainer, &examples);
    Buffers buffers = {0};
    const float *values = buffer_to_read(&buffers, array, count, sizeof *values);
    if (values) memcpy(examples.values, values, count * sizeof *values);
    buffers_release(&buffers);
    return leave(self, none_if(values));
}

static PyObject *weights(TrainerObject *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    int16_t *memory;
    PyObject *bytes = bytearray_new(self->weight_count * sizeof *memory, (void **)&memory);
    if (bytes && !trainer_weights(self->trainer, memory)) {
        Py_CLEAR(bytes);
        fail(PyExc_ValueError, "the training has diverged: give a lower learning_rate");
    }
    return leave(self, bytes);
}

static PyObject *get_state(TrainerObject *self, PyObject *unused) {
    if (!enter(self)) return NULL;
    TrainerPart parts[TRAINER_PARTS];
    trainer_parts(self->trainer, parts);
    PyObject *tuple = PyTuple_New(TRAINER_PARTS);
    for (int i = 0; tuple && i < TRAINER_PARTS; i++) {
        PyObject *bytes = PyBytes_FromStringAndSize(parts[i].memory, (Py_ssize_t)parts[i].size);
        if (!bytes || PyTuple_SetItem(tuple, i, bytes) < 0) Py_CLEAR(tuple);
    }
    return leave(self, tuple);
}

static PyObject *restore(TrainerObject *self, PyObject *tuple) {
    UNPACK_TUPLE("a trainer's state", tuple, "rows", "dense", "moments", "soap", "actors", "done");
    if (!enter(self)) return NULL;
    TrainerPart parts[TRAINER_PARTS];
    trainer_parts(self->trainer, parts);
    Buffers buffers = {0};
    const void *saved[TRAINER_PARTS];
    for (int i = 0; i < TRAINER_PARTS; i++)
        saved[i] = buffer_to_read(&buffers, argument[i], parts[i].size, 1);
    bool ok = !buffers.failed && (self->wave == WAVE_REST || out_of_turn());
    for (int i = 0; ok && i < TRAINER_PARTS; i++) memcpy(parts[i].memory, saved[i], parts[i].size);
    if (ok) trainer_resume(self->trainer);
    buffers_release(&buffers);
    return leave(self, none_if(ok));
}

static PyMethodDef methods[] = {
    {"next_wave", NO_ARGUMENTS(next_wave),
     "next_wave($self, /)\n--\n\nThe next wave's name, or None at the end; and the positions "
     "done."},
    {"work", NO_ARGUMENTS(work),
     "work($self, /)\n--\n\nTake the wave's tasks until none is left. Any threads may call at "
     "once."},
    {"cancel", NO_ARGUMENTS(cancel), "cancel($self, /)\n--\n\nStop all work, for good."},
    {"questions", NO_ARGUMENTS(questions),
     "questions($self, /)\n--\n\nIn the wave 'teach', the bytes of the states that need values."},
    {"table_stretches", NO_ARGUMENTS(table_stretches),
     "table_stretches($self, /)\n--\n\nFor each question, as uint16, the stretch of 16 MiB in "
     "which "
     "a table has it.\nBeyond the classic rules that is only roughly so."},
    {"teach", (PyCFunction)teach, METH_O,
     "teach($self, values, /)\n--\n\nAnswer the questions, with an array of float32."},
    {"weights", NO_ARGUMENTS(weights),
     "weights($self, /)\n--\n\nThe network's weights, as a bytearray of int16."},
    {"state", NO_ARGUMENTS(get_state),
     "state($self, /)\n--\n\nIn the wave 'rest', a tuple of bytes with all that has changed."},
    {"restore", (PyCFunction)restore, METH_O,
     "restore($self, state, /)\n--\n\nGo on from such a state."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Trainer(rules, weights, general, positions, rate, seed, teacher_pieces, "
                "long_rounds, /)\n--\n\nTrains a network in waves of work, from int16 weights."},
    {Py_tp_new, trainer_type_new},
    {Py_tp_dealloc, dealloc},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec trainer_spec = {"senet._core.Trainer", sizeof(TrainerObject), 0, FINAL_TYPE, slots};

static PyObject *first_use_plan(PyObject *module, PyObject *object) {
    RulesObject *rules = to_rules(PyModule_GetState(module), object);
    if (!rules) return NULL;
    unsigned long long positions = first_use_positions(&rules->rules);
    Py_DECREF(rules);
    return Py_BuildValue("Kdy", positions, USUAL_LEARNING_RATE, FIRST_USE_SEED);
}

PyMethodDef training_functions[] = {
    {"first_use_plan", first_use_plan, METH_O,
     "first_use_plan($module, rules, /)\n--\n\nThe positions, the rate and the seed with which the "
     "expert learns these rules."},
    {NULL},
};
