#include "bots.h"

#include "engine/game/encode.h"
#include "engine/play/plies.h"
#include "py/game/referee.h"
#include "py/support/buffers.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"

/* Games at once: enough to fill a model's batches, and to hide the latency of quick moves. */
enum { MODEL_WINDOW = 1024, QUICK_WINDOW = 192 };

static void accuse(Bot *bot, const Turn *turn) {
    bot->player.culprit = turn;
    bot->culprit_is_sure = true;
}

/* A bot that exits has failed too. Ctrl-C is nobody's fault. */
static bool bot_has_failed(const Interrupt *interrupt) {
    return !interrupt->fired &&
           (PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_SystemExit));
}

static Status choose_in_c(Player *self, const Rules *rules, Turn *const *turns, size_t count,
                          uint8_t *actions, Stop *stop) {
    return agent_choose(&((Bot *)self)->bound.agent, rules, turns, count, actions, stop);
}

static bool ask_model(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    const BoundAgent *bound = &bot->bound;
    PyThreadState *released = PyEval_SaveThread();
    Status status = choose_in_c(&bot->player, &bot->rules->rules, turns, count, actions, stop);
    PyEval_RestoreThread(released);
    if (status == STATUS_OK) return true;
    if (status == STATUS_NO_MEMORY) PyErr_NoMemory();
    const Turn *culprit = model_culprit(&bound->model, bound->agent, turns, count);
    if (culprit) accuse(bot, culprit);
    return false;
}

/* Takes over `answer`, which is NULL if the bot raised. */
static bool take_answer(Bot *bot, const Turn *turn, PyObject *answer, uint8_t *action) {
    Situation situation = {&bot->rules->rules, turn->position, turn->roll, false};
    Move move;
    bool ok = answer && to_legal_move(bot->rules->state, &situation, answer, &move);
    Py_XDECREF(answer);
    if (ok) *action = move.source;
    else accuse(bot, turn);
    bot->answered += ok;
    return ok;
}

static bool take_action(Bot *bot, const Turn *turn, int64_t given, uint8_t *action) {
    if (!is_legal_action(turn->options, given))
        return take_answer(bot, turn, PyLong_FromLongLong(given), action);
    *action = (uint8_t)given;
    bot->answered++;
    return true;
}

static bool ask_each(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    for (size_t i = 0; i < count; i++) {
        if (stop_requested(stop)) return false;
        PyObject *answer = call_bot(bot->object, bot->rules, turns[i]->position, turns[i]->roll);
        if (!take_answer(bot, turns[i], answer, &actions[i])) return false;
    }
    return true;
}

static bool ask_policy(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    if (stop_requested(stop)) return false;
    float *rows;
    uint8_t *flags;
    uint64_t *words; /* for a Policy that samples */
    PyObject *observations = bytearray_new(count * OBSERVATION_SIZE * sizeof *rows, (void **)&rows);
    PyObject *masks = bytearray_new(count * ACTION_COUNT, (void **)&flags);
    PyObject *draws = bytearray_new(count * sizeof *words, (void **)&words);
    for (size_t i = 0; observations && masks && draws && i < count; i++) {
        encode_observation(GENERAL, &bot->rules->rules, turns[i]->position, turns[i]->roll,
                           rows + i * OBSERVATION_SIZE);
        encode_mask(turns[i]->options, flags + i * ACTION_COUNT);
        words[i] = scramble(turns[i]->luck);
    }
    PyObject *array =
        delegate("call_policy", "ONNNi", bot->object, observations, masks, draws, !bot->own_luck);
    if (!array) return false;

    Buffers buffers = {0};
    const int64_t *given = buffer_to_read(&buffers, array, count, sizeof *given);
    bool ok = given != NULL;
    for (size_t i = 0; ok && i < count; i++) ok = take_action(bot, turns[i], given[i], &actions[i]);
    buffers_release(&buffers);
    Py_DECREF(array);
    return ok;
}

/* A RemoteBot fills in the actions in order. If it raises, that is for the first that it left out.
 */
static bool ask_remote_bot(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions,
                           Stop *stop) {
    PlyRow *rows;
    uint8_t *given;
    if (stop_requested(stop)) return false;
    PyObject *plies = bytearray_new(count * sizeof *rows, (void **)&rows);
    PyObject *answers = plies ? bytearray_new(count, (void **)&given) : NULL;
    Buffers buffers = {0};
    bool ok = answers && (given = buffer_to_write(&buffers, answers, count, 1));
    if (ok) {
        for (size_t i = 0; i < count; i++) {
            rows[i] = ply_of_turn(turns[i]);
            /* For a Policy that samples in another process: the top of what ask_policy gives. */
            if (!bot->own_luck) rows[i].game = (uint32_t)(scramble(turns[i]->luck) >> 32);
        }
        memset(given, NO_ACTION, count);
        bool whole = succeeded(
            PyObject_CallMethod(bot->object, "_answer", "OOO", bot->rules, plies, answers));
        for (size_t i = 0; ok && i < count; i++) {
            ok = whole || (i + 1 < count && is_legal_action(turns[i]->options, given[i]));
            if (ok) ok = take_action(bot, turns[i], given[i], &actions[i]);
            else accuse(bot, turns[i]);
        }
    }
    buffers_release(&buffers);
    Py_XDECREF(plies);
    Py_XDECREF(answers);
    return ok;
}

