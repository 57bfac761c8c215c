#include "images.h"

#include "py/support/convert.h"
#include "py/support/errors.h"

static bool check_layer(int mine, int theirs) {
    bool ok = mine >= 1 && mine <= MAX_SOLVED_PIECES && theirs >= 1 && theirs <= MAX_SOLVED_PIECES;
    return ok || fail(PyExc_ValueError, "no table has a layer of %d against %d", mine, theirs);
}

bool to_layer(const State *state, TableShape shape, PyObject *tuple, int *mine, int *theirs) {
    UNPACK_TUPLE("a layer", tuple, "mine", "theirs");
    return to_int(state, argument[0], "mine", 1, shape.pieces, mine) &&
           to_int(state, argument[1], "theirs", 1, shape.pieces, theirs) &&
           check_layer(*mine, *theirs);
}

static bool view_image(Py_buffer *view, PyObject *image, TableShape shape, int mine, int theirs,
                       bool writable) {
    if (PyObject_GetBuffer(image, view, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) < 0) return false;
    if ((size_t)view->len == layer_bytes(shape, mine, theirs) &&
        (uintptr_t)view->buf % sizeof(Value) == 0)
        return true;
    PyBuffer_Release(view);
    return fail(PyExc_ValueError, "the layer of %d against %d is damaged: it must have %zu bytes",
                mine, theirs, layer_bytes(shape, mine, theirs));
}

bool images_hold(Images *images, PyObject *dict, int mine, int theirs, bool writable) {
    if (!check_layer(mine, theirs)) return false;
    if (images->layers.of[mine][theirs]) return true;
    PyObject *key = Py_BuildValue("ii", mine, theirs);
    PyObject *image = key ? PyObject_GetItem(dict, key) : NULL;
    Py_buffer *view = &images->views[mine][theirs];
    bool ok = image && view_image(view, image, images->layers.shape, mine, theirs, writable);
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

static bool to_shape(const State *state, PyObject *object, TableShape *shape) {
    const RulesObject *rules = to_instance(state->types[TYPE_RULES], object, "rules");
    if (rules) *shape = shape_of(&rules->rules);
    return rules;
}

static PyObject *image_size(PyObject *module, ARGUMENTS) {
    UNPACK("image_size", 2, "rules", "layer");
    const State *state = PyModule_GetState(module);
    TableShape shape;
    int mine, theirs;
    if (!to_shape(state, argument[0], &shape) ||
        !to_layer(state, shape, argument[1], &mine, &theirs))
        return NULL;
    return Py_BuildValue("nn", (Py_ssize_t)layer_blocks(shape, mine, theirs),
                         (Py_ssize_t)layer_bytes(shape, mine, theirs));
}

static PyObject *image_checksums(PyObject *module, ARGUMENTS) {
    UNPACK("image_checksums", 7, "image", "rules", "key", "layer", "first", "count", "write");
    const State *state = PyModule_GetState(module);
    TableShape shape;
    uint64_t key;
    int mine, theirs;
    size_t first, count;
    bool write;
    Py_buffer view;
    if (!to_shape(state, argument[1], &shape) ||
        !to_whole(state, argument[2], "key", 0, UINT64_MAX, &key) ||
        !to_layer(state, shape, argument[3], &mine, &theirs) ||
        !to_size(state, argument[4], "first", layer_blocks(shape, mine, theirs), &first) ||
        !to_size(state, argument[5], "count", layer_blocks(shape, mine, theirs) - first, &count) ||
        !to_flag(state, argument[6], "write", &write) ||
        !view_image(&view, argument[0], shape, mine, theirs, write))
        return NULL;
    PyThreadState *released = PyEval_SaveThread();
    if (write) layer_seal(view.buf, shape, key, mine, theirs, first, count);
    bool intact = write || layer_intact(view.buf, shape, key, mine, theirs, first, count);
    PyEval_RestoreThread(released);
    PyBuffer_Release(&view);
    return PyBool_FromLong(intact);
}

PyMethodDef image_functions[] = {
    {"image_size", WITH_ARGUMENTS(image_size),
     "image_size($module, rules, layer, /)\n--\n\nA layer's number of blocks, and of bytes."},
    {"image_checksums", WITH_ARGUMENTS(image_checksums),
     "image_checksums($module, image, rules, key, layer, first, count, write, /)\n--\n\n"
     "Whether the checksums of some blocks are right, having first written them if asked."},
    {NULL},
};
