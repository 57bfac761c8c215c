/* Python's text for the engine, and the engine's refusals for Python. */
#ifndef SENET_PY_TEXT_CONVERT_H
#define SENET_PY_TEXT_CONVERT_H

#include "py/support/state.h"

#include "engine/text/text.h"

/* A str's UTF-8, borrowed. */
bool to_slice(PyObject *object, const char *what, Slice *slice);

/* Raises the text as a ValueError, frees it, and gives NULL. */
PyObject *raise_fault(Text *fault);

#endif
