/* NumPy arrays of a fixed form, made and checked here for calls that are too short to do that in
 * Python. Python still converts or refuses an array that is not plainly of the form. */
#ifndef SENET_PY_ARRAYS_H
#define SENET_PY_ARRAYS_H

#include "buffers.h"

/* One array that others are cut from, which is three times as quick as making each. Once they have
 * all been dropped it is used again, and that spares large ones their page faults. */
typedef struct {
    PyObject *owner; /* the `.base` of those arrays. While it is held here, NumPy won't resize it */
    PyObject *view;  /* of all of it. Users can change the owner's shape or flags, but not these */
    char *memory;
} Stock;

enum { MOST_STOCKS = 8 };

/* A dtype, and the shape (rows, width), or (rows,) if the width is 0. All zeros is closed. One
 * thread at a time may use it. */
typedef struct {
    const State *state;
    PyObject *shape_and_dtype;
    size_t rows, width, item_size;

    Stock stocks[MOST_STOCKS];
    size_t stock_count; /* how many of them it may use: none, if an array is huge */
    size_t current;     /* the one that is being cut */
    size_t left;        /* the arrays still in that */
} ArrayForm;

bool form_open(ArrayForm *form, const State *state, size_t rows, size_t width, const char *dtype,
               size_t item_size);
void form_close(ArrayForm *form);

/* A fresh array, with its memory, which is not cleared. NULL once `buffers` has failed. */
PyObject *array_new(Buffers *buffers, ArrayForm *form, void *memory);

/* The same with another number of rows, for a form that has a width. */
PyObject *array_with_rows(Buffers *buffers, const ArrayForm *form, size_t rows, void *memory);

/* The user's `out=` with its memory, or a fresh array for None. */
PyObject *array_to_fill(Buffers *buffers, ArrayForm *form, PyObject *out, void *memory);

/* The memory of `object` if it has the form, or else of what `hook(object, rows)` makes of it. */
const void *array_to_read(Buffers *buffers, const ArrayForm *form, PyObject *object,
                          const char *hook);

#endif
