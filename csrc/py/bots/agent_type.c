#include "agent_lifecycle.h"

#include "playout_method.h"
#include "py/game/game_lifecycle.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/interrupt.h"
#include "py/support/pickling.h"

static PyObject *choose_move(AgentObject *self, RulesObject *rules, const Situation *situation) {
    BoundAgent bound;
    if (!check_in_play(situation) ||
        !bound_agent_open(&bound, self, rules, situation->position.board, true))
        return NULL;
    Turn turn = turn_of(&rules->rules, situation->position, situation->roll);
    uint8_t action;
    Interrupt interrupt;
    interrupt_begin(&interrupt, bound_agent_is_slow(&bound) && has_choice(turn.options));
    Status status =
        agent_choose(&bound.agent, &rules->rules, &(Turn *){&turn}, 1, &action, &interrupt.stop);
    bool ok = interrupt_end(&interrupt, status);
    bound_agent_close(&bound);
    return ok ? move_new(self->state,
                         move_of(&rules->rules, turn.position.board, turn.options, action))
              : NULL;
}

static PyObject *agent_call(AgentObject *self, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Agent", 2, 2, "position", "roll");
    const PositionObject *position = to_position(self->state, argument[0]);
    if (!position) return NULL;
    Situation situation = {&position->rules->rules, position->position, NO_ROLL,
                           position_is_over(position->position)};
    return to_roll(self->state, position->rules->rules.dice, argument[1], &situation.roll)
               ? choose_move(self, position->rules, &situation)
               : NULL;
}

/* As choose_move, by a subclass's own __call__. */
static PyObject *call_for_move(AgentObject *self, RulesObject *rules, const Situation *situation) {
    if (PyErr_Occurred() || !check_in_play(situation)) return NULL;
    PyObject *answer = call_bot((PyObject *)self, rules, situation->position, situation->roll);
    Move move;
    bool ok = answer && to_legal_move(self->state, situation, answer, &move);
    Py_XDECREF(answer);
    return ok ? move_new(self->state, move) : NULL;
}

/* The hook is kept, as looking it up takes as long as choosing for a small Batch. */
static PyObject *choose_for_batch(AgentObject *self, PyObject *batch) {
    PyObject *hook = kept_so_far(self->state, KEPT_CHOOSE_HOOK);
    if (!hook) hook = keep(self->state, KEPT_CHOOSE_HOOK, lookup("choose_for_batch"));
    return hook ? PyObject_CallFunctionObjArgs(hook, self, batch, NULL) : NULL;
}

static PyObject *method_choose(AgentObject *self, ARGUMENTS) {
    UNPACK("choose", 1, "game");
    if (!is_a(self->state, argument[0], TYPE_GAME)) return choose_for_batch(self, argument[0]);

    GameObject *game = (GameObject *)argument[0];
    RulesObject *rules;
    Situation situation;
    LOCK(game);
    rules = new_ref(game->rules);
    situation = game_situation(&game->game);
    UNLOCK();
    if (!rules) {
        raise_not_initialised(argument[0]);
        return NULL;
    }
    bool is_plain = calls_as((PyObject *)self, (PyObject *)self->state->types[TYPE_AGENT]);
    PyObject *move = (is_plain ? choose_move : call_for_move)(self, rules, &situation);
    Py_DECREF(rules);
    return move;
}

/* [(move, value)], best first; of equal moves, the rear one first. */
static PyObject *ranking_new(const State *state, const Rules *rules, const Choice *choice) {
    Move moves[MAX_PIECES];
    int count = legal_moves(rules, choice->position.board, choice->options, moves);
    PyObject *ranking = PyList_New(count);
    for (int i = 0; ranking && i < count; i++) {
        int place = 0;
        for (int j = 0; j < count; j++)
            place += j < i ? choice->values[j] >= choice->values[i]
                           : choice->values[j] > choice->values[i];
        PyObject *pair = Py_BuildValue("Nd", move_new(state, moves[i]), (double)choice->values[i]);
        if (!pair || PyList_SetItem(ranking, place, pair) < 0) Py_CLEAR(ranking);
    }
    return ranking;
}

