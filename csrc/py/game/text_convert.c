#include "text_convert.h"

#include "py/support/convert.h"

bool to_slice(PyObject *object, const char *what, Slice *slice) {
    size_t size;
    const char *text = to_text(object, what, &size);
    if (text) *slice = (Slice){text, text + size};
    return text != NULL;
}

PyObject *str_new(Text *text) {
    PyObject *str =
        text->is_out_of_memory
            ? PyErr_NoMemory()
            : PyUnicode_DecodeUTF8(text_string(text), (Py_ssize_t)text->size, "replace");
    text_free(text);
    return str;
}

PyObject *raise_fault(Text *fault) {
    PyObject *message = str_new(fault);
    if (message) PyErr_SetObject(PyExc_ValueError, message);
    Py_XDECREF(message);
    return NULL;
}
