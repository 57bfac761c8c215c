/* Plies as arrays of PlyRow: from logs, to a judge, and to a bot. Each row is copied before it is
 * checked, as another thread could change the array. */
#include "py/bots/bots.h"

#include "engine/play/plies.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

static bool append_plies(const Setup *setup, PyObject *object, uint32_t game, List *rows) {
    size_t size, count;
    const uint8_t *log = to_bytes(object, "a log", &size);
    if (!log) return false;
    PlyRow *plies = calloc(size + 1, sizeof *plies);
    bool ok = (plies || PyErr_NoMemory()) &&
              (plies_of_log(setup, log, size, game, plies, &count) ||
               fail(PyExc_ValueError, "the log of game %u is damaged", game)) &&
              (list_append(rows, plies, count * sizeof *plies) || PyErr_NoMemory());
    free(plies);
    return ok;
}

static PyObject *replay_logs(PyObject *module, ARGUMENTS) {
    UNPACK("replay_logs", 2, "setup", "logs");
    if (!to_instance(&PyTuple_Type, argument[1], "logs")) return NULL;
    Setup setup;
    RulesObject *rules = unpack_setup(PyModule_GetState(module), argument[0], &setup);
    List rows = {0};
    bool ok = rules != NULL;
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(argument[1]); i++)
        ok = append_plies(&setup, PyTuple_GetItem(argument[1], i), (uint32_t)i, &rows);
    PyObject *bytes =
        ok ? PyByteArray_FromStringAndSize((const char *)rows.bytes, (Py_ssize_t)rows.size) : NULL;
    list_free(&rows);
    Py_XDECREF((PyObject *)rules);
    return bytes;
}

/* What `judge` and `answer` share: a pass over rows, a part at a time. */
typedef struct {
    Buffers buffers;
    RulesObject *rules; /* borrowed */
    PlyRow *rows;
    size_t count, done;
    Interrupt interrupt;
    bool met_bad_row;
} PlyReader;

/* Reads (rules, count, rows). The buffers are to be released even if this fails. */
static bool reader_open(PlyReader *reader, const State *state, PyObject *tuple) {
    UNPACK_TUPLE("the plies", tuple, "rules", "count", "rows");
    return (reader->rules = to_instance(state->types[TYPE_RULES], argument[0], "rules")) &&
           to_size(state, argument[1], "count", UINT32_MAX, &reader->count) &&
           (reader->rows = buffer_to_write(&reader->buffers, argument[2],
                                           reader->count * sizeof(PlyRow) / 4, 4));
}

static void reader_begin(PlyReader *reader, PyObject *poll, bool release) {
    interrupt_begin(&reader->interrupt, release);
    reader->interrupt.poll = is_given(poll) ? poll : NULL;
    reader->interrupt.progress = &reader->done;
}

/* Copies out the next rows, at most `most`, and returns their number: 0 once it is to end. */
static size_t reader_next(PlyReader *reader, size_t most, PlyRow *plies, Turn *turns) {
    size_t size = reader->count - reader->done < most ? reader->count - reader->done : most;
    if (!size || stop_requested(&reader->interrupt.stop)) return 0;
    memcpy(plies, reader->rows + reader->done, size * sizeof *plies);
    for (size_t i = 0; i < size; i++)
        reader->met_bad_row |= !turn_of_ply(&reader->rules->rules, &plies[i], &turns[i]);
    return reader->met_bad_row ? 0 : size;
}

static bool reader_end(PlyReader *reader, Status status) {
    return interrupt_end(&reader->interrupt, status) &&
           (!reader->met_bad_row ||
            fail(PyExc_ValueError, "a row is no position with a roll in hand"));
}

static bool judge_all(PlyReader *reader, const Agent *agent, bool with_luck, PyObject *poll) {
    PlyRow plies[JUDGED_AT_ONCE];
    Turn turns[JUDGED_AT_ONCE];
    size_t most = agent->depth ? 4 : JUDGED_AT_ONCE; /* so that a slow judge shows its progress */
    Status status = STATUS_OK;
    reader_begin(reader, poll, true);
    for (size_t size; status == STATUS_OK && (size = reader_next(reader, most, plies, turns));) {
        status = judge_plies(agent, &reader->rules->rules, turns, plies, size, with_luck,
                             &reader->interrupt.stop);
        memcpy(reader->rows + reader->done, plies, size * sizeof *plies);
        reader->done += size;
    }
    return reader_end(reader, status);
}

