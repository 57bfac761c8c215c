#include "objects.h"

#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"
#include "py/support/pickling.h"

enum { MAX_ROLLS_AT_ONCE = 100000000 };

SticksObject *sticks_new(PyTypeObject *type, PyObject *seed) {
    PyObject *bytes = to_seed(state_of(type), seed);
    SticksObject *self = bytes ? object_new(type) : NULL;
    if (!self) {
        Py_XDECREF(bytes);
        return NULL;
    }
    self->seed = bytes;
    self->sticks =
        sticks_from_seed((const uint8_t *)PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
    return self;
}

PyObject *faces_new(Faces faces) {
    return Py_BuildValue("iiii", faces & 1, faces >> 1 & 1, faces >> 2 & 1, faces >> 3 & 1);
}

static PyObject *sticks_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Sticks", 0, 1, "seed");
    return (PyObject *)sticks_new(type, argument[0]);
}

static void sticks_dealloc(SticksObject *self) {
    Py_XDECREF(self->seed);
    object_free(self);
}

static State *state_in(SticksObject *self) { return state_of(Py_TYPE((PyObject *)self)); }

static bool to_throw_number(SticksObject *self, PyObject *object, uint64_t *number) {
    return to_whole(state_in(self), object, "a throw number", 0, UINT64_MAX, number);
}

/* Defines a method of a throw's number, whose body sees that throw's `faces`. */
#define THROW_METHOD(name)                                                                         \
    static PyObject *name##_from(Faces faces);                                                     \
    static PyObject *method_##name(SticksObject *self, ARGUMENTS) {                                \
        UNPACK(#name, 1, "n");                                                                     \
        uint64_t number;                                                                           \
        if (!to_throw_number(self, argument[0], &number)) return NULL;                             \
        return name##_from(sticks_faces(&self->sticks, number));                                   \
    }                                                                                              \
    static PyObject *name##_from(Faces faces)

THROW_METHOD(faces) { return faces_new(faces); }

THROW_METHOD(throw) { return PyLong_FromLong(__builtin_popcount(faces)); }

THROW_METHOD(roll) { return PyLong_FromLong(roll_of_faces(faces)); }

/* How many throws lie from `start` up to `stop`, which may be 2**64. */
static bool to_count(SticksObject *self, uint64_t start, PyObject *stop, uint64_t *count) {
    if (!is_whole(state_in(self), stop)) return wrong_type("stop", "a whole number", stop);
    PyObject *first = PyLong_FromUnsignedLongLong(start), *end = PyNumber_Index(stop);
    PyObject *length = first && end ? PyNumber_Subtract(end, first) : NULL;
    uint64_t most =
        start > UINT64_MAX - MAX_ROLLS_AT_ONCE ? UINT64_MAX - start + 1 : MAX_ROLLS_AT_ONCE;
    bool ok = length && to_whole(state_in(self), length, "stop - start", 0, most, count);
    Py_XDECREF(first);
    Py_XDECREF(end);
    Py_XDECREF(length);
    return ok;
}

static PyObject *method_rolls(SticksObject *self, ARGUMENTS) {
    UNPACK("rolls", 2, "start", "stop");
    uint64_t start, count;
    if (!to_throw_number(self, argument[0], &start) || !to_count(self, start, argument[1], &count))
        return NULL;
    PyObject *array = delegate("empty", "Ks", (unsigned long long)count, "int64");
    if (!array) return NULL;

    Buffers buffers = {0};
    int64_t *rolls = buffer_to_write(&buffers, array, count, sizeof *rolls);
    Interrupt interrupt;
    interrupt_begin(&interrupt, count >= ROWS_BETWEEN_STOPS);
    for (size_t i = 0; rolls && goes_on(&interrupt, i, count); i++)
        rolls[i] = roll_of_faces(sticks_faces(&self->sticks, start + i));
    bool ok = interrupt_end(&interrupt, STATUS_OK) && !buffers.failed;
    buffers_release(&buffers);
    if (!ok) Py_CLEAR(array);
    return array;
}

static PyObject *get_seed(SticksObject *self, void *unused) { return new_ref(self->seed); }

static PyObject *sticks_repr(SticksObject *self) {
    return PyUnicode_FromFormat("Sticks(%R)", self->seed);
}

static Py_hash_t sticks_hash(SticksObject *self) { return PyObject_Hash(self->seed); }

static PyObject *sticks_compare(SticksObject *self, PyObject *other, int op) {
    if (!is_a(state_in(self), other, TYPE_STICKS) || (op != Py_EQ && op != Py_NE))
        return new_ref(Py_NotImplemented);
    return PyObject_RichCompare(self->seed, ((SticksObject *)other)->seed, op);
}

/* This needs no version: it is the public constructor. */
static PyObject *sticks_reduce(SticksObject *self, PyObject *unused) {
    PyObject *attributes = get_attributes((PyObject *)self);
    if (!attributes) return NULL;
    return Py_BuildValue("N(OO)N", lookup("__newobj__"), Py_TYPE((PyObject *)self), self->seed,
                         attributes);
}

static PyGetSetDef getset[] = {{"seed", (getter)get_seed, NULL, "The seed, as bytes.", NULL},
                               {NULL}};

static PyMethodDef methods[] = {
    {"faces", WITH_ARGUMENTS(method_faces),
     "faces($self, n)\n--\n\nThe four sticks of throw `n`: 1 for a light face."},
    {"throw", WITH_ARGUMENTS(method_throw),
     "throw($self, n)\n--\n\nThe number of light faces in throw `n`, 0 to 4."},
    {"roll", WITH_ARGUMENTS(method_roll),
     "roll($self, n)\n--\n\nWhat throw `n` is worth in houses, 1 to 5, under dice='sticks'."},
    {"rolls", WITH_ARGUMENTS(method_rolls),
     "rolls($self, start, stop)\n--\n\n"
     "The rolls of throws `start` to `stop` - 1, at most a hundred million, as an int64 array."},
    {"__reduce__", NO_ARGUMENTS(sticks_reduce), NULL},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Sticks(seed=None)\n--\n\n"
     "The throws that a seed gives, numbered from 0 to 2**64 - 1: the same everywhere, for "
     "ever.\n\n"
     "A seed is bytes, a str (as Latin-1) or an integer (as its digits). None draws a fresh one."},
    {Py_tp_new, sticks_tp_new},
    {Py_tp_dealloc, sticks_dealloc},
    {Py_tp_repr, sticks_repr},
    {Py_tp_hash, sticks_hash},
    {Py_tp_richcompare, sticks_compare},
    {Py_tp_getset, getset},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec sticks_spec = {"senet.Sticks", sizeof(SticksObject), 0, BASE_TYPE, slots};
