#include "text_convert.h"

#include "py/support/convert.h"

bool to_slice(PyObject *object, const char *what, Slice *slice) {
    size_t size;
    const char *text = to_text(object, what, &size);
    if (text) *slice = (Slice){text, text + size};
    return text != NULL;
}

PyObject *raise_fault(Text *fault) {
    PyObject *message = str_new(fault);
    if (message) PyErr_SetObject(PyExc_ValueError, message);
    Py_XDECREF(message);
    return NULL;
}