/* Values the moves for a roll, or with NO_ROLL the position itself. A finished game has no moves,
 * and is worth its result. */
static bool consider(AgentObject *self, const PositionObject *position, Roll roll, Choice *choice) {
    BoundAgent bound;
    if (!bound_agent_open(&bound, self, position->rules, position->position.board, false))
        return false;
    const Rules *rules = &position->rules->rules;
    *choice =
        (Choice){.position = position->position,
                 .values = {position_score(rules, position->position, position->position.turn)}};
    bool ok = true;
    if (!position_is_over(position->position)) {
        if (roll) choice->options = legal_options(rules, choice->position.board, roll);
        Interrupt interrupt;
        interrupt_begin(&interrupt, bound_agent_is_slow(&bound));
        Status status = roll ? agent_rank(&bound.agent, rules, choice, &interrupt.stop)
                             : agent_evaluate(&bound.agent, rules, choice->position, choice->values,
                                              &interrupt.stop);
        ok = interrupt_end(&interrupt, status);
    }
    bound_agent_close(&bound);
    return ok;
}

static PyObject *method_rank(AgentObject *self, ARGUMENTS) {
    UNPACK("rank", 2, "position", "roll");
    const PositionObject *position = to_position(self->state, argument[0]);
    Roll roll;
    Choice choice;
    if (!position || !to_roll(self->state, position->rules->rules.dice, argument[1], &roll) ||
        !consider(self, position, roll, &choice))
        return NULL;
    return position_is_over(position->position)
               ? PyList_New(0)
               : ranking_new(self->state, &position->rules->rules, &choice);
}

static PyObject *method_evaluate(AgentObject *self, ARGUMENTS) {
    UNPACK("evaluate", 1, "position");
    const PositionObject *position = to_position(self->state, argument[0]);
    Choice choice;
    return position && consider(self, position, NO_ROLL, &choice)
               ? PyFloat_FromDouble(choice.values[0])
               : NULL;
}

static PyObject *method_prepare(AgentObject *self, PyObject *object) {
    const PositionObject *start = to_position(self->state, object);
    BoundAgent bound;
    if (!start || !bound_agent_open(&bound, self, start->rules, start->position.board, false))
        return NULL;
    bound_agent_close(&bound);
    return new_ref(Py_None);
}

static PyObject *get_argument(AgentObject *self, void *name) {
    PyObject *arguments = agent_arguments(self);
    PyObject *value = arguments ? new_ref_or_none(PyDict_GetItemString(arguments, name)) : NULL;
    Py_XDECREF(arguments);
    return value;
}

static PyObject *agent_repr(AgentObject *self) {
    if (!self->settings.seed) return PyUnicode_FromString("<Agent: not initialised>");
    return delegate("describe_agent", "(O)", self);
}

static PyObject *get_pad(AgentObject *self, void *unused) {
    return PyBool_FromLong(self->settings.pad);
}

static PyObject *get_learn(AgentObject *self, void *unused) {
    return PyBool_FromLong(self->settings.learn);
}

DELEGATE(method_values, "agent_values")
DELEGATE(method_action_values, "agent_action_values")

#define ARGUMENT(name, doc) {name, (getter)get_argument, NULL, doc, name}

static PyGetSetDef getset[] = {
    ARGUMENT("level", "The level's name, or None with an evaluator."),
    ARGUMENT("seed", "The seed of its random choices, as bytes."),
    ARGUMENT(
        "depth",
        "The throws that it looks ahead; None if its time limit decides, or if the expert does."),
    ARGUMENT("evaluator", "The evaluator, or None with a level."),
    ARGUMENT("heuristic", "The heuristic, or None."),
    ARGUMENT("bounds", "Its function's values for a lost game and a won one; None for 0 and 1."),
    ARGUMENT("time_limit", "The seconds that a choice may take, or None."),
    {"pad", (getter)get_pad, NULL, "Whether its evaluator gets only powers of two of rows.", NULL},
    {"learn", (getter)get_learn, NULL, "False for an expert that never waits to learn.", NULL},
    {NULL},
};

