#include "images.h"

#include "errors.h"
#include "objects.h"

bool check_layer(int mine, int theirs) {
    bool ok = mine >= 1 && mine <= MAX_SOLVED_PIECES && theirs >= 1 && theirs <= MAX_SOLVED_PIECES;
    return ok || fail(PyExc_ValueError, "no table has a layer of %d against %d", mine, theirs);
}

static bool view_image(Py_buffer *view, PyObject *image, int mine, int theirs, bool writable) {
    if (PyObject_GetBuffer(image, view, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) < 0) return false;
    if ((size_t)view->len == layer_bytes(mine, theirs) && (uintptr_t)view->buf % sizeof(Value) == 0)
        return true;
    PyBuffer_Release(view);
    return fail(PyExc_ValueError, "the layer of %d against %d is damaged: it must have %zu bytes",
                mine, theirs, layer_bytes(mine, theirs));
}

bool images_hold(Images *images, PyObject *dict, int mine, int theirs, bool writable) {
    if (!check_layer(mine, theirs)) return false;
    if (images->layers.of[mine][theirs]) return true;
    PyObject *key = Py_BuildValue("ii", mine, theirs);
    PyObject *image = key ? PyObject_GetItem(dict, key) : NULL;
    Py_buffer *view = &images->views[mine][theirs];
    bool ok = image && view_image(view, image, mine, theirs, writable);
    if (ok) images->layers.of[mine][theirs] = view->buf;
    Py_XDECREF(image);
    Py_XDECREF(key);
    return ok;
}

void images_release(Images *images) {
    for (int mine = 1; mine <= MAX_SOLVED_PIECES; mine++) {
        for (int theirs = 1; theirs <= MAX_SOLVED_PIECES; theirs++) {
            if (images->layers.of[mine][theirs]) PyBuffer_Release(&images->views[mine][theirs]);
            images->layers.of[mine][theirs] = NULL;
        }
    }
}

static PyObject *image_size(PyObject *module, PyObject *args) {
    int mine, theirs;
    if (!PyArg_ParseTuple(args, "ii", &mine, &theirs) || !check_layer(mine, theirs)) return NULL;
    return Py_BuildValue("nn", (Py_ssize_t)layer_blocks(mine, theirs),
                         (Py_ssize_t)layer_bytes(mine, theirs));
}

static PyObject *image_checksums(PyObject *module, PyObject *args) {
    PyObject *image;
    unsigned long long key;
    int mine, theirs, write;
    Py_ssize_t first, count;
    Py_buffer view;
    if (!PyArg_ParseTuple(args, "OK(ii)nnp", &image, &key, &mine, &theirs, &first, &count,
                          &write) ||
        !check_layer(mine, theirs))
        return NULL;
    if (first < 0 || count < 0 || (size_t)first + (size_t)count > layer_blocks(mine, theirs))
        return PyErr_Format(PyExc_ValueError, "the layer has no such blocks");
    if (!view_image(&view, image, mine, theirs, write)) return NULL;
    PyThreadState *released = PyEval_SaveThread();
    if (write) layer_seal(view.buf, key, mine, theirs, first, count);
    bool intact = write || layer_intact(view.buf, key, mine, theirs, first, count);
    PyEval_RestoreThread(released);
    PyBuffer_Release(&view);
    return PyBool_FromLong(intact);
}

PyMethodDef image_functions[] = {
    {"image_size", image_size, METH_VARARGS,
     "image_size($module, mine, theirs, /)\n--\n\nA layer's number of blocks, and of bytes."},
    {"image_checksums", image_checksums, METH_VARARGS,
     "image_checksums($module, image, key, layer, first, count, write, /)\n--\n\n"
     "Whether the checksums of some blocks are right, having first written them if asked."},
    {NULL},
};
