#include "agent_lifecycle.h"

#include <math.h>

#include "engine/game/rng.h"
#include "engine/net/expert.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"
#include "py/support/pickling.h"

static const AgentLevel DEFAULT_LEVEL = LEVEL_EXPERT;

static void settings_free(Settings *settings) {
    Py_CLEAR(settings->seed);
    Py_CLEAR(settings->evaluator);
}

/* A copy of the settings, with references of its own. */
static bool take_settings(AgentObject *self, Settings *settings, bool draw) {
    LOCK(self);
    *settings = self->settings;
    Py_XINCREF(settings->seed);
    Py_XINCREF(settings->evaluator);
    self->settings.draws += draw;
    UNLOCK();
    return settings->seed || not_initialised(self);
}

/* Exchanges `settings` with the object's. */
static void adopt(AgentObject *self, Settings *settings) {
    LOCK(self);
    Settings old = self->settings;
    self->settings = *settings;
    *settings = old;
    UNLOCK();
}

static bool use_evaluator(BoundAgent *bound, PyObject *object, bool is_heuristic,
                          RulesObject *rules, Board start) {
    if (!is_heuristic && is_a(rules->state, object, TYPE_EVALUATOR)) {
        EvaluatorObject *native = (EvaluatorObject *)object;
        if (!native->evaluator) return not_initialised(object);
        if (!native->accepts(native, rules, start)) return false;
        bound->agent.evaluator = native->evaluator;
    } else {
        bound->model = model_of(object, rules, is_heuristic);
        bound->agent.evaluator = &bound->model.evaluator;
    }
    bound->evaluator = new_ref(object);
    return true;
}

/* A borrowed reference, loaded when it is first asked for. */
static PyObject *shipped_network(State *state, int set) {
    PyObject *network = kept_so_far(state, KEPT_NETWORKS + set);
    if (network) return network;
    return keep(state, KEPT_NETWORKS + set, delegate("load_shipped", "(s)", rule_set_name(set)));
}

static bool use_expert(BoundAgent *bound, State *state, RulesObject *rules, bool learn) {
    int set = expert_set(&rules->rules);
    PyObject *evaluator =
        set == NO_SET ? delegate(learn ? "learned_evaluator" : "generalist_network", "(O)", rules)
                      : Py_XNewRef(shipped_network(state, set));
    bool ok = evaluator && use_evaluator(bound, evaluator, false, rules, (Board){0});
    if (ok && bound->agent.selective && is_a(state, evaluator, TYPE_LOOKUP)) {
        bound->agent.selective = false; /* no search improves on a table */
        bound->agent.depth = 0;
    }
    Py_XDECREF(evaluator);
    return ok;
}

bool bound_agent_open(BoundAgent *bound, AgentObject *self, RulesObject *rules, Board start,
                      bool own_luck) {
    const State *state = self->state;
    Settings settings;
    *bound = (BoundAgent){0};
    if (!take_settings(self, &settings, own_luck)) return false;
    bound->agent = level_agent(&state->baselines, &rules->rules, settings.level, settings.depth,
                               settings.time_limit);
    if (own_luck) bound->agent.salt = scramble(settings.luck + settings.draws * LUCK_STEP);
    bool ok = true;
    if (settings.evaluator)
        ok = use_evaluator(bound, settings.evaluator, settings.is_heuristic, rules, start);
    else if (settings.level == LEVEL_EXPERT)
        ok = use_expert(bound, self->state, rules, settings.learn);
    bound->model.pad = settings.pad;
    bound->model.bounds = settings.bounds;
    settings_free(&settings);
    return ok;
}

void bound_agent_close(BoundAgent *bound) { Py_CLEAR(bound->evaluator); }

bool calls_as(PyObject *object, PyObject *type) {
    if ((PyObject *)Py_TYPE(object) == type) return true;
    if (!PyObject_TypeCheck(object, (PyTypeObject *)type)) return false;
    PyObject *theirs = PyObject_GetAttrString((PyObject *)Py_TYPE(object), "__call__");
    PyObject *ours = theirs ? PyObject_GetAttrString(type, "__call__") : NULL;
    Py_XDECREF(theirs);
    Py_XDECREF(ours);
    return ours && theirs == ours;
}

PyObject *call_bot(PyObject *bot, RulesObject *rules, Position position, Roll roll) {
    PyObject *given = position_new(rules, position);
    PyObject *answer =
        given ? PyObject_CallFunctionObjArgs(bot, given, kept_number(rules->state, roll), NULL)
              : NULL;
    Py_XDECREF(given);
    return answer;
}