static PyMethodDef methods[] = {
    {"choose", WITH_ARGUMENTS(method_choose),
     "choose($self, game)\n--\n\n"
     "The Move for a Game's roll in hand; for a Batch, an array with every game's action."},
    {"rank", WITH_ARGUMENTS(method_rank),
     "rank($self, position, roll)\n--\n\nEach legal Move with its value for the mover, best "
     "first."},
    {"evaluate", WITH_ARGUMENTS(method_evaluate),
     "evaluate($self, position)\n--\n\nThe position's value, 0 to 1, for the side about to throw."},
    {"playout", WITH_ARGUMENTS(agent_playout),
     "playout($self, position, games=1)\n--\n\n"
     "The mean score of the side to throw, 0 to 1, in games with this Agent on both sides.\n\n"
     "The throws come from its seed, and are new at each call. It runs in the calling thread."},
    {"values", DELEGATED_METHOD(method_values),
     "values($self, states, rules, *, threads=None, progress=None)\n--\n\n"
     "`evaluate` for an array of `senet.states`: float32, in their leading shape."},
    {"action_values", DELEGATED_METHOD(method_action_values),
     "action_values($self, states, rolls, rules, *, threads=None, progress=None)\n--\n\n"
     "`rank` for an array of `senet.states`: shape (..., 31), with NaN for an illegal action."},
    {"_prepare", (PyCFunction)method_prepare, METH_O,
     "_prepare($self, start, /)\n--\n\nTake up a game from this position, or refuse it, with no "
     "search.\nThe expert learns the rules if it must."},
    {"__getstate__", NO_ARGUMENTS(agent_getstate), NULL},
    {"__setstate__", (PyCFunction)agent_setstate, METH_O, NULL},
    {"__reduce__", NO_ARGUMENTS(reduce_to_state), NULL},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Agent(level=None, *, seed=None, depth=None, evaluator=None, time_limit=None, "
     "heuristic=None, pad=False, learn=True, bounds=None)\n--\n\n"
     "A bot that searches in C: agent(position, roll) gives its Move. Threads may share one.\n\n"
     "level: one of LEVELS; by default the strongest.\n"
     "seed: decides the random choices of 'random' and 'easy'. In a match, the match's seed does.\n"
     "depth: the throws to look at after the move in hand, 0 to 16.\n"
     "evaluator: in place of a level, a Network, a Table, or a callable from a float32 array of\n"
     "    `features` rows to their values. The depth is then 0 by default.\n"
     "heuristic: in place of either, a function from a Position to its value, 0 to 1, for the "
     "side\n"
     "    to throw. The depth is then 0 by default.\n"
     "bounds: what the heuristic or the model gives for a lost game and for a won one, if not\n"
     "    (0, 1). The Agent's own values still run from 0 to 1.\n"
     "time_limit: seconds for each choice. It deepens until they are spent or `depth` is reached.\n"
     "pad: repeat rows so that a callable evaluator always gets a power of two: for compiled "
     "models.\n"
     "learn: under house rules the expert first learns them, once, in up to half a minute.\n"
     "    With False it never waits, and plays with `Network.shipped(rules)`, which is weaker."},
    {Py_tp_new, agent_tp_new},
    {Py_tp_init, agent_tp_init},
    {Py_tp_traverse, agent_traverse},
    {Py_tp_clear, agent_clear},
    {Py_tp_dealloc, agent_dealloc},
    {Py_tp_call, agent_call},
    {Py_tp_repr, agent_repr},
    {Py_tp_getset, getset},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec agent_spec = {"senet.Agent", sizeof(AgentObject), 0, BASE_TYPE | Py_TPFLAGS_HAVE_GC,
                          slots};
