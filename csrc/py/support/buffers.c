#include "buffers.h"

static void *request(Buffers *buffers, PyObject *array, size_t count, size_t item_size, int flags) {
    if (!buffers->failed && buffers->count == MAX_BUFFERS) {
        PyErr_SetString(PyExc_SystemError, "MAX_BUFFERS is too low");
        buffers->failed = true;
    }
    Py_buffer *view = &buffers->views[buffers->count];
    buffers->failed = buffers->failed || PyObject_GetBuffer(array, view, flags) < 0;
    if (buffers->failed) return NULL;
    buffers->count++;
    if ((size_t)view->len == count * item_size && (!count || (uintptr_t)view->buf % item_size == 0))
        return view->buf;
    PyErr_Format(PyExc_ValueError, "expected an aligned array of %zu items of %zu bytes", count,
                 item_size);
    buffers->failed = true;
    return NULL;
}

const void *buffer_to_read(Buffers *buffers, PyObject *array, size_t count, size_t item_size) {
    return request(buffers, array, count, item_size, PyBUF_SIMPLE);
}

void *buffer_to_write(Buffers *buffers, PyObject *array, size_t count, size_t item_size) {
    return request(buffers, array, count, item_size, PyBUF_WRITABLE);
}

void buffers_release(Buffers *buffers) {
    while (buffers->count) PyBuffer_Release(&buffers->views[--buffers->count]);
}

PyObject *bytearray_new(size_t size, void **memory) {
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    *memory = bytes ? PyByteArray_AsString(bytes) : NULL;
    return bytes;
}
