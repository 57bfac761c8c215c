#include "arrays.h"

#include "delegate.h"

enum {
    /* An array that is kept holds on to its whole stock, so only small ones share theirs. */
    SHARED_STOCK_BYTES = 1 << 14,
    MOST_IN_STOCK = 32,
    MOST_KEPT_BYTES = 1 << 22, /* in all the stocks of a form */
};

static PyObject *shape_of(const ArrayForm *form) {
    return PyTuple_GetItem(form->shape_and_dtype, 0);
}

static PyObject *dtype_of(const ArrayForm *form) {
    return PyTuple_GetItem(form->shape_and_dtype, 1);
}

static size_t item_count(const ArrayForm *form) {
    return form->rows * (form->width ? form->width : 1);
}

static size_t byte_count(const ArrayForm *form) { return item_count(form) * form->item_size; }

static size_t clamped(size_t value, size_t least, size_t most) {
    return value < least ? least : value > most ? most : value;
}

bool form_open(ArrayForm *form, const State *state, size_t rows, size_t width, const char *dtype,
               size_t item_size) {
    PyObject *shape = width ? Py_BuildValue("nn", (Py_ssize_t)rows, (Py_ssize_t)width)
                            : Py_BuildValue("(n)", (Py_ssize_t)rows);
    PyObject *both = shape ? Py_BuildValue("NN", shape, delegate("dtype", "(s)", dtype)) : NULL;
    *form = (ArrayForm){state, both, rows, width, item_size};
    form->stock_count = clamped(MOST_KEPT_BYTES / byte_count(form), 0, MOST_STOCKS);
    return both != NULL;
}

static void stock_close(Stock *stock) {
    Py_CLEAR(stock->view);
    Py_CLEAR(stock->owner);
}

void form_close(ArrayForm *form) {
    Py_CLEAR(form->shape_and_dtype);
    for (size_t i = 0; i < MOST_STOCKS; i++) stock_close(&form->stocks[i]);
}

/* Takes over `array`, which is NULL if making it failed. It must have `count` items. */
static PyObject *with_memory(Buffers *buffers, const ArrayForm *form, PyObject *array, size_t count,
                             void *memory) {
    if (!array) buffers->failed = true;
    void *items = buffer_to_write(buffers, array, count, form->item_size);
    memcpy(memory, &items, sizeof items);
    if (buffers->failed) Py_CLEAR(array);
    return array;
}

/* Takes over `shape`, which is NULL if making it failed. */
static PyObject *empty(const ArrayForm *form, PyObject *shape) {
    PyObject *function = form->state->kept[KEPT_NUMPY_EMPTY];
    PyObject *array =
        shape ? PyObject_CallFunctionObjArgs(function, shape, dtype_of(form), NULL) : NULL;
    Py_XDECREF(shape);
    return array;
}

static bool stock_open(Stock *stock, const ArrayForm *form, size_t count) {
    stock_close(stock);
    stock->owner = empty(form, Py_BuildValue(form->width ? "nnn" : "nn", (Py_ssize_t)count,
                                             (Py_ssize_t)form->rows, (Py_ssize_t)form->width));
    PyObject *view = stock->owner ? PyObject_GetItem(stock->owner, Py_Ellipsis) : NULL;
    Buffers buffers;
    buffers.count = buffers.failed = 0;
    stock->view = with_memory(&buffers, form, view, count * item_count(form), &stock->memory);
    buffers_release(&buffers);
    return stock->view != NULL;
}

/* Whether an array from it is still alive. Only the Stock and its view refer to an idle owner. */
static bool is_in_use(const Stock *stock) {
    return stock->view && (Py_REFCNT(stock->owner) > 2 || Py_REFCNT(stock->view) > 1);
}

/* Goes on with the first stock that is not in use, or else replaces the last. */
static bool restock(ArrayForm *form) {
    size_t count = clamped(SHARED_STOCK_BYTES / byte_count(form), 1, MOST_IN_STOCK);
    Stock *stock = form->stocks, *last = stock + form->stock_count - 1;
    while (stock < last && is_in_use(stock)) stock++;
    if ((!stock->view || is_in_use(stock)) && !stock_open(stock, form, count)) return false;
    form->current = (size_t)(stock - form->stocks);
    form->left = count;
    return true;
}

PyObject *array_new(Buffers *buffers, ArrayForm *form, void *memory) {
    if (buffers->failed || !form->stock_count) {
        PyObject *array = buffers->failed ? NULL : empty(form, new_ref(shape_of(form)));
        return with_memory(buffers, form, array, item_count(form), memory);
    }
    bool has_one = form->left || restock(form);
    const Stock *stock = &form->stocks[form->current];
    PyObject *array = has_one ? PySequence_GetItem(stock->view, (Py_ssize_t)--form->left) : NULL;
    char *items = array ? stock->memory + form->left * byte_count(form) : NULL;
    memcpy(memory, &items, sizeof items);
    buffers->failed = !array;
    return array;
}

PyObject *array_with_rows(Buffers *buffers, const ArrayForm *form, size_t rows, void *memory) {
    PyObject *shape = Py_BuildValue("nn", (Py_ssize_t)rows, (Py_ssize_t)form->width);
    return with_memory(buffers, form, empty(form, shape), rows * form->width, memory);
}

static bool has_dtype(const ArrayForm *form, PyObject *object) {
    PyObject *const *kept = form->state->kept;
    if ((PyObject *)Py_TYPE(object) != kept[KEPT_NUMPY_ARRAY]) return false;
    PyObject *dtype = PyObject_GetAttr(object, kept[KEPT_DTYPE_NAME]);
    Py_XDECREF(dtype);
    return dtype == dtype_of(form);
}

/* The memory of an array that plainly has the form, or else NULL with no exception. */
static void *plain_memory(Buffers *buffers, const ArrayForm *form, PyObject *object, int flags) {
    Py_buffer *view = &buffers->views[buffers->count];
    if (buffers->count == MAX_BUFFERS || !has_dtype(form, object) ||
        PyObject_GetBuffer(object, view, flags | PyBUF_ND) < 0) {
        PyErr_Clear();
        return NULL;
    }
    if (view->ndim != 1 + (form->width > 0) || (size_t)view->shape[0] != form->rows ||
        (size_t)view->len != byte_count(form) || (uintptr_t)view->buf % form->item_size) {
        PyBuffer_Release(view);
        return NULL;
    }
    buffers->count++;
    return view->buf;
}

PyObject *array_to_fill(Buffers *buffers, ArrayForm *form, PyObject *out, void *memory) {
    if (buffers->failed || out == Py_None) return array_new(buffers, form, memory);
    void *items = plain_memory(buffers, form, out, PyBUF_WRITABLE);
    memcpy(memory, &items, sizeof items);
    if (items) return new_ref(out);
    PyObject *checked = delegate("output", "OOO", out, shape_of(form), dtype_of(form));
    return with_memory(buffers, form, checked, item_count(form), memory);
}

const void *array_to_read(Buffers *buffers, const ArrayForm *form, PyObject *object,
                          const char *hook) {
    if (buffers->failed) return NULL;
    const void *items = plain_memory(buffers, form, object, PyBUF_SIMPLE);
    if (items) return items;
    PyObject *array = delegate(hook, "On", object, (Py_ssize_t)form->rows);
    if (!array) buffers->failed = true;
    items = buffer_to_read(buffers, array, item_count(form), form->item_size);
    Py_XDECREF(array); /* the buffer holds it */
    return items;
}
