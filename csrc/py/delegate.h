/* Calls into the package's Python half, for what Python does better. */
#ifndef SENET_PY_DELEGATE_H
#define SENET_PY_DELEGATE_H

#include "state.h"

/* module.name */
PyObject *lookup(const char *module, const char *name);

/* module.function(...), with arguments as Py_BuildValue makes them: the format gives a tuple. */
PyObject *delegate(const char *module, const char *function, const char *format, ...);

/* module.function(self, *args, **kwargs) */
PyObject *delegate_method(const char *module, const char *function, PyObject *self, PyObject *args,
                          PyObject *kwargs);

/* Defines a method whose body is a Python function, to be listed with DELEGATED_METHOD. */
#define DELEGATE(name, module, function)                                                           \
    static PyObject *name(PyObject *self, PyObject *args, PyObject *kwargs) {                      \
        return delegate_method(module, function, self, args, kwargs);                              \
    }
#define DELEGATED_METHOD(name) (PyCFunction)(void (*)(void))(name), METH_VARARGS | METH_KEYWORDS

#endif
