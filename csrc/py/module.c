#include "py/bots/agent_lifecycle.h"

#include "engine/base/cpu.h"
#include "engine/game/encode.h"
#include "engine/net/generalist.h"
#include "engine/play/batch.h"
#include "engine/play/match.h"
#include "engine/solve/index.h"
#include "engine/text/record_reader.h"
#include "engine/train/first_use.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"
#include "py/support/threads.h"

extern PyType_Spec rules_spec, position_spec, move_spec, sticks_spec, game_spec, evaluator_spec,
    agent_spec, lanes_spec, solver_spec, lookup_spec, net_spec, trainer_spec;

/* The module's functions, by the file that has them. */
extern PyMethodDef rules_functions[], position_functions[], move_functions[], check_functions[],
    text_functions[], record_functions[], review_functions[], array_functions[], match_functions[],
    ply_functions[], image_functions[], net_functions[], training_functions[], state_functions[],
    mask_functions[], export_functions[], picture_functions[], rollout_functions[],
    reason_functions[], response_functions[];

/* A base comes before the types that derive from it. */
static const struct {
    PyType_Spec *spec;
    bool is_evaluator;
} TYPES[TYPE_COUNT] = {
    [TYPE_RULES] = {&rules_spec},   [TYPE_POSITION] = {&position_spec},
    [TYPE_MOVE] = {&move_spec},     [TYPE_STICKS] = {&sticks_spec},
    [TYPE_GAME] = {&game_spec},     [TYPE_EVALUATOR] = {&evaluator_spec},
    [TYPE_AGENT] = {&agent_spec},   [TYPE_LANES] = {&lanes_spec},
    [TYPE_SOLVER] = {&solver_spec}, [TYPE_LOOKUP] = {&lookup_spec, true},
    [TYPE_NET] = {&net_spec, true}, [TYPE_TRAINER] = {&trainer_spec},
};

static PyMethodDef *const FUNCTIONS[] = {
    rules_functions,    position_functions, move_functions,
    check_functions,    array_functions,    match_functions,
    ply_functions,      image_functions,    net_functions,
    training_functions, state_functions,    mask_functions,
    export_functions,   rollout_functions,  reason_functions,
    text_functions,     record_functions,   review_functions,
    picture_functions,  response_functions, NULL,
};

static const struct {
    const char *name;
    long value;
} CONSTANTS[] = {
    {"OFF", OFF},
    {"FEATURE_SIZE", FEATURE_SIZE},
    {"OBSERVATION_SIZE", OBSERVATION_SIZE},
    {"ACTION_COUNT", ACTION_COUNT},
    {"DEFAULT_MAX_PLIES", DEFAULT_MAX_PLIES},
    {"EXTRA_THROW_ROLLS", EXTRA_THROW_ROLLS},
    {"MAX_PLIES_LIMIT", MAX_PLIES_LIMIT},
    {"MAX_RECORD_SIZE", MAX_RECORD_SIZE},
    {"MAX_LANES", MAX_LANES},
    {"MAX_THREADS", MAX_THREADS},
    {"MAX_DEPTH", MAX_DEPTH},
    {"LOG_ROLL_SHIFT", LOG_ROLL_SHIFT},
    {"LOG_NO_ACTION", NO_ACTION},
    {"HEURISTIC_TERMS", TERM_COUNT},
    {"HEURISTIC_SCALE", HEURISTIC_SCALE},
    {"MAX_SOLVED_PIECES", MAX_SOLVED_PIECES},
    {"CLASSIC_ROWS", CLASSIC_ROWS},
    {"NETWORK_WIDTH", NETWORK_WIDTH},
    {"NETWORK_HIDDEN", NETWORK_HIDDEN},
    {"CLASSIC_WEIGHTS", CLASSIC_WEIGHTS},
    {"GENERAL_WEIGHTS", GENERAL_WEIGHTS},
    {"RULE_WEIGHTS", RULE_WEIGHTS},
    {"GENERALIST_WEIGHTS", GENERALIST_WEIGHTS},
    {"LEARNER_VERSION", LEARNER_VERSION},
    {"ROW_ONE", ROW_ONE},
    {"DENSE_ONE", DENSE_ONE},
    {NULL, 0},
};

static PyObject *kernel(PyObject *module, PyObject *unused) {
    return PyUnicode_FromString(KERNEL_NAMES[cpu_kernel()]);
}

static PyObject *use_kernel(PyObject *module, PyObject *name) {
    int choice =
        to_choice(name, "kernel for this processor", KERNEL_NAMES, (int)cpu_best_kernel() + 1);
    if (choice < 0) return NULL;
    cpu_use_kernel((Kernel)choice);
    return new_ref(Py_None);
}

static bool choose_kernel(PyObject *module) {
    cpu_use_kernel(cpu_best_kernel());
    const char *wish = getenv("SENET_KERNEL");
    return !wish || !*wish || succeeded(PyObject_CallMethod(module, "use_kernel", "s", wish));
}

