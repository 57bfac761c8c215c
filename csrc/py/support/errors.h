/* Raising. Each function that returns a bool sets an exception and gives false. */
#ifndef SENET_PY_ERRORS_H
#define SENET_PY_ERRORS_H

#include "state.h"

/* Macros, so that the analyser sees the false; through a call, so that it may go unused. */
INLINE bool failure(void) { return false; }
#define fail(...) (PyErr_Format(__VA_ARGS__), failure())
#define wrong_type(...) (raise_wrong_type(__VA_ARGS__), failure())
#define not_initialised(object) (raise_not_initialised((PyObject *)(object)), failure())

/* "`what` must be `expected`, not float" */
void raise_wrong_type(const char *what, const char *expected, PyObject *object);

void raise_not_initialised(PyObject *object);

/* Says that `word` is not a known `what`, and suggests the nearest of `words`. The second raises
 * that. */
PyObject *unknown_message(const char *what, PyObject *word, const char *const *words, int count);
void unknown_word(PyObject *type, const char *what, PyObject *word, const char *const *words,
                  int count);

/* Adds to the message of the ValueError that is being raised. */
void extend_error(const char *more);

/* Raises `error`, a new reference to an instance; NULL leaves the exception that is set. */
void raise_instance(PyObject *error);

/* Takes the exception that is being raised, with its traceback. */
PyObject *take_error(void);

/* A short repr, also of what has a huge one. */
PyObject *brief(PyObject *object);

#endif
