/* What the types' pickles share. Each begins with the version of its format. */
#ifndef SENET_PY_PICKLING_H
#define SENET_PY_PICKLING_H

#include "state.h"

enum { PICKLE_VERSION = 1 };

/* Whether `saved` is a tuple that begins with a version that we read; if not, raises. */
bool check_saved(PyObject *saved, const char *what);

/* __reduce__ for an immutable type: the module's function `restore`, and `saved`, which is taken
 * over, as its arguments. */
PyObject *reduce_to_function(const State *state, const char *restore, PyObject *saved);

/* __reduce__ for a type with __getstate__ and __setstate__. */
PyObject *reduce_to_state(PyObject *self, PyObject *unused);

/* What a subclass keeps in its instance: None if nothing. */
PyObject *get_attributes(PyObject *self);
bool set_attributes(PyObject *self, PyObject *attributes);

#endif
