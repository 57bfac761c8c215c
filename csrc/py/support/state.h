/* The module's state, and what every file of the binding needs. */
#ifndef SENET_PY_STATE_H
#define SENET_PY_STATE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

/* From Python 3.12 on these add no reference, so a wheel built there would abort 3.11. */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED
#undef Py_RETURN_RICHCOMPARE

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/play/levels.h"
#include "engine/text/text.h"

typedef enum {
    TYPE_RULES,
    TYPE_POSITION,
    TYPE_MOVE,
    TYPE_STICKS,
    TYPE_GAME,
    TYPE_EVALUATOR,
    TYPE_AGENT,
    TYPE_LANES,
    TYPE_SOLVER,
    TYPE_LOOKUP,
    TYPE_NET,
    TYPE_TRAINER,
    TYPE_COUNT,
} Type;

/* For each source and roll there is room for this many moves: see move_type.c. */
enum { MOVE_KINDS = 16 + WATER, MOVE_COUNT = (LAST_HOUSE + 1) * MAX_ROLL * MOVE_KINDS };

/* Objects that are made or looked up once. From KEPT_SIDES on, each name is the first of a run. */
typedef enum {
    KEPT_RULE_SETS, /* a tuple of Rules, by the set's number */
    KEPT_NUMPY_BOOL,
    KEPT_NUMPY_ARRAY,
    KEPT_NUMPY_EMPTY,
    KEPT_DTYPE_NAME,                         /* the str "dtype" */
    KEPT_CHOOSE_HOOK,                        /* NULL until used */
    KEPT_SIDES,                              /* LIGHT, DARK, and None for NOBODY */
    KEPT_NUMBERS = KEPT_SIDES + NOBODY + 1,  /* 0 to OFF */
    KEPT_MOVES = KEPT_NUMBERS + OFF + 1,     /* every Move, with gaps: playing allocates none */
    KEPT_NETWORKS = KEPT_MOVES + MOVE_COUNT, /* the shipped ones, by set; NULL until used */
    KEPT_COUNT = KEPT_NETWORKS + RULE_SET_COUNT,
} Kept;

typedef struct {
    PyObject *module; /* borrowed */
    PyTypeObject *types[TYPE_COUNT];
    PyObject *kept[KEPT_COUNT];
    Baselines baselines;
} State;

/* The state behind one of our types, or behind a subclass of one. */
State *state_of(PyTypeObject *type);

/* The module's m_traverse and m_free. */
int state_traverse(PyObject *module, visitproc visit, void *arg);
void state_free(void *module);

/* For the objects that are made when first used. Both give a borrowed reference, or NULL if there
 * is none. `keep` takes over `made`, which is NULL if making it failed; the first one to come
 * stays. */
PyObject *kept_so_far(State *state, Kept which);
PyObject *keep(State *state, Kept which, PyObject *made);

INLINE bool is_a(const State *state, PyObject *object, Type type) {
    return PyObject_TypeCheck(object, state->types[type]);
}

/* These three are borrowed, and outlive every instance of our types. */
INLINE PyObject *kept_side(const State *state, Side side) { return state->kept[KEPT_SIDES + side]; }
INLINE PyObject *kept_number(const State *state, int number) {
    return state->kept[KEPT_NUMBERS + number];
}
INLINE PyObject *kept_flag(bool flag) { return flag ? Py_True : Py_False; }

/* An attribute that stands ready in the instance. The interpreter reads it without any call. */
#define MEMBER(Object, name, doc) {#name, T_OBJECT_EX, offsetof(Object, name), READONLY, doc}

/* A zeroed instance. */
INLINE void *object_new(PyTypeObject *type) {
    return ((allocfunc)PyType_GetSlot(type, Py_tp_alloc))(type, 0);
}

/* The end of every tp_dealloc. */
INLINE void object_free(void *object) {
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

INLINE void *new_ref(void *object) { return Py_XNewRef((PyObject *)object); }

INLINE PyObject *new_ref_or_none(void *object) { return new_ref(object ? object : Py_None); }

/* What a function with nothing to give returns: None, or NULL after a failure. */
INLINE PyObject *none_if(bool ok) { return ok ? new_ref(Py_None) : NULL; }

/* Drops a call's result, and tells whether there was one. */
INLINE bool succeeded(PyObject *result) {
    Py_XDECREF(result);
    return result != NULL;
}

/* A tuple of str. */
PyObject *words_new(const char *const *words, int count);

/* Frees the text. */
PyObject *str_new(Text *text);

#define FINAL_TYPE (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE)
#define BASE_TYPE (FINAL_TYPE | Py_TPFLAGS_BASETYPE)

/* Functions and methods with arguments are all of this one kind; see arguments.h. */
#define ARGUMENTS PyObject *const *args, Py_ssize_t nargs, PyObject *kwnames
#define WITH_ARGUMENTS(function)                                                                   \
    (PyCFunction)(void (*)(void))(function), METH_FASTCALL | METH_KEYWORDS
#define NO_ARGUMENTS(function) (PyCFunction)(void (*)(void))(function), METH_NOARGS

/* Between these, no other thread touches the object, as long as no Python code is called. */
#ifdef Py_GIL_DISABLED
#define LOCK(object) Py_BEGIN_CRITICAL_SECTION((PyObject *)(object))
#define UNLOCK() Py_END_CRITICAL_SECTION()
#else
#define LOCK(object) ((void)0)
#define UNLOCK() ((void)0)
#endif

#endif
