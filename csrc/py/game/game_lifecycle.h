/* How a Game comes to be and ends: from arguments, a record, another Game or a pickle. */
#ifndef SENET_PY_GAME_LIFECYCLE_H
#define SENET_PY_GAME_LIFECYCLE_H

#include "objects.h"

#include "engine/text/record_reader.h"
#include "py/support/errors.h"
#include "referee.h"

INLINE bool game_is_ready(GameObject *self) { return self->rules || not_initialised(self); }

INLINE Situation game_situation(const Game *game) {
    return (Situation){game->setup.rules, game->position, game->roll, game->outcome != IN_PLAY};
}

PyObject *game_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs);
int game_tp_init(GameObject *self, PyObject *args, PyObject *kwargs);
void game_dealloc(GameObject *self);

/* A borrowed Game that is ready. */
GameObject *to_game(const State *state, PyObject *object);

/* Takes over the record's game. */
PyObject *game_from_record(State *state, Record *record);

/* Borrowed, while the game is locked. Empty if it has none. */
INLINE Slice game_seed(const GameObject *self) {
    if (!self->sticks) return slice_of("");
    const char *bytes = PyBytes_AsString(self->sticks->seed);
    return (Slice){bytes, bytes + PyBytes_Size(self->sticks->seed)};
}

/* These take a game that is ready. A copy, or with `sticks` a fork. */
PyObject *game_duplicate(GameObject *self, SticksObject *sticks);

/* (version, setup, seed, script, actions, skip_forced, the side that resigned, attributes) */
PyObject *game_getstate(GameObject *self);
PyObject *game_setstate(GameObject *self, PyObject *saved);

#endif
