#include "agent_life.h"

#include <math.h>

#include "convert.h"
#include "delegate.h"
#include "engine/expert.h"
#include "engine/rng.h"
#include "errors.h"
#include "pickling.h"

const char *const LEVEL_NAMES[LEVEL_COUNT] = {"random", "easy", "normal", "hard", "expert"};

static const struct {
    int depth;
    Whim whim;
} LEVELS[LEVEL_COUNT] = {
    [LEVEL_RANDOM] = {0, WHIM_ALWAYS},       [LEVEL_EASY] = {0, WHIM_HALF},
    [LEVEL_NORMAL] = {0, WHIM_NEVER},        [LEVEL_HARD] = {3, WHIM_NEVER},
    [LEVEL_EXPERT] = {NO_DEPTH, WHIM_NEVER},
};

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
    self->borrowed = NULL;
    UNLOCK();
}

static bool use_evaluator(Thinker *thinker, const State *state, PyObject *object,
                          RulesObject *rules) {
    if (is_a(state, object, TYPE_EVALUATOR)) {
        EvaluatorObject *native = (EvaluatorObject *)object;
        if (!native->evaluator) return not_initialised(object);
        if (!native->accepts(native, rules)) return false;
        thinker->agent.evaluator = native->evaluator;
    } else {
        thinker->model = model_of(object, rules);
        thinker->agent.evaluator = &thinker->model.evaluator;
    }
    thinker->evaluator = new_ref(object);
    return true;
}

/* A borrowed reference, loaded when it is first asked for. */
static PyObject *shipped_network(State *state, int set) {
    PyObject **kept = &state->kept[KEPT_NETWORKS + set], *network;
    LOCK(state->module);
    network = *kept;
    UNLOCK();
    if (network) return network;

    PyObject *loaded = delegate("senet._network", "load_shipped", "(s)", RULE_SETS[set].name);
    if (!loaded) return NULL;
    LOCK(state->module);
    if (!*kept) *kept = new_ref(loaded);
    network = *kept;
    UNLOCK();
    Py_DECREF(loaded);
    return network;
}

static bool use_expert(Thinker *thinker, AgentObject *self, RulesObject *rules) {
    int set = expert_set(&rules->rules);
    PyObject *network = shipped_network(self->state, set);
    if (!network) return false;
    bool own = memcmp(&RULE_SETS[set].fields, &rules->rules.fields, sizeof(RuleFields)) == 0;
    LOCK(self);
    self->borrowed = own ? NULL : RULE_SETS[set].name;
    UNLOCK();
    return use_evaluator(thinker, self->state, network, rules);
}

bool thinker_open(Thinker *thinker, AgentObject *self, RulesObject *rules, bool own_luck) {
    const State *state = self->state;
    Settings settings;
    *thinker = (Thinker){0};
    if (!take_settings(self, &settings, own_luck)) return false;
    bool selective = settings.depth == NO_DEPTH && !settings.time_limit;
    if (settings.depth == NO_DEPTH) settings.depth = selective ? SELECTIVE_DEPTH : MAX_DEPTH;
    thinker->agent = (Agent){
        .depth = settings.depth,
        .selective = selective,
        .time_limit = settings.time_limit,
        .salt = own_luck ? scramble(settings.luck + settings.draws * LUCK_STEP) : 0,
    };
    bool ok = true;
    if (settings.evaluator) {
        ok = use_evaluator(thinker, state, settings.evaluator, rules);
    } else if (settings.level == LEVEL_EXPERT) {
        ok = use_expert(thinker, self, rules);
    } else {
        thinker->agent.whim = LEVELS[settings.level].whim;
        thinker->agent.evaluator =
            settings.level == LEVEL_HARD ? &state->hard.evaluator : &state->normal.evaluator;
    }
    settings_free(&settings);
    return ok;
}

void thinker_close(Thinker *thinker) { Py_CLEAR(thinker->evaluator); }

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
        settings->depth = LEVELS[index].depth;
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

static bool to_seconds(const State *state, PyObject *object, double *seconds) {
    bool flag = PyBool_Check(object) || (PyObject *)Py_TYPE(object) == state->kept[KEPT_NUMPY_BOOL];
    if (flag || !PyNumber_Check(object) || is_a(state, object, TYPE_MOVE))
        return wrong_type("time_limit", "a number of seconds", object);
    *seconds = PyFloat_AsDouble(object);
    if (*seconds > 0 && isfinite(*seconds)) return true;
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_OverflowError)) return false;
    PyErr_Clear();
    return fail(PyExc_ValueError, "time_limit must be a finite number of seconds above 0");
}

/* The settings are to be freed even if this fails. */
static bool read_settings(const State *state, PyObject *args, PyObject *kwargs,
                          Settings *settings) {
    static char *names[] = {"level", "seed", "depth", "evaluator", "time_limit", NULL};
    PyObject *level = NULL, *seed = NULL, *depth = NULL, *evaluator = NULL, *time_limit = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O$OOOO:Agent", names, &level, &seed, &depth,
                                     &evaluator, &time_limit) ||
        !read_player(state, level, evaluator, settings))
        return false;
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
    return Py_BuildValue(
        "{szsNsNsNsN}", "level", settings.level == NO_LEVEL ? NULL : LEVEL_NAMES[settings.level],
        "seed", settings.seed, "depth",
        settings.depth == NO_DEPTH ? new_ref(Py_None) : PyLong_FromLong(settings.depth),
        "evaluator", settings.evaluator ? settings.evaluator : new_ref(Py_None), "time_limit",
        settings.time_limit ? PyFloat_FromDouble(settings.time_limit) : new_ref(Py_None));
}

PyObject *agent_getstate(AgentObject *self, PyObject *unused) {
    PyObject *arguments = agent_arguments(self);
    if (!arguments) return NULL;
    return Py_BuildValue("iNKN", PICKLE_VERSION, arguments,
                         (unsigned long long)self->settings.draws,
                         get_attributes((PyObject *)self));
}

PyObject *agent_setstate(AgentObject *self, PyObject *saved) {
    PyObject *version, *arguments, *attributes, *none = PyTuple_New(0);
    unsigned long long draws = 0;
    Settings settings = {0};
    bool ok =
        none && check_saved(saved, "Agent") &&
        PyArg_ParseTuple(saved, "OO!KO", &version, &PyDict_Type, &arguments, &draws, &attributes) &&
        read_settings(self->state, none, arguments, &settings) &&
        set_attributes((PyObject *)self, attributes);
    settings.draws = draws;
    if (ok) adopt(self, &settings);
    settings_free(&settings);
    Py_XDECREF(none);
    return ok ? new_ref(Py_None) : NULL;
}
