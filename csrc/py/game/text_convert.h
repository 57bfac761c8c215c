/* The engine's text to Python and back. */
#ifndef SENET_PY_TEXT_CONVERT_H
#define SENET_PY_TEXT_CONVERT_H

#include "py/support/state.h"

#include "engine/text/text.h"

/* A str's UTF-8, borrowed. */
bool to_slice(PyObject *object, const char *what, Slice *slice);

/* Each of these frees the text. The second raises it as a ValueError, and gives NULL. */
PyObject *str_new(Text *text);
PyObject *raise_fault(Text *fault);

#endif
