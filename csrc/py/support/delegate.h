/* Calls into the package's Python half, for what Python does better. It hands over all that the
 * extension needs by one module, senet/_hooks.py. */
#ifndef SENET_PY_DELEGATE_H
#define SENET_PY_DELEGATE_H

#include "state.h"

/* The hook of this name. */
PyObject *lookup(const char *hook);

/* hook(...), with arguments as Py_BuildValue makes them: the format gives a tuple. */
PyObject *delegate(const char *hook, const char *format, ...);

/* hook(self, *args, **kwargs) */
PyObject *delegate_method(const char *hook, PyObject *self, PyObject *args, PyObject *kwargs);

/* Defines a method whose body is a hook, to be listed with DELEGATED_METHOD. */
#define DELEGATE(name, hook)                                                                       \
    static PyObject *name(PyObject *self, PyObject *args, PyObject *kwargs) {                      \
        return delegate_method(hook, self, args, kwargs);                                          \
    }
#define DELEGATED_METHOD(name) (PyCFunction)(void (*)(void))(name), METH_VARARGS | METH_KEYWORDS

#endif