static bool read_player(const State *state, PyObject *level, PyObject *evaluator,
                        Settings *settings) {
    if (is_given(level) && !PyUnicode_Check(level))
        return wrong_type("level", "a str (pass a Table, a Network or a model as evaluator=)",
                          level);
    if (!is_given(evaluator)) {
        int index = is_given(level) ? to_choice(level, "level", LEVEL_NAMES, LEVEL_COUNT)
                                    : (int)DEFAULT_LEVEL;
        if (index < 0) return false;
        settings->level = (AgentLevel)index;
        settings->depth = level_depth(settings->level);
        return true;
    }
    if (is_given(level))
        return fail(PyExc_ValueError, "give an Agent a level or an evaluator, not both");
    bool may_be_model = PyCallable_Check(evaluator) && !is_a(state, evaluator, TYPE_AGENT);
    if (!is_a(state, evaluator, TYPE_EVALUATOR) && !may_be_model)
        return wrong_type("evaluator", "a Network, a Table, or a callable from features to values",
                          evaluator);
    settings->level = NO_LEVEL;
    settings->evaluator = new_ref(evaluator);
    return true;
}

static bool read_heuristic(const State *state, PyObject *heuristic, Settings *settings) {
    if (!PyCallable_Check(heuristic) || is_a(state, heuristic, TYPE_AGENT))
        return wrong_type("heuristic", "a function from a Position to its value", heuristic);
    settings->level = NO_LEVEL;
    settings->evaluator = new_ref(heuristic);
    settings->is_heuristic = true;
    return true;
}

static bool to_seconds(const State *state, PyObject *object, double *seconds) {
    if (is_bool(state, object) || !PyNumber_Check(object) || is_a(state, object, TYPE_MOVE))
        return wrong_type("time_limit", "a number of seconds", object);
    *seconds = PyFloat_AsDouble(object);
    if (*seconds > 0 && isfinite(*seconds)) return true;
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_OverflowError)) return false;
    PyErr_Clear();
    return fail(PyExc_ValueError, "time_limit must be a finite number of seconds above 0");
}

static bool read_pad(const State *state, PyObject *pad, Settings *settings) {
    if (pad && !to_flag(state, pad, "pad", &settings->pad)) return false;
    bool has_model = settings->evaluator && !settings->is_heuristic &&
                     !is_a(state, settings->evaluator, TYPE_EVALUATOR);
    return !settings->pad || has_model ||
           fail(PyExc_ValueError, "pad=True is for an evaluator that is a function of arrays");
}

static bool read_learn(const State *state, PyObject *learn, Settings *settings) {
    settings->learn = true;
    if (learn && !to_flag(state, learn, "learn", &settings->learn)) return false;
    return settings->learn || settings->level == LEVEL_EXPERT ||
           fail(PyExc_ValueError, "learn=False is for the level 'expert': no other Agent learns");
}

static bool to_bound(const State *state, PyObject *pair, Py_ssize_t index, double *bound) {
    PyObject *object = PyTuple_GetItem(pair, index);
    if (is_bool(state, object) || !PyNumber_Check(object))
        return wrong_type("each of the bounds", "a number", object);
    *bound = PyFloat_AsDouble(object);
    if (!PyErr_Occurred()) return true;
    if (!PyErr_ExceptionMatches(PyExc_OverflowError)) return false;
    PyErr_Clear();
    *bound = NAN;
    return true;
}

static bool read_bounds(const State *state, PyObject *object, Settings *settings) {
    Bounds *bounds = &settings->bounds;
    *bounds = (Bounds){0, 1};
    if (!is_given(object)) return true;
    if (!settings->is_heuristic &&
        (!settings->evaluator || is_a(state, settings->evaluator, TYPE_EVALUATOR)))
        return fail(PyExc_ValueError, "bounds is for a heuristic or a model of your own");
    PyObject *pair = to_tuple(object, "bounds", 3);
    bool ok = pair &&
              (PyTuple_Size(pair) == 2 ||
               fail(PyExc_ValueError, "bounds must be a pair: (a lost game, a won one)")) &&
              to_bound(state, pair, 0, &bounds->lost) && to_bound(state, pair, 1, &bounds->won);
    Py_XDECREF(pair);
    return ok &&
           ((bounds->lost < bounds->won && isfinite(bounds->won - bounds->lost)) ||
            fail(PyExc_ValueError, "bounds must be finite, with a lost game below a won one"));
}

