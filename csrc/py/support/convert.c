#include "convert.h"

#include "delegate.h"
#include "engine/base/crypto.h"
#include "engine/game/notation.h"
#include "errors.h"

enum { FRESH_SEED_SIZE = 16 };

bool is_bool(const State *state, PyObject *object) {
    return PyBool_Check(object) || (PyObject *)Py_TYPE(object) == state->kept[KEPT_NUMPY_BOOL];
}

bool is_whole(const State *state, PyObject *object) {
    return PyLong_CheckExact(object) || (PyIndex_Check(object) && !is_bool(state, object));
}

bool to_whole(const State *state, PyObject *object, const char *what, uint64_t low, uint64_t high,
              uint64_t *out) {
    if (!is_whole(state, object)) return wrong_type(what, "a whole number", object);
    PyObject *number = PyNumber_Index(object);
    if (!number) return false;
    *out = PyLong_AsUnsignedLongLong(number);
    bool fits = *out >= low && *out <= high && !(*out == UINT64_MAX && PyErr_Occurred());
    if (!fits) {
        PyErr_Clear();
        PyObject *shown = brief(number);
        if (shown)
            fail(PyExc_ValueError, "%s must be from %llu to %llu, not %U", what,
                 (unsigned long long)low, (unsigned long long)high, shown);
        Py_XDECREF(shown);
    }
    Py_DECREF(number);
    return fits;
}

bool to_int(const State *state, PyObject *object, const char *what, int low, int high, int *out) {
    int overflow;
    long plain = PyLong_CheckExact(object) ? PyLong_AsLongAndOverflow(object, &overflow) : -1;
    uint64_t number = (uint64_t)plain;
    if ((plain < low || plain > high) &&
        !to_whole(state, object, what, (uint64_t)low, (uint64_t)high, &number))
        return false;
    *out = (int)number;
    return true;
}

bool to_size(const State *state, PyObject *object, const char *what, size_t most, size_t *out) {
    uint64_t number;
    if (!to_whole(state, object, what, 0, most, &number)) return false;
    *out = (size_t)number;
    return true;
}

void *to_instance(PyTypeObject *type, PyObject *object, const char *what) {
    if (PyObject_TypeCheck(object, type)) return object;
    PyObject *name = PyType_GetName(type);
    const char *expected = name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
    if (expected) raise_wrong_type(what, expected, object);
    Py_XDECREF(name);
    return NULL;
}

const uint8_t *to_bytes(PyObject *object, const char *what, size_t *size) {
    if (!to_instance(&PyBytes_Type, object, what)) return NULL;
    if (size) *size = (size_t)PyBytes_Size(object);
    return (const uint8_t *)PyBytes_AsString(object);
}

const char *to_text(PyObject *object, const char *what, size_t *size) {
    if (!PyUnicode_Check(object)) {
        raise_wrong_type(what, "a str", object);
        return NULL;
    }
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(object, &length);
    if (text && size) *size = (size_t)length;
    return text;
}

bool to_flag(const State *state, PyObject *object, const char *what, bool *out) {
    if (!is_bool(state, object)) return wrong_type(what, "True or False", object);
    *out = PyObject_IsTrue(object) == 1;
    return true;
}

int to_choice(PyObject *object, const char *what, const char *const *words, int count) {
    if (!PyUnicode_Check(object)) {
        wrong_type(what, "a str", object);
        return -1;
    }
    for (int i = 0; i < count; i++)
        if (PyUnicode_CompareWithASCIIString(object, words[i]) == 0) return i;
    unknown_word(PyExc_ValueError, what, object, words, count);
    return -1;
}

bool to_roll(const State *state, Dice dice, PyObject *object, Roll *out) {
    if (!to_int(state, object, "a roll", 1, front_house(dice_rolls(dice)), out)) {
        if (is_whole(state, object) && PyErr_ExceptionMatches(PyExc_ValueError))
            extend_error(ROLL_HINTS[dice]);
        return false;
    }
    return dice_rolls(dice) >> *out & 1 ||
           fail(PyExc_ValueError, "these dice give no roll of %d%s", *out, ROLL_HINTS[dice]);
}

