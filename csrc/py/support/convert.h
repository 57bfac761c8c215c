/* Python's values into the engine's and back. Each `to_` function returns false or NULL with an
 * exception that says what would be right. They may run Python code, so call them first. */
#ifndef SENET_PY_CONVERT_H
#define SENET_PY_CONVERT_H

#include "arguments.h"

INLINE bool is_given(PyObject *object) { return object && object != Py_None; }

/* Whether it is Python's bool or NumPy's. */
bool is_bool(const State *state, PyObject *object);

/* Whether it is an integer, NumPy's too, and no bool. */
bool is_whole(const State *state, PyObject *object);

/* `what` names the argument. */
bool to_whole(const State *state, PyObject *object, const char *what, uint64_t low, uint64_t high,
              uint64_t *out);
bool to_int(const State *state, PyObject *object, const char *what, int low, int high, int *out);
bool to_flag(const State *state, PyObject *object, const char *what, bool *out);
bool to_size(const State *state, PyObject *object, const char *what, size_t most, size_t *out);

/* The object itself, borrowed, if it is of that type. */
void *to_instance(PyTypeObject *type, PyObject *object, const char *what);

/* The contents of a bytes object or, in UTF-8, of a str. Borrowed; `size` may be NULL. */
const uint8_t *to_bytes(PyObject *object, const char *what, size_t *size);
const char *to_text(PyObject *object, const char *what, size_t *size);

/* The index of one of `count` words; -1 on failure. */
int to_choice(PyObject *object, const char *what, const char *const *words, int count);

/* A roll that these dice can give. */
bool to_roll(const State *state, Dice dice, PyObject *object, Roll *out);

/* A Side, its number or its name. */
bool to_side(const State *state, PyObject *object, const char *what, Side *out);

/* An iterable of different houses. */
bool to_houses(const State *state, PyObject *object, const char *what, Houses *out);

/* An iterable of different rolls of any dice, as bits. */
bool to_rolls(const State *state, PyObject *object, const char *what, uint32_t *out);

/* The seed's bytes, or fresh ones for None (or NULL). */
PyObject *to_seed(const State *state, PyObject *object);

/* A tuple of at most `limit` items from any iterable but text. */
PyObject *to_tuple(PyObject *object, const char *what, Py_ssize_t limit);

/* NOBODY gives None. */
INLINE PyObject *side_new(const State *state, Side side) { return new_ref(kept_side(state, side)); }

PyObject *houses_new(const State *state, Houses houses);

#endif