static bool add_types(State *state) {
    for (int i = 0; i < TYPE_COUNT; i++) {
        PyObject *base = TYPES[i].is_evaluator ? (PyObject *)state->types[TYPE_EVALUATOR] : NULL;
        state->types[i] =
            (PyTypeObject *)PyType_FromModuleAndSpec(state->module, TYPES[i].spec, base);
        if (!state->types[i] || PyModule_AddType(state->module, state->types[i]) < 0) return false;
    }
    return true;
}

static PyObject *rule_sets_new(State *state) {
    PyObject *sets = PyTuple_New(RULE_SET_COUNT);
    for (int i = 0; sets && i < RULE_SET_COUNT; i++) {
        PyObject *rules = (PyObject *)rules_new(state, rule_set_fields(i));
        if (!rules || PyTuple_SetItem(sets, i, rules) < 0) Py_CLEAR(sets);
    }
    return sets;
}

static bool keep_sides_and_numbers(State *state) {
    PyObject *sides = lookup("SIDES");
    bool ok = sides != NULL;
    for (Side side = LIGHT; ok && side <= DARK; side++)
        ok = (state->kept[KEPT_SIDES + side] = PySequence_GetItem(sides, side)) != NULL;
    state->kept[KEPT_SIDES + NOBODY] = new_ref(Py_None);
    Py_XDECREF(sides);
    for (int number = 0; ok && number <= OFF; number++)
        ok = (state->kept[KEPT_NUMBERS + number] = PyLong_FromLong(number)) != NULL;
    return ok;
}

/* Takes over `object`, which is NULL if making it failed. */
static bool add(PyObject *module, const char *name, PyObject *object) {
    bool ok = PyModule_AddObjectRef(module, name, object) == 0;
    Py_XDECREF(object);
    return ok;
}

static bool add_names(const State *state) {
    PyObject *module = state->module;
    for (int i = 0; FUNCTIONS[i]; i++)
        if (PyModule_AddFunctions(module, FUNCTIONS[i]) < 0) return false;
    for (int i = 0; CONSTANTS[i].name; i++)
        if (PyModule_AddIntConstant(module, CONSTANTS[i].name, CONSTANTS[i].value) < 0)
            return false;
    const char *sets[RULE_SET_COUNT];
    for (int i = 0; i < RULE_SET_COUNT; i++) sets[i] = rule_set_name(i);
    return add(module, "FIELDS", fields_new(state)) &&
           add(module, "CLASSIC_SETS", words_new(sets, CLASSIC_SET_COUNT)) &&
           add(module, "RULE_SETS", words_new(sets, RULE_SET_COUNT)) &&
           add(module, "LEVELS", words_new(LEVEL_NAMES, LEVEL_COUNT)) &&
           add(module, "KERNELS", words_new(KERNEL_NAMES, (int)cpu_best_kernel() + 1));
}

static bool keep_numpy(State *state) {
    return (state->kept[KEPT_NUMPY_BOOL] = lookup("bool_")) &&
           (state->kept[KEPT_NUMPY_ARRAY] = lookup("ndarray")) &&
           (state->kept[KEPT_NUMPY_EMPTY] = lookup("empty")) &&
           (state->kept[KEPT_DTYPE_NAME] = PyUnicode_InternFromString("dtype"));
}

static int module_exec(PyObject *module) {
    /* PyGILState_Ensure, by which the engine calls back, knows only the main interpreter. */
    if (PyInterpreterState_GetID(PyInterpreterState_Get()) != 0) {
        fail(PyExc_ImportError, "senet cannot be imported in a subinterpreter: use threads, which "
                                "its long calls leave free, or processes");
        return -1;
    }
    State *state = PyModule_GetState(module);
    state->module = module;
    baselines_init(&state->baselines);
    rules_prepare();
    bool ok =
        (sodium_init() >= 0 || fail(PyExc_ImportError, "libsodium could not be initialised")) &&
        choose_kernel(module) && add_types(state) && keep_sides_and_numbers(state) &&
        keep_moves(state) && add_names(state) &&
        (state->kept[KEPT_RULE_SETS] = rule_sets_new(state)) && keep_numpy(state);
    return ok ? 0 : -1;
}

static PyMethodDef functions[] = {
    {"kernel", kernel, METH_NOARGS,
     "kernel($module, /)\n--\n\nThe name of the vector instructions in use."},
    {"use_kernel", use_kernel, METH_O,
     "use_kernel($module, name, /)\n--\n\nSwitch the whole process to one of KERNELS."},
    {NULL},
};

static PyModuleDef_Slot slots[] = {
    {Py_mod_exec, module_exec},
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "senet._core",
    .m_doc = "The engine of senet. Its public names are those of the package.",
    .m_size = sizeof(State),
    .m_methods = functions,
    .m_slots = slots,
    .m_traverse = state_traverse,
    .m_free = state_free,
};

PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
