/* The memory of layers, which Python owns: a dict from (mine, theirs) to a buffer. */
#ifndef SENET_PY_IMAGES_H
#define SENET_PY_IMAGES_H

#include "state.h"

#include "engine/table.h"

/* All zeros is none. */
typedef struct {
    Layers layers;
    Py_buffer views[MAX_SOLVED_PIECES + 1][MAX_SOLVED_PIECES + 1];
} Images;

/* Both raise and give false if they cannot. Release the images either way. */
bool images_hold(Images *images, PyObject *dict, int mine, int theirs, bool writable);
bool check_layer(int mine, int theirs);

void images_release(Images *images);

#endif
