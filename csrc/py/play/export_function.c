/* Games' logs as columns, with a row for each ply that was played. */
#include "py/game/objects.h"

#include "engine/play/plies.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

typedef struct {
    size_t count;
    uint32_t *ply, *light, *dark, *turn_state;
    uint8_t *roll, *action, *choices;
    uint32_t *lengths; /* for each game */
} PlyColumns;

static bool to_columns(PyObject *tuple, Buffers *buffers, size_t games, PlyColumns *out) {
    UNPACK_TUPLE("the columns", tuple, "ply", "light", "dark", "turn_state", "roll", "action",
                 "choices", "lengths");
    out->ply = buffer_to_write(buffers, argument[0], out->count, sizeof *out->ply);
    out->light = buffer_to_write(buffers, argument[1], out->count, sizeof *out->light);
    out->dark = buffer_to_write(buffers, argument[2], out->count, sizeof *out->dark);
    out->turn_state = buffer_to_write(buffers, argument[3], out->count, sizeof *out->turn_state);
    out->roll = buffer_to_write(buffers, argument[4], out->count, 1);
    out->action = buffer_to_write(buffers, argument[5], out->count, 1);
    out->choices = buffer_to_write(buffers, argument[6], out->count, 1);
    out->lengths = buffer_to_write(buffers, argument[7], games, sizeof *out->lengths);
    return !buffers->failed;
}

/* False unless the logs keep the rules, and have exactly as many plies as the columns. */
static bool fill(const Setup *setup, const Log *logs, size_t games, PlyRow *plies, PlyColumns out) {
    size_t at = 0;
    for (size_t game = 0, count; game < games; game++) {
        if (!plies_of_log(setup, logs[game].entries, logs[game].size, 0, plies, &count))
            return false;
        count -= count && plies[count - 1].action == NO_ACTION;
        if (count > out.count - at) return false;
        out.lengths[game] = (uint32_t)count;
        for (size_t i = 0; i < count; i++, at++) {
            const PlyRow ply = plies[i];
            out.ply[at] = (uint32_t)i;
            out.light[at] = ply.state.light;
            out.dark[at] = ply.state.dark;
            out.turn_state[at] = ply.state.turn_state;
            out.roll[at] = ply.roll;
            out.action[at] = ply.action;
            out.choices[at] = ply.choices;
        }
    }
    return at == out.count;
}

static bool export_all(const Setup *setup, PyObject *tuple, size_t games, const PlyColumns *out) {
    Log *logs = calloc(games + 1, sizeof *logs);
    if (!logs) return (PyErr_NoMemory(), false);
    bool ok = true;
    size_t longest = 0;
    for (size_t i = 0; ok && i < games; i++) {
        logs[i].entries = to_bytes(PyTuple_GetItem(tuple, (Py_ssize_t)i), "a log", &logs[i].size);
        ok = logs[i].entries != NULL;
        if (logs[i].size > longest) longest = logs[i].size;
    }
    PlyRow *plies = ok ? calloc(longest + 1, sizeof *plies) : NULL;
    if (ok && !plies) PyErr_NoMemory();
    ok = plies != NULL;
    if (ok) {
        Interrupt interrupt;
        interrupt_begin(&interrupt, true);
        bool is_sound = fill(setup, logs, games, plies, *out);
        ok = interrupt_end(&interrupt, STATUS_OK) &&
             (is_sound || fail(PyExc_ValueError, "the log of a game is damaged"));
    }
    free(plies);
    free(logs);
    return ok;
}

static PyObject *export_logs(PyObject *module, ARGUMENTS) {
    UNPACK("export_logs", 4, "setup", "logs", "count", "columns");
    State *state = PyModule_GetState(module);
    if (!to_instance(&PyTuple_Type, argument[1], "logs")) return NULL;
    size_t games = (size_t)PyTuple_Size(argument[1]);
    Setup setup;
    RulesObject *rules = unpack_setup(state, argument[0], &setup);
    Buffers buffers = {0};
    PlyColumns out;
    bool ok = rules && to_size(state, argument[2], "count", UINT32_MAX, &out.count) &&
              to_columns(argument[3], &buffers, games, &out) &&
              export_all(&setup, argument[1], games, &out);
    buffers_release(&buffers);
    Py_XDECREF((PyObject *)rules);
    return none_if(ok);
}

PyMethodDef export_functions[] = {
    {"export_logs", WITH_ARGUMENTS(export_logs),
     "export_logs($module, setup, logs, count, columns, /)\n--\n\n"
     "Fill (ply, light, dark, turn_state, roll, action, choices) with the logs' `count` plies, and "
     "a\n"
     "last column with each game's number of them. It cannot be stopped, so give it few."},
    {NULL},
};