static PyObject *function_judge(PyObject *module, ARGUMENTS) {
    UNPACK("judge", 4, "agent", "plies", "with_luck", "poll");
    const State *state = PyModule_GetState(module);
    AgentObject *agent = to_instance(state->types[TYPE_AGENT], argument[0], "agent");
    PlyReader reader = {0};
    BoundAgent bound = {0};
    bool with_luck;
    bool ok = agent && to_flag(state, argument[2], "with_luck", &with_luck) &&
              reader_open(&reader, state, argument[1]) &&
              bound_agent_open(&bound, agent, reader.rules, (Board){0}, false) &&
              judge_all(&reader, &bound.agent, with_luck, argument[3]);
    bound_agent_close(&bound);
    buffers_release(&reader.buffers);
    return none_if(ok);
}

enum { ASKED_AT_ONCE = 1024 };

typedef struct {
    PlyRow plies[ASKED_AT_ONCE];
    Turn turns[ASKED_AT_ONCE], *listed[ASKED_AT_ONCE];
    uint8_t actions[ASKED_AT_ONCE];
} Questions;

static bool ask_all(PlyReader *reader, Bot *bot, uint64_t luck, bool singly, PyObject *poll,
                    volatile uint8_t *out) {
    Questions *each = malloc(sizeof *each);
    if (!each) return PyErr_NoMemory();
    size_t most = singly || bot->bound.agent.time_limit ? 1 : ASKED_AT_ONCE;
    Status status = STATUS_OK;
    reader_begin(reader, poll, !bot->ask);
    for (size_t size;
         status == STATUS_OK && (size = reader_next(reader, most, each->plies, each->turns));) {
        for (size_t i = 0; i < size; i++) {
            each->turns[i].luck = luck + (reader->done + i) * LUCK_STEP;
            each->listed[i] = &each->turns[i];
        }
        status = player_choose(&bot->player, &reader->rules->rules, each->listed, size,
                               each->actions, &reader->interrupt.stop);
        if (status != STATUS_OK) size = bot->answered;
        for (size_t i = 0; i < size; i++) out[reader->done++] = each->actions[i];
    }
    free(each);
    return reader_end(reader, status);
}

static PyObject *function_answer(PyObject *module, ARGUMENTS) {
    UNPACK("answer", 6, "bot", "plies", "actions", "first", "singly", "poll");
    const State *state = PyModule_GetState(module);
    PlyReader reader = {0};
    Bot bot = {0};
    uint8_t *out;
    uint64_t first;
    bool singly;
    bool ok = to_whole(state, argument[3], "first", 0, UINT64_MAX, &first) &&
              to_flag(state, argument[4], "singly", &singly) &&
              reader_open(&reader, state, argument[1]) &&
              (out = buffer_to_write(&reader.buffers, argument[2], reader.count, 1)) &&
              bot_open(&bot, argument[0], reader.rules, (Board){0}, singly) &&
              ask_all(&reader, &bot, first * LUCK_STEP, singly, argument[5], out);
    bot_close(&bot);
    buffers_release(&reader.buffers);
    return none_if(ok);
}

PyMethodDef ply_functions[] = {
    {"replay_logs", WITH_ARGUMENTS(replay_logs),
     "replay_logs($module, setup, logs, /)\n--\n\nThe rows of these games' plies."},
    {"judge", WITH_ARGUMENTS(function_judge),
     "judge($module, agent, plies, with_luck, poll, /)\n--\n\n"
     "Fill in the values of `plies`: (rules, count, rows). poll(rows done) is called now and "
     "then."},
    {"answer", WITH_ARGUMENTS(function_answer),
     "answer($module, bot, plies, actions, first, singly, poll, /)\n--\n\n"
     "Write the bot's action for each ply, in order, until it fails.\n\n"
     "An Agent's random choices come from the rows' numbers, counted from `first`. `singly`, each\n"
     "action is written before the next is asked for, and its own seed counts too."},
    {NULL},
};
