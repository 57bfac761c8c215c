#include "py/bots/bots.h"

#include "engine/play/match.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

static PyObject *log_new(const Match *match, size_t index) {
    LogPlace log = match->logs[index];
    const char *bytes = log.size ? (const char *)match->log_bytes.bytes + log.first : "";
    return PyBytes_FromStringAndSize(bytes, (Py_ssize_t)log.size);
}

static PyObject *logs_new(const Match *match) {
    if (!match->logs) return new_ref(Py_None);
    PyObject *logs = PyList_New((Py_ssize_t)match->count);
    for (size_t i = 0; logs && i < match->count; i++) {
        PyObject *log = log_new(match, i);
        if (!log || PyList_SetItem(logs, (Py_ssize_t)i, log) < 0) Py_CLEAR(logs);
    }
    return logs;
}

/* A flag for each game that was capped, whose score it turns into a draw. */
static PyObject *take_capped(Match *match) {
    uint8_t *flags, *scores = match->scores;
    PyObject *capped = bytearray_new(match->count, (void **)&flags);
    for (size_t i = 0, count = capped ? match->count : 0; i < count; i++) {
        flags[i] = scores[i] == SCORE_CAPPED;
        scores[i] = flags[i] ? 1 : scores[i];
    }
    return capped;
}

/* Plays a match that lacks only its scores and logs. */
static PyObject *run(Match *match, Bot bots[2], bool keep_logs, PyObject *poll, PyObject *blame) {
    PyObject *scores = bytearray_new(match->count, (void **)&match->scores);
    if (!scores) return NULL;
    if (keep_logs && !(match->logs = calloc(match->count, sizeof *match->logs))) {
        Py_DECREF(scores);
        return PyErr_NoMemory();
    }
    Interrupt interrupt;
    interrupt_begin(&interrupt, true);
    interrupt.poll = is_given(poll) ? poll : NULL;
    interrupt.progress = &match->finished;
    Status status = match_play(match, &interrupt.stop);
    PyObject *result = interrupt_end(&interrupt, status)
                           ? Py_BuildValue("ONN", scores, logs_new(match), take_capped(match))
                           : NULL;

    for (int i = 0; !result && keep_logs && i < 2; i++) {
        if (!bot_is_to_blame(&bots[i], &interrupt)) continue;
        unsigned long long number = match->first_game + match->failed_game;
        PyObject *error = take_error();
        raise_instance(PyObject_CallFunction(blame, "NiKNN", error, i, number,
                                             log_new(match, match->failed_game),
                                             PyBool_FromLong(bots[i].culprit_is_sure)));
    }
    list_free(&match->log_bytes);
    free(match->logs);
    Py_DECREF(scores);
    return result;
}

static bool forgive(Bot bots[2], PyObject *on_faults) {
    UNPACK_TUPLE("on_faults", on_faults, "a", "b");
    for (int i = 0; i < 2; i++) bot_forgive(&bots[i], argument[i]);
    return true;
}

static PyObject *play_games(PyObject *module, ARGUMENTS) {
    UNPACK("play_games", 10, "setup", "a", "b", "seed", "first", "count", "keep_logs", "poll",
           "blame", "on_faults");
    State *state = PyModule_GetState(module);
    PyObject *setup = argument[0], *a = argument[1], *b = argument[2], *poll = argument[7],
             *blame = argument[8];
    size_t seed_size, count;
    uint64_t first;
    bool keep_logs;
    const uint8_t *seed = to_bytes(argument[3], "seed", &seed_size);
    if (!seed || !to_whole(state, argument[4], "first", 0, INT64_MAX, &first) ||
        !to_size(state, argument[5], "count", UINT32_MAX, &count) ||
        !to_flag(state, argument[6], "keep_logs", &keep_logs))
        return NULL;

    Bot bots[2] = {0};
    Match match = {.key = key_from_seed(seed, seed_size, "match"),
                   .players = {&bots[0].player, &bots[1].player},
                   .first_game = first,
                   .count = count};
    RulesObject *rules = unpack_setup(state, setup, &match.setup);
    bool ok = rules && bot_open(&bots[0], a, rules, match.setup.start.board, false) &&
              bot_open(&bots[1], b, rules, match.setup.start.board, false) &&
              (!is_given(argument[9]) || forgive(bots, argument[9]));
    PyObject *result = ok ? run(&match, bots, keep_logs, poll, blame) : NULL;
    bot_close(&bots[0]);
    bot_close(&bots[1]);
    Py_XDECREF((PyObject *)rules);
    return result;
}

PyMethodDef match_functions[] = {
    {"play_games", WITH_ARGUMENTS(play_games),
     "play_games($module, setup, a, b, seed, first, count, keep_logs, poll, blame, on_faults, "
     "/)\n--\n\n"
     "A range of a match's games: a's half points in each, any logs, and a flag if capped.\n\n"
     "poll(games finished) is called now and then. With logs, a bot's failure is raised as\n"
     "blame(error, 0 for a or 1 for b, game, log, whether it was surely that game).\n"
     "With on_faults, a callable for each bot, it forfeits the game after a call with (error, "
     "game)."},
    {NULL},
};
