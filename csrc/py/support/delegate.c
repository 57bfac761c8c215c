#include "delegate.h"

PyObject *lookup(const char *hook) {
    /* Importing takes a microsecond even when it has been done. */
    PyObject *key = PyUnicode_FromString("senet._hooks");
    PyObject *imported = key ? PyImport_GetModule(key) : NULL;
    if (!imported && !PyErr_Occurred()) imported = PyImport_Import(key);
    Py_XDECREF(key);
    PyObject *found = imported ? PyObject_GetAttrString(imported, hook) : NULL;
    Py_XDECREF(imported);
    return found;
}

/* Takes over `args`, which is NULL if making them failed. */
static PyObject *call(const char *hook, PyObject *args, PyObject *kwargs) {
    PyObject *callable = args ? lookup(hook) : NULL;
    PyObject *result = callable ? PyObject_Call(callable, args, kwargs) : NULL;
    Py_XDECREF(callable);
    Py_XDECREF(args);
    return result;
}

PyObject *delegate(const char *hook, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *args = Py_VaBuildValue(format, values);
    va_end(values);
    return call(hook, args, NULL);
}

PyObject *delegate_method(const char *hook, PyObject *self, PyObject *args, PyObject *kwargs) {
    PyObject *first = PyTuple_Pack(1, self);
    PyObject *all = first ? PySequence_Concat(first, args) : NULL;
    Py_XDECREF(first);
    return call(hook, all, kwargs);
}
