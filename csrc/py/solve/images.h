/* The memory of layers, which Python owns: a dict from (mine, theirs) to a buffer. */
#ifndef SENET_PY_IMAGES_H
#define SENET_PY_IMAGES_H

#include "py/game/objects.h"

#include "engine/solve/table.h"

/* All zeros is none. Set the shape before holding any. */
typedef struct {
    Layers layers;
    Py_buffer views[MAX_SOLVED_PIECES + 1][MAX_SOLVED_PIECES + 1];
} Images;

/* Reads a tuple (mine, theirs), which must be a layer of a table with this shape. */
bool to_layer(const State *state, TableShape shape, PyObject *tuple, int *mine, int *theirs);

/* Raises and gives false if it cannot. Release the images either way. */
bool images_hold(Images *images, PyObject *dict, int mine, int theirs, bool writable);

void images_release(Images *images);

#endif
