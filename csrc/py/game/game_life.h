/* How a Game comes to be and ends: from arguments, from another Game, from a pickle. */
#ifndef SENET_PY_GAME_LIFE_H
#define SENET_PY_GAME_LIFE_H

#include "objects.h"

#include "py/support/errors.h"
#include "referee.h"

INLINE bool game_is_ready(GameObject *self) { return self->rules || not_initialised(self); }

INLINE Situation game_situation(const Game *game) {
    return (Situation){game->setup.rules, game->position, game->roll, game->outcome != IN_PLAY};
}

PyObject *game_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs);
int game_tp_init(GameObject *self, PyObject *args, PyObject *kwargs);
void game_dealloc(GameObject *self);

/* These take a game that is ready. A copy, or with `sticks` a fork. */
PyObject *game_duplicate(GameObject *self, SticksObject *sticks);

/* (version, setup, seed, script, actions, skip_forced, the side that resigned, attributes) */
PyObject *game_getstate(GameObject *self);
PyObject *game_setstate(GameObject *self, PyObject *saved);

#endif
