#include "bots.h"

#include "engine/game/encode.h"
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

/* One way to ask a bot, with the GIL held. If it fails, an exception is set. */
typedef bool Ask(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop);

static bool bot_has_failed(const Stop *stop) {
    return !((const Interrupt *)stop)->fired && PyErr_ExceptionMatches(PyExc_Exception);
}

/* A model that fails on a batch does not say on which turn, so this asks again, half by half. The
 * first exception stays, unless the search for the turn is interrupted. */
static void find_culprit(Bot *bot, Ask *ask, Turn *const *turns, size_t count, uint8_t *actions,
                         Stop *stop) {
    if (bot->player.culprit || !bot_has_failed(stop)) return;
    PyObject *error = take_error();
    bool failed = true;
    while (failed && count > 1) {
        size_t half = count / 2;
        if (ask(bot, turns, half, actions, stop)) {
            turns += half;
            half = count - half;
            failed = !ask(bot, turns, half, actions, stop);
        }
        count = half;
        if (failed && !bot_has_failed(stop)) {
            Py_DECREF(error);
            return;
        }
        PyErr_Clear();
    }
    if (failed) accuse(bot, turns[0]);
    raise_instance(error);
}

static bool ask_agent(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    Status status =
        agent_choose(&bot->thinker.agent, &bot->rules->rules, turns, count, actions, stop);
    if (status == STATUS_NO_MEMORY) PyErr_NoMemory();
    return status == STATUS_OK;
}

static Status choose_as_agent(Player *self, const Rules *rules, Turn *const *turns, size_t count,
                              uint8_t *actions, Stop *stop) {
    Bot *bot = (Bot *)self;
    Status status = agent_choose(&bot->thinker.agent, rules, turns, count, actions, stop);
    if (status != STATUS_STOPPED) return status;
    PyGILState_STATE gil = PyGILState_Ensure();
    find_culprit(bot, ask_agent, turns, count, actions, stop);
    PyGILState_Release(gil);
    return status;
}

/* Takes over `answer`, which is NULL if the bot raised. */
static bool take_answer(Bot *bot, const Turn *turn, PyObject *answer, uint8_t *action) {
    Situation situation = {&bot->rules->rules, turn->position, turn->roll, false};
    Move move;
    bool ok = answer && to_legal_move(bot->rules->state, &situation, answer, &move);
    Py_XDECREF(answer);
    if (ok) *action = move.source;
    else accuse(bot, turn);
    return ok;
}

static bool ask_each(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    for (size_t i = 0; i < count; i++) {
        if (stop_requested(stop)) return false;
        PyObject *answer = PyObject_CallFunction(
            bot->object, "Ni", position_new(bot->rules, turns[i]->position), turns[i]->roll);
        if (!take_answer(bot, turns[i], answer, &actions[i])) return false;
    }
    return true;
}

static bool ask_policy(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop) {
    if (stop_requested(stop)) return false;
    float *rows;
    uint8_t *flags;
    PyObject *observations = bytearray_new(count * OBSERVATION_SIZE * sizeof *rows, (void **)&rows);
    PyObject *masks = bytearray_new(count * ACTION_COUNT, (void **)&flags);
    for (size_t i = 0; observations && masks && i < count; i++) {
        encode_observation(&bot->rules->rules, turns[i]->position.board, turns[i]->roll,
                           rows + i * OBSERVATION_SIZE);
        encode_mask(turns[i]->options, flags + i * ACTION_COUNT);
    }
    PyObject *array = delegate("call_policy", "ONN", bot->object, observations, masks);
    if (!array) return false;

    Buffers buffers = {0};
    const int64_t *given = buffer_to_read(&buffers, array, count, sizeof *given);
    bool ok = given != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        int64_t action = given[i];
        if (is_legal_action(turns[i]->options, action)) actions[i] = (uint8_t)action;
        else ok = take_answer(bot, turns[i], PyLong_FromLongLong(action), &actions[i]);
    }
    buffers_release(&buffers);
    Py_DECREF(array);
    return ok;
}

static Status choose_in_python(Player *self, const Rules *rules, Turn *const *turns, size_t count,
                               uint8_t *actions, Stop *stop) {
    Bot *bot = (Bot *)self;
    Ask *ask = self->window > 1 ? ask_policy : ask_each;
    PyGILState_STATE gil = PyGILState_Ensure();
    bool ok = ask(bot, turns, count, actions, stop);
    if (!ok) find_culprit(bot, ask, turns, count, actions, stop);
    PyGILState_Release(gil);
    return ok ? STATUS_OK : STATUS_STOPPED;
}

/* Whether calling the object is calling `type`'s own __call__: a subclass may have put in its own.
 */
static bool calls_as(PyObject *object, PyObject *type) {
    if ((PyObject *)Py_TYPE(object) == type) return true;
    if (!PyObject_TypeCheck(object, (PyTypeObject *)type)) return false;
    PyObject *theirs = PyObject_GetAttrString((PyObject *)Py_TYPE(object), "__call__");
    PyObject *ours = theirs ? PyObject_GetAttrString(type, "__call__") : NULL;
    Py_XDECREF(theirs);
    Py_XDECREF(ours);
    return ours && theirs == ours;
}

bool bot_open(Bot *bot, PyObject *object, RulesObject *rules, bool own_luck) {
    *bot =
        (Bot){.player = {choose_in_python, .window = 1}, .object = new_ref(object), .rules = rules};
    PyObject *agent_type = (PyObject *)rules->state->types[TYPE_AGENT];
    if (own_luck ? is_a(rules->state, object, TYPE_AGENT) : calls_as(object, agent_type)) {
        if (!thinker_open(&bot->thinker, (AgentObject *)object, rules, own_luck)) return false;
        bot->player.choose = choose_as_agent;
        bot->player.is_random = bot->thinker.agent.whim == WHIM_ALWAYS && !own_luck;
        if (bot->thinker.agent.time_limit) return true;
        if (bot->thinker.model.callable) bot->player.window = MODEL_WINDOW;
        else if (bot->thinker.agent.depth == 0) bot->player.window = QUICK_WINDOW;
        return true;
    }
    PyObject *policy_type = PyErr_Occurred() ? NULL : lookup("Policy");
    if (policy_type && PyType_Check(policy_type) && calls_as(object, policy_type))
        bot->player.window = MODEL_WINDOW;
    Py_XDECREF(policy_type);
    return !PyErr_Occurred();
}

void bot_close(Bot *bot) {
    thinker_close(&bot->thinker);
    Py_CLEAR(bot->object);
}

int bot_traverse(const Bot *bot, visitproc visit, void *arg) {
    Py_VISIT(bot->object);
    Py_VISIT(bot->thinker.evaluator);
    return 0;
}

bool bot_is_to_blame(Bot *bot, const Interrupt *interrupt) {
    bool failed = bot->player.culprit != NULL;
    bot->player.culprit = NULL;
    return failed && !interrupt->fired && PyErr_ExceptionMatches(PyExc_Exception);
}
