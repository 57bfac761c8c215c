/* The one way in which arguments, and the tuples of pickles, are taken apart.
 *
 * Each macro declares `PyObject *argument[]`: borrowed, in the order of the names, and NULL where
 * one is left out. The first `required` must be there. If they do not fit, it returns 0, which is
 * NULL or false, from the function. convert.h then turns each into a value. */
#ifndef SENET_PY_ARGUMENTS_H
#define SENET_PY_ARGUMENTS_H

#include "state.h"

typedef struct {
    const char *function;
    const char *const *names;
    Py_ssize_t count, required, positional;
} Signature;

bool unpack(const Signature *signature, ARGUMENTS, PyObject **out);
bool unpack_tuple(const Signature *signature, PyObject *args, PyObject *kwargs, PyObject **out);

#define NAME_COUNT (Py_ssize_t)(sizeof names / sizeof *names)
#define DECLARE_ARGUMENTS(function, required, positional, ...)                                     \
    static const char *const names[] = {__VA_ARGS__};                                              \
    static const Signature signature = {function, names, NAME_COUNT, required, positional};        \
    PyObject *argument[NAME_COUNT] = {NULL}

/* In a function that takes ARGUMENTS. */
#define UNPACK(function, required, ...)                                                            \
    DECLARE_ARGUMENTS(function, required, NAME_COUNT, __VA_ARGS__);                                \
    if (!kwnames && nargs == NAME_COUNT) memcpy(argument, args, sizeof argument);                  \
    else if (!unpack(&signature, args, nargs, kwnames, argument)) return 0

#define UNPACK_NOTHING(function)                                                                   \
    if (!unpack(&(Signature){function}, args, nargs, kwnames, NULL)) return 0

/* In a slot that takes `args` and `kwargs`. All after the first `positional` are keyword-only. */
#define UNPACK_CALL(function, required, positional, ...)                                           \
    DECLARE_ARGUMENTS(function, required, positional, __VA_ARGS__);                                \
    if (!unpack_tuple(&signature, args, kwargs, argument)) return 0

/* A tuple that must have an item for each name. */
#define UNPACK_TUPLE(what, tuple, ...)                                                             \
    DECLARE_ARGUMENTS(what, NAME_COUNT, NAME_COUNT, __VA_ARGS__);                                  \
    if (!unpack_tuple(&signature, tuple, NULL, argument)) return 0

#endif
