/* Games' logs as columns, with a row for each ply that was played. */
#include "py/game/objects.h"

#include <math.h>

#include "engine/play/plies.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

typedef struct {
    size_t count;
    uint32_t *game, *ply, *light, *dark, *turn_state;
    uint8_t *turn, *bot, *roll, *action, *choices;
    float *score;
} PlyColumns;

typedef struct {
    Setup setup;
    size_t first, count;
    bool is_turned;             /* then b is light in game 0 */
    const uint8_t *half_points; /* a's */
    Log *logs;
} Games;

static bool to_columns(PyObject *tuple, Buffers *buffers, PlyColumns *out) {
    UNPACK_TUPLE("the columns", tuple, "game", "ply", "light", "dark", "turn_state", "turn", "bot",
                 "roll", "action", "choices", "score");
    out->game = buffer_to_write(buffers, argument[0], out->count, sizeof *out->game);
    out->ply = buffer_to_write(buffers, argument[1], out->count, sizeof *out->ply);
    out->light = buffer_to_write(buffers, argument[2], out->count, sizeof *out->light);
    out->dark = buffer_to_write(buffers, argument[3], out->count, sizeof *out->dark);
    out->turn_state = buffer_to_write(buffers, argument[4], out->count, sizeof *out->turn_state);
    out->turn = buffer_to_write(buffers, argument[5], out->count, 1);
    out->bot = buffer_to_write(buffers, argument[6], out->count, 1);
    out->roll = buffer_to_write(buffers, argument[7], out->count, 1);
    out->action = buffer_to_write(buffers, argument[8], out->count, 1);
    out->choices = buffer_to_write(buffers, argument[9], out->count, 1);
    out->score = buffer_to_write(buffers, argument[10], out->count, sizeof *out->score);
    return !buffers->failed;
}

/* Writes one game's rows, from row `at` on. */
static void write_game(const Games *games, size_t index, const PlyRow *plies, size_t count,
                       PlyColumns out, size_t at) {
    for (size_t i = 0; i < count; i++) {
        const PlyRow ply = plies[i];
        out.light[at + i] = ply.state.light;
        out.dark[at + i] = ply.state.dark;
        out.turn_state[at + i] = ply.state.turn_state;
        out.roll[at + i] = ply.roll;
        out.action[at + i] = ply.action;
        out.choices[at + i] = ply.choices;
    }
    uint32_t game = (uint32_t)(games->first + index), light_bot = (game + games->is_turned) % 2;
    float for_a = (float)games->half_points[index] / 2;
    for (size_t i = 0; i < count; i++) out.game[at + i] = game;
    for (uint32_t i = 0; i < count; i++) out.ply[at + i] = i;
    for (size_t i = at; i < at + count; i++) out.turn[i] = out.turn_state[i] & 1;
    for (size_t i = at; i < at + count; i++) out.bot[i] = (uint8_t)(out.turn[i] ^ light_bot);
    for (size_t i = at; i < at + count; i++) out.score[i] = fabsf((float)out.bot[i] - for_a);
}

/* False unless the logs keep the rules, and have exactly as many plies as the columns. */
static bool fill(const Games *games, PlyRow *plies, const PlyColumns *out) {
    size_t at = 0;
    for (size_t index = 0, count; index < games->count; index++, at += count) {
        Log log = games->logs[index];
        if (!plies_of_log(&games->setup, log.entries, log.size, 0, plies, &count)) return false;
        count -= count && plies[count - 1].action == NO_ACTION;
        if (count > out->count - at) return false;
        write_game(games, index, plies, count, *out, at);
    }
    return at == out->count;
}

static bool export_all(Games *games, PyObject *tuple, const PlyColumns *out) {
    Log *logs = games->logs = calloc(games->count + 1, sizeof *logs);
    if (!logs) return (PyErr_NoMemory(), false);
    bool ok = true;
    size_t longest = 0;
    for (size_t i = 0; ok && i < games->count; i++) {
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
        bool is_sound = fill(games, plies, out);
        ok = interrupt_end(&interrupt, STATUS_OK) &&
             (is_sound || fail(PyExc_ValueError, "the log of a game is damaged"));
    }
    free(plies);
    free(logs);
    return ok;
}

static PyObject *export_logs(PyObject *module, ARGUMENTS) {
    UNPACK("export_logs", 7, "setup", "logs", "half_points", "first", "is_turned", "count",
           "columns");
    State *state = PyModule_GetState(module);
    if (!to_instance(&PyTuple_Type, argument[1], "logs")) return NULL;
    Games games = {.count = (size_t)PyTuple_Size(argument[1])};
    RulesObject *rules = unpack_setup(state, argument[0], &games.setup);
    Buffers buffers = {0};
    PlyColumns out;
    bool ok = rules &&
              (games.half_points = buffer_to_read(&buffers, argument[2], games.count, 1)) &&
              to_size(state, argument[3], "first", UINT32_MAX, &games.first) &&
              to_flag(state, argument[4], "is_turned", &games.is_turned) &&
              to_size(state, argument[5], "count", UINT32_MAX, &out.count) &&
              to_columns(argument[6], &buffers, &out) && export_all(&games, argument[1], &out);
    buffers_release(&buffers);
    Py_XDECREF((PyObject *)rules);
    return none_if(ok);
}

PyMethodDef export_functions[] = {
    {"export_logs", WITH_ARGUMENTS(export_logs),
     "export_logs($module, setup, logs, half_points, first, is_turned, count, columns, /)\n--\n\n"
     "Fill the columns of `to_arrays` with the `count` plies of a match's games from `first` "
     "on.\n\n"
     "It cannot be stopped, so give it few."},
    {NULL},
};