/* The settings are to be freed even if this fails. */
static bool read_settings(const State *state, PyObject *args, PyObject *kwargs,
                          Settings *settings) {
    UNPACK_CALL("Agent", 0, 1, "level", "seed", "depth", "evaluator", "time_limit", "heuristic",
                "pad", "learn", "bounds");
    PyObject *seed = argument[1], *depth = argument[2], *time_limit = argument[4];
    PyObject *level = argument[0], *evaluator = argument[3], *heuristic = argument[5];
    if (is_given(heuristic) && (is_given(level) || is_given(evaluator)))
        return fail(PyExc_ValueError,
                    "give an Agent only one of a level, an evaluator and a heuristic");
    if (!(is_given(heuristic) ? read_heuristic(state, heuristic, settings)
                              : read_player(state, level, evaluator, settings)))
        return false;
    if (!read_pad(state, argument[6], settings) || !read_learn(state, argument[7], settings))
        return false;
    if (!read_bounds(state, argument[8], settings)) return false;
    if (is_given(time_limit)) {
        if (!to_seconds(state, time_limit, &settings->time_limit)) return false;
        settings->depth = NO_DEPTH;
    }
    if (is_given(depth) && !to_int(state, depth, "depth", 0, MAX_DEPTH, &settings->depth))
        return false;
    if (!(settings->seed = to_seed(state, seed))) return false;
    Key key = key_from_seed((const uint8_t *)PyBytes_AsString(settings->seed),
                            (size_t)PyBytes_Size(settings->seed), "agent");
    settings->luck = word_from_bytes(key.bytes);
    return true;
}

PyObject *agent_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    AgentObject *self = object_new(type);
    if (self) self->state = state_of(type);
    return (PyObject *)self;
}

int agent_tp_init(AgentObject *self, PyObject *args, PyObject *kwargs) {
    Settings settings = {0};
    bool ok = read_settings(self->state, args, kwargs, &settings);
    if (ok) adopt(self, &settings);
    settings_free(&settings);
    return ok ? 0 : -1;
}

int agent_traverse(AgentObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->settings.evaluator);
    return 0;
}

int agent_clear(AgentObject *self) {
    settings_free(&self->settings);
    return 0;
}

void agent_dealloc(AgentObject *self) {
    PyObject_GC_UnTrack(self);
    agent_clear(self);
    object_free(self);
}

PyObject *agent_arguments(AgentObject *self) {
    Settings settings;
    if (!take_settings(self, &settings, false)) return NULL;
    PyObject *arguments = Py_BuildValue(
        "{szsNsNsNsN}", "level", settings.level == NO_LEVEL ? NULL : LEVEL_NAMES[settings.level],
        "seed", settings.seed, "depth",
        settings.depth == NO_DEPTH ? new_ref(Py_None) : PyLong_FromLong(settings.depth),
        settings.is_heuristic ? "heuristic" : "evaluator",
        settings.evaluator ? settings.evaluator : new_ref(Py_None), "time_limit",
        settings.time_limit ? PyFloat_FromDouble(settings.time_limit) : new_ref(Py_None));
    if (arguments && ((settings.pad && PyDict_SetItemString(arguments, "pad", Py_True) < 0) ||
                      (!settings.learn && PyDict_SetItemString(arguments, "learn", Py_False) < 0)))
        Py_CLEAR(arguments);
    if (arguments && (settings.bounds.lost != 0 || settings.bounds.won != 1)) {
        PyObject *bounds = Py_BuildValue("dd", settings.bounds.lost, settings.bounds.won);
        if (!bounds || PyDict_SetItemString(arguments, "bounds", bounds) < 0) Py_CLEAR(arguments);
        Py_XDECREF(bounds);
    }
    return arguments;
}

PyObject *agent_getstate(AgentObject *self, PyObject *unused) {
    PyObject *arguments = agent_arguments(self);
    if (!arguments) return NULL;
    return Py_BuildValue("iNKN", PICKLE_VERSION, arguments,
                         (unsigned long long)self->settings.draws,
                         get_attributes((PyObject *)self));
}

PyObject *agent_setstate(AgentObject *self, PyObject *saved) {
    if (!check_saved(saved, "Agent")) return NULL;
    UNPACK_TUPLE("a pickled Agent", saved, "version", "arguments", "draws", "attributes");
    PyObject *none = PyTuple_New(0);
    PyObject *arguments =
        to_instance(&PyDict_Type, argument[1], "the arguments") ? PyDict_Copy(argument[1]) : NULL;
    Settings settings = {0};
    bool ok = none && arguments &&
              to_whole(self->state, argument[2], "draws", 0, UINT64_MAX, &settings.draws) &&
              read_settings(self->state, none, arguments, &settings) &&
              set_attributes((PyObject *)self, argument[3]);
    Py_XDECREF(arguments);
    if (ok) adopt(self, &settings);
    settings_free(&settings);
    Py_XDECREF(none);
    return none_if(ok);
}
