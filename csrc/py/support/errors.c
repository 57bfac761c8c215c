#include "errors.h"

#include "delegate.h"

void raise_wrong_type(const char *what, const char *expected, PyObject *object) {
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name) PyErr_Format(PyExc_TypeError, "%s must be %s, not %U", what, expected, name);
    Py_XDECREF(name);
}

void raise_not_initialised(PyObject *object) {
    PyObject *name = PyType_GetName(Py_TYPE(object));
    if (name)
        PyErr_Format(PyExc_ValueError,
                     "this %U is not initialised: its __init__ never ran "
                     "(a subclass must call super().__init__)",
                     name);
    Py_XDECREF(name);
}

PyObject *unknown_message(const char *what, PyObject *word, const char *const *words, int count) {
    PyObject *bytes = PyUnicode_AsEncodedString(word, "utf-8", "backslashreplace");
    if (!bytes) return NULL;
    const char *start = PyBytes_AsString(bytes);
    Text text = {0};
    write_unknown(&text, (Slice){start, start + PyBytes_Size(bytes)}, what, words, count);
    Py_DECREF(bytes);
    return str_new(&text);
}

void unknown_word(PyObject *type, const char *what, PyObject *word, const char *const *words,
                  int count) {
    PyObject *message = unknown_message(what, word, words, count);
    if (message) PyErr_SetObject(type, message);
    Py_XDECREF(message);
}

PyObject *take_error(void) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return error;
}

void extend_error(const char *more) {
    PyObject *error = take_error();
    PyErr_Format(PyExc_ValueError, "%S%s", error, more);
    Py_DECREF(error);
}

void raise_instance(PyObject *error) {
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

PyObject *brief(PyObject *object) { return delegate("brief", "(O)", object); }
