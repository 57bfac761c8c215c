/* How games start, and the binding's other checks for the Python half, so that both word their
 * errors alike. */
#include "objects.h"

#include "engine/play/endless.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

static bool to_first(const State *state, PyObject *object, Side *first) {
    static const char *const WORDS[] = {[LIGHT] = "light", [DARK] = "dark", [NOBODY] = "throw"};
    if (!PyUnicode_Check(object)) return to_side(state, object, "first", first);
    int choice = to_choice(object, "first", WORDS, 3);
    *first = (Side)choice;
    return choice >= 0;
}

/* Refuses `rules` and `first`, where given, that contradict the position. */
static bool check_agreement(const PositionObject *position, RulesObject *rules, const Side *first) {
    if (rules && !rules_equal(&rules->rules, &position->rules->rules))
        return fail(PyExc_ValueError, "rules=%R contradicts the position, which has %R", rules,
                    position->rules);
    if (first && *first != position->position.turn)
        return fail(PyExc_ValueError, FIRST_CONTRADICTS);
    return true;
}

RulesObject *to_setup(State *state, PyObject *rules, PyObject *first, PyObject *position,
                      PyObject *max_plies, Setup *setup) {
    Side side = LIGHT;
    int most = DEFAULT_MAX_PLIES;
    if (is_given(first) && !to_first(state, first, &side)) return NULL;
    if (max_plies && !to_int(state, max_plies, "max_plies", 1, MAX_PLIES_LIMIT, &most)) return NULL;
    RulesObject *owner = to_rules(state, rules);
    if (!owner) return NULL;

    bool by_throw = side == NOBODY;
    Position start = position_start(&owner->rules, by_throw ? LIGHT : side);
    if (is_given(position)) {
        const PositionObject *given = to_position(state, position);
        bool ok = given && check_agreement(given, is_given(rules) ? owner : NULL,
                                           is_given(first) ? &side : NULL);
        Py_DECREF(owner);
        if (!ok) return NULL;
        owner = new_ref(given->rules);
        start = given->position;
    }
    *setup = (Setup){&owner->rules, start, by_throw, (uint32_t)most};
    return owner;
}

RulesObject *unpack_setup(State *state, PyObject *tuple, Setup *setup) {
    UNPACK_TUPLE("a setup", tuple, "start", "by_throw", "max_plies");
    bool by_throw;
    if (!to_position(state, argument[0]) || !to_flag(state, argument[1], "by_throw", &by_throw))
        return NULL;
    RulesObject *rules = to_setup(state, NULL, NULL, argument[0], argument[2], setup);
    if (rules && by_throw) {
        setup->by_throw = true;
        setup->start = position_start(setup->rules, LIGHT);
    }
    return rules;
}

static PyObject *check_setup(PyObject *module, ARGUMENTS) {
    UNPACK("check_setup", 4, "rules", "first", "position", "max_plies");
    Setup setup;
    RulesObject *rules = to_setup(PyModule_GetState(module), argument[0], argument[1], argument[2],
                                  argument[3], &setup);
    if (!rules) return NULL;
    PyObject *tuple = Py_BuildValue("NNI", position_new(rules, setup.start),
                                    PyBool_FromLong(setup.by_throw), setup.max_plies);
    Py_DECREF(rules);
    return tuple;
}

static PyObject *is_endless(PyObject *module, PyObject *object) {
    State *state = PyModule_GetState(module);
    Setup setup;
    RulesObject *rules = unpack_setup(state, object, &setup);
    if (!rules) return NULL;
    bool endless;
    Interrupt interrupt;
    interrupt_begin(&interrupt, true);
    Status status = find_if_endless(&state->baselines, &setup, &endless, &interrupt.stop);
    bool ok = interrupt_end(&interrupt, status);
    Py_DECREF(rules);
    return ok ? PyBool_FromLong(endless) : NULL;
}

static PyObject *check_whole(PyObject *module, ARGUMENTS) {
    UNPACK("check_whole", 4, "value", "what", "low", "high");
    const State *state = PyModule_GetState(module);
    const char *what = to_text(argument[1], "what", NULL);
    uint64_t low, high, number;
    bool ok = what && to_whole(state, argument[2], "low", 0, UINT64_MAX, &low) &&
              to_whole(state, argument[3], "high", 0, UINT64_MAX, &high) &&
              to_whole(state, argument[0], what, low, high, &number);
    return ok ? PyLong_FromUnsignedLongLong(number) : NULL;
}

static PyObject *check_flag(PyObject *module, ARGUMENTS) {
    UNPACK("check_flag", 2, "value", "what");
    const char *what = to_text(argument[1], "what", NULL);
    bool flag;
    if (!what || !to_flag(PyModule_GetState(module), argument[0], what, &flag)) return NULL;
    return PyBool_FromLong(flag);
}

static PyObject *check_side(PyObject *module, ARGUMENTS) {
    UNPACK("check_side", 2, "value", "what");
    const State *state = PyModule_GetState(module);
    const char *what = to_text(argument[1], "what", NULL);
    Side side;
    return what && to_side(state, argument[0], what, &side) ? side_new(state, side) : NULL;
}

static PyObject *check_roll(PyObject *module, ARGUMENTS) {
    UNPACK("check_roll", 1, "value", "rules");
    State *state = PyModule_GetState(module);
    RulesObject *rules = to_rules(state, argument[1]);
    Roll roll;
    bool ok = rules && to_roll(state, rules->rules.dice, argument[0], &roll);
    Py_XDECREF((PyObject *)rules);
    return ok ? PyLong_FromLong(roll) : NULL;
}

static PyObject *check_seed(PyObject *module, PyObject *object) {
    return to_seed(PyModule_GetState(module), object);
}

PyMethodDef check_functions[] = {
    {"check_setup", WITH_ARGUMENTS(check_setup), NULL},
    {"is_endless", is_endless, METH_O, NULL},
    {"check_whole", WITH_ARGUMENTS(check_whole), NULL},
    {"check_flag", WITH_ARGUMENTS(check_flag), NULL},
    {"check_side", WITH_ARGUMENTS(check_side), NULL},
    {"check_roll", WITH_ARGUMENTS(check_roll), NULL},
    {"check_seed", check_seed, METH_O, NULL},
    {NULL},
};
