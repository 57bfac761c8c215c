/* Positions as arrays. */
#include "objects.h"

#include "engine/game/encode.h"
#include "engine/game/states.h"
#include "engine/play/state_rows.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

typedef struct {
    const PositionObject *position; /* borrowed from a tuple */
    Roll roll;
} Row;

/* A finished game needs no roll, and takes None or 0. */
static bool to_row_roll(const State *state, const PositionObject *position, PyObject *object,
                        Roll *roll) {
    *roll = NO_ROLL;
    bool none = position_is_over(position->position) &&
                (object == Py_None || (is_whole(state, object) && PyObject_Not(object) == 1));
    return none || (!PyErr_Occurred() && to_roll(state, position->rules->rules.dice, object, roll));
}

/* Checks the positions, and reads a roll for each unless `rolls` is NULL. */
static bool read_rows(const State *state, PyObject *positions, PyObject *rolls, Row *rows,
                      size_t count) {
    for (Py_ssize_t i = 0; (size_t)i < count; i++) {
        const PositionObject *position = to_position(state, PyTuple_GetItem(positions, i));
        if (!position || !no_signal((size_t)i)) return false;
        rows[i].position = position;
        if (!rolls) continue;
        PyObject *item = PyTuple_GetItem(rolls, i);
        if (!item || !to_row_roll(state, position, item, &rows[i].roll)) return false;
    }
    return true;
}

static bool write_rows(Encoding kind, const Row *rows, size_t count, void *out) {
    Interrupt interrupt;
    interrupt_begin(&interrupt, count >= ROWS_BETWEEN_STOPS);
    for (size_t i = 0; goes_on(&interrupt, i, count); i++) {
        const Rules *rules = &rows[i].position->rules->rules;
        Position position = rows[i].position->position;
        Roll roll = rows[i].roll;
        if (kind == AS_FEATURES)
            encode_features(GENERAL, rules, position, (float *)out + i * FEATURE_SIZE);
        else if (kind == AS_OBSERVATIONS)
            encode_observation(GENERAL, rules, position, roll, (float *)out + i * OBSERVATION_SIZE);
        else
            encode_mask(roll ? legal_options(rules, position.board, roll) : (Options){0},
                        (uint8_t *)out + i * ACTION_COUNT);
    }
    return interrupt_end(&interrupt, STATUS_OK);
}

static PyObject *encode(PyObject *module, ARGUMENTS) {
    UNPACK("encode", 4, "kind", "positions", "rolls", "out");
    PyObject *positions = argument[1], *rolls = argument[2], *array = argument[3];
    int kind;
    if (!to_int(PyModule_GetState(module), argument[0], "kind", AS_FEATURES, AS_MASKS, &kind) ||
        !to_instance(&PyTuple_Type, positions, "positions") ||
        !to_instance(&PyTuple_Type, rolls, "rolls"))
        return NULL;
    size_t count = (size_t)PyTuple_Size(positions);
    Buffers buffers = {0};
    void *out =
        kind == AS_MASKS
            ? buffer_to_write(&buffers, array, count * ACTION_COUNT, 1)
            : buffer_to_write(&buffers, array,
                              count * (kind == AS_FEATURES ? FEATURE_SIZE : OBSERVATION_SIZE),
                              sizeof(float));
    Row *rows = PyMem_Calloc(count, sizeof *rows);
    if (!rows) PyErr_NoMemory();
    bool ok = !buffers.failed && rows &&
              read_rows(PyModule_GetState(module), positions, kind == AS_FEATURES ? NULL : rolls,
                        rows, count) &&
              write_rows(kind, rows, count, out);
    PyMem_Free(rows);
    buffers_release(&buffers);
    return none_if(ok);
}

static PyObject *heuristic_terms(PyObject *module, ARGUMENTS) {
    UNPACK("heuristic_terms", 2, "positions", "out");
    PyObject *positions = argument[0], *array = argument[1];
    if (!to_instance(&PyTuple_Type, positions, "positions")) return NULL;
    Py_ssize_t count = PyTuple_Size(positions);
    Buffers buffers = {0};
    int32_t *out = buffer_to_write(&buffers, array, (size_t)count * TERM_COUNT, sizeof *out);
    bool ok = !buffers.failed;
    for (int term = 0; ok && term < TERM_COUNT; term++) {
        Weights weights = {0};
        weights.of[term] = 1;
        Heuristic unit;
        heuristic_init(&unit, &weights);
        for (Py_ssize_t i = 0; ok && i < count; i++) {
            const PositionObject *position =
                to_position(PyModule_GetState(module), PyTuple_GetItem(positions, i));
            ok = position && (!position_is_over(position->position) ||
                              fail(PyExc_ValueError, "a finished game has no terms"));
            if (ok)
                out[i * TERM_COUNT + term] =
                    heuristic_lead(&unit, &position->rules->rules, position->position.board);
        }
    }
    buffers_release(&buffers);
    return none_if(ok);
}

static PyObject *pack_state(PyObject *module, PyObject *object) {
    const PositionObject *position = to_position(PyModule_GetState(module), object);
    if (!position) return NULL;
    PackedState packed = state_pack(position->position);
    return Py_BuildValue("III", packed.light, packed.dark, packed.turn_state);
}

static PyObject *unpack_state(PyObject *module, ARGUMENTS) {
    UNPACK("unpack_state", 4, "rules", "light", "dark", "turn_state");
    const State *state = PyModule_GetState(module);
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    size_t parts[3];
    for (int i = 0; i < 3; i++)
        if (!rules || !to_size(state, argument[1 + i], names[1 + i], UINT32_MAX, &parts[i]))
            return NULL;
    Position position;
    if (!state_unpack(&rules->rules,
                      (PackedState){(Houses)parts[0], (Houses)parts[1], (uint32_t)parts[2]},
                      &position))
        return PyErr_Format(PyExc_ValueError, "these numbers are not a position under %R", rules);
    return position_new(rules, position);
}

PyMethodDef array_functions[] = {
    {"pack_state", pack_state, METH_O,
     "pack_state($module, position, /)\n--\n\nThe three numbers of csrc/engine/game/states.h."},
    {"unpack_state", WITH_ARGUMENTS(unpack_state),
     "unpack_state($module, rules, light, dark, turn_state, /)\n--\n\nThe Position of those "
     "numbers."},
    {"encode", WITH_ARGUMENTS(encode),
     "encode($module, kind, positions, rolls, out, /)\n--\n\nFill `out` with features (0), "
     "observations (1) or masks (2)."},
    {"heuristic_terms", WITH_ARGUMENTS(heuristic_terms),
     "heuristic_terms($module, positions, out, /)\n--\n\n"
     "Fill an int32 array with what each of the heuristic's weights multiplies: for fitting them."},
    {NULL},
};
