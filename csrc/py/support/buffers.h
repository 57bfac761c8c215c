/* NumPy arrays through the buffer protocol. Python checks dtypes and shapes, and words the errors
 * that users see; the checks here only keep memory safe. */
#ifndef SENET_PY_BUFFERS_H
#define SENET_PY_BUFFERS_H

#include "state.h"

enum { MAX_BUFFERS = 12 };

/* The buffers that one call holds. All zeros is none. */
typedef struct {
    Py_buffer views[MAX_BUFFERS];
    int count;
    bool failed; /* an exception is set, and every later request gives NULL */
} Buffers;

/* The memory of a contiguous, aligned array of exactly `count` items of `item_size` bytes. */
const void *buffer_to_read(Buffers *buffers, PyObject *array, size_t count, size_t item_size);
void *buffer_to_write(Buffers *buffers, PyObject *array, size_t count, size_t item_size);

void buffers_release(Buffers *buffers);

/* A fresh bytearray, which numpy.frombuffer turns into a writable array with no copy. */
PyObject *bytearray_new(size_t size, void **memory);

#endif