/* A model that fails on a batch is not asked again, so it may stay unknown for which turn. */
static bool ask(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    bot->answered = 0;
    if (bot->ask(bot, turns, count, actions, stop)) return true;
    if (count == 1) accuse(bot, turns[0]);
    return false;
}

/* A forfeit must fall on the right game, so here the turns of a failed batch are asked singly. */
static bool ask_or_forfeit(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions,
                           Stop *stop) {
    bool singly = false;
    for (size_t done = 0; done < count;) {
        size_t size = singly ? 1 : count - done;
        if (ask(bot, turns + done, size, actions + done, stop)) {
            done += size;
            continue;
        }
        done += bot->answered;
        bool sure = bot->player.culprit == turns[done];
        bot->player.culprit = NULL;
        bot->culprit_is_sure = false;
        if (!bot_has_failed((const Interrupt *)stop)) return false;
        if (!sure) {
            PyErr_Clear();
            singly = true;
            continue;
        }
        unsigned long long game = lane_of(turns[done])->stream->place.game;
        if (!succeeded(PyObject_CallFunction(bot->on_fault, "NK", take_error(), game)))
            return false;
        actions[done++] = NO_ACTION;
    }
    return true;
}

static Status choose_in_python(Player *self, const Rules *rules, Turn *const *turns, size_t count,
                               uint8_t *actions, Stop *stop) {
    Bot *bot = (Bot *)self;
    PyGILState_STATE gil = PyGILState_Ensure();
    bool ok = (bot->on_fault ? ask_or_forfeit : ask)(bot, turns, count, actions, stop);
    PyGILState_Release(gil);
    return ok ? STATUS_OK : STATUS_STOPPED;
}

static bool open_agent(Bot *bot, Board start, bool own_luck) {
    const BoundAgent *bound = &bot->bound;
    if (!bound_agent_open(&bot->bound, (AgentObject *)bot->object, bot->rules, start, own_luck))
        return false;
    bot->ask = bound->model.callable ? ask_model : NULL;
    if (!bot->ask) bot->player.choose = choose_in_c;
    bot->may_raise =
        bot->ask || (bound->evaluator && is_a(bot->rules->state, bound->evaluator, TYPE_LOOKUP));
    bot->player.is_random = bound->agent.randomness == RANDOM_ALWAYS && !own_luck;
    if (bound->agent.time_limit || bound->model.is_heuristic) return true;
    if (bound->model.callable) bot->player.window = MODEL_WINDOW;
    else if (bound->agent.depth == 0) bot->player.window = QUICK_WINDOW;
    return true;
}

/* Takes over `type`, which is NULL if looking it up failed. */
static void ask_in_batches_if(Bot *bot, PyObject *type, Ask *way) {
    if (type && PyType_Check(type) && calls_as(bot->object, type)) {
        bot->ask = way;
        bot->player.window = MODEL_WINDOW;
    }
    Py_XDECREF(type);
}

bool bot_open(Bot *bot, PyObject *object, RulesObject *rules, Board start, bool own_luck) {
    *bot = (Bot){{choose_in_python, .window = 1},
                 new_ref(object),
                 rules,
                 .ask = ask_each,
                 .may_raise = true,
                 .own_luck = own_luck};
    if (calls_as(object, (PyObject *)rules->state->types[TYPE_AGENT]))
        return open_agent(bot, start, own_luck);
    if (!PyErr_Occurred()) ask_in_batches_if(bot, lookup("Policy"), ask_policy);
    if (!PyErr_Occurred()) ask_in_batches_if(bot, lookup("RemoteBot"), ask_remote_bot);
    return !PyErr_Occurred();
}

void bot_forgive(Bot *bot, PyObject *on_fault) {
    bot->on_fault = on_fault;
    bot->player.may_forfeit = bot->ask != NULL;
}

void bot_close(Bot *bot) {
    bound_agent_close(&bot->bound);
    Py_CLEAR(bot->object);
}

int bot_traverse(const Bot *bot, visitproc visit, void *arg) {
    Py_VISIT(bot->object);
    Py_VISIT(bot->bound.evaluator);
    return 0;
}

bool bot_is_to_blame(Bot *bot, const Interrupt *interrupt) {
    bool failed = bot->player.culprit != NULL;
    bot->player.culprit = NULL;
    return failed && bot_has_failed(interrupt);
}