bool to_side(const State *state, PyObject *object, const char *what, Side *out) {
    int side = -1;
    if (object == kept_side(state, LIGHT) || object == kept_side(state, DARK))
        side = object == kept_side(state, DARK);
    else if (PyUnicode_Check(object)) side = to_choice(object, what, SIDE_NAMES, 2);
    else if (!is_whole(state, object)) wrong_type(what, "senet.LIGHT or senet.DARK", object);
    else if (!to_int(state, object, what, LIGHT, DARK, &side) &&
             PyErr_ExceptionMatches(PyExc_ValueError))
        extend_error(" (senet.LIGHT or senet.DARK)");
    if (side >= 0) *out = (Side)side;
    return side >= 0;
}

PyObject *to_tuple(PyObject *object, const char *what, Py_ssize_t limit) {
    PyObject *iterator = NULL;
    if (!PyUnicode_Check(object) && !PyBytes_Check(object)) iterator = PyObject_GetIter(object);
    if (!iterator) {
        if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError)) return NULL;
        PyErr_Clear();
        wrong_type(what, "a list or another iterable", object);
        return NULL;
    }
    PyObject *list = PyList_New(0), *item;
    while (list && !PyErr_Occurred() && (item = PyIter_Next(iterator))) {
        if (PyList_Size(list) < limit) PyList_Append(list, item);
        else fail(PyExc_ValueError, "%s may have at most %zd items", what, limit);
        Py_DECREF(item);
    }
    PyObject *tuple = PyErr_Occurred() ? NULL : PyList_AsTuple(list);
    Py_XDECREF(list);
    Py_DECREF(iterator);
    return tuple;
}

/* Different numbers from 1 to `most`, as bits. `each` is "a house" or "a roll". */
static bool to_set(const State *state, PyObject *object, const char *what, const char *each,
                   int most, uint32_t *out) {
    PyObject *items = to_tuple(object, what, most);
    bool ok = items != NULL;
    *out = 0;
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(items); i++) {
        int number = 0;
        ok = to_int(state, PyTuple_GetItem(items, i), each, 1, most, &number);
        if (ok && *out >> number & 1)
            ok = fail(PyExc_ValueError, "%s has %s %d twice", what, each + strlen("a "), number);
        *out |= 1U << number;
    }
    Py_XDECREF(items);
    return ok;
}

bool to_houses(const State *state, PyObject *object, const char *what, Houses *out) {
    return to_set(state, object, what, "a house", LAST_HOUSE, out);
}

bool to_rolls(const State *state, PyObject *object, const char *what, uint32_t *out) {
    return to_set(state, object, what, "a roll", MAX_ROLL, out);
}

static PyObject *seed_bytes(const State *state, PyObject *object) {
    if (PyBytes_Check(object) || PyByteArray_Check(object) || PyMemoryView_Check(object))
        return PyBytes_FromObject(object);
    if (PyUnicode_Check(object)) {
        PyObject *bytes = PyUnicode_AsLatin1String(object);
        if (!bytes && PyErr_ExceptionMatches(PyExc_UnicodeEncodeError)) {
            PyErr_Clear();
            fail(PyExc_ValueError, "a str seed may have no character above 255: encode it, as in "
                                   "seed.encode('utf-8')");
        }
        return bytes;
    }
    if (!is_whole(state, object)) {
        PyObject *other = delegate("other_seed", "(O)", object);
        PyObject *bytes = other ? PyBytes_FromObject(other) : NULL;
        Py_XDECREF(other);
        return bytes;
    }
    PyObject *digits = PyNumber_ToBase(object, 10);
    PyObject *bytes = digits ? PyUnicode_AsLatin1String(digits) : NULL;
    Py_XDECREF(digits);
    return bytes;
}

PyObject *to_seed(const State *state, PyObject *object) {
    if (!is_given(object)) {
        char fresh[FRESH_SEED_SIZE];
        randombytes_buf(fresh, sizeof fresh);
        return PyBytes_FromStringAndSize(fresh, sizeof fresh);
    }
    PyObject *seed = seed_bytes(state, object);
    if (!seed) return NULL;
    Py_ssize_t size = PyBytes_Size(seed);
    if (size > 0 && size <= MAX_SEED_SIZE) return seed;
    if (size)
        fail(PyExc_ValueError, "a seed may have at most %d bytes, not %zd", MAX_SEED_SIZE, size);
    else fail(PyExc_ValueError, "a seed may not be empty");
    Py_DECREF(seed);
    return NULL;
}

PyObject *houses_new(const State *state, Houses houses) {
    PyObject *tuple = PyTuple_New(house_count(houses));
    for (Py_ssize_t i = 0; tuple && houses; houses = drop_rear(houses))
        PyTuple_SetItem(tuple, i++, new_ref(kept_number(state, rear_house(houses))));
    return tuple;
}
