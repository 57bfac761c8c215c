/* How games start, and the binding's other checks for the Python half, so that both word their
 * errors alike. */
#include "objects.h"

#include "convert.h"
#include "errors.h"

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
        return fail(PyExc_ValueError,
                    "first contradicts the position, which has its own side to throw");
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
    PyObject *start, *max_plies;
    int by_throw;
    if (!PyTuple_Check(tuple)) {
        raise_wrong_type("a setup", "a tuple", tuple);
        return NULL;
    }
    if (!PyArg_ParseTuple(tuple, "O!pO", state->types[TYPE_POSITION], &start, &by_throw,
                          &max_plies))
        return NULL;
    RulesObject *rules = to_setup(state, NULL, NULL, start, max_plies, setup);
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

static PyObject *check_whole(PyObject *module, PyObject *args) {
    PyObject *object;
    const char *what;
    unsigned long long low, high;
    uint64_t number;
    if (!PyArg_ParseTuple(args, "OsKK", &object, &what, &low, &high) ||
        !to_whole(PyModule_GetState(module), object, what, low, high, &number))
        return NULL;
    return PyLong_FromUnsignedLongLong(number);
}

static PyObject *check_flag(PyObject *module, PyObject *args) {
    PyObject *object;
    const char *what;
    bool flag;
    if (!PyArg_ParseTuple(args, "Os", &object, &what) ||
        !to_flag(PyModule_GetState(module), object, what, &flag))
        return NULL;
    return PyBool_FromLong(flag);
}

static PyObject *check_side(PyObject *module, PyObject *args) {
    const State *state = PyModule_GetState(module);
    PyObject *object;
    const char *what;
    Side side;
    if (!PyArg_ParseTuple(args, "Os", &object, &what) || !to_side(state, object, what, &side))
        return NULL;
    return side_new(state, side);
}

static PyObject *check_roll(PyObject *module, PyObject *object) {
    Roll roll;
    return to_roll(PyModule_GetState(module), object, &roll) ? PyLong_FromLong(roll) : NULL;
}

static PyObject *check_seed(PyObject *module, PyObject *object) {
    return to_seed(PyModule_GetState(module), object);
}

PyMethodDef check_functions[] = {
    {"check_setup", WITH_ARGUMENTS(check_setup), NULL},
    {"check_whole", check_whole, METH_VARARGS, NULL},
    {"check_flag", check_flag, METH_VARARGS, NULL},
    {"check_side", check_side, METH_VARARGS, NULL},
    {"check_roll", check_roll, METH_O, NULL},
    {"check_seed", check_seed, METH_O, NULL},
    {NULL},
};
