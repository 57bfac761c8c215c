/* The C half of a Batch: its games, its opponents, and the guard that lets one caller in at a time.
 */
#ifndef SENET_PY_LANES_LIFECYCLE_H
#define SENET_PY_LANES_LIFECYCLE_H

#include "py/bots/bots.h"

#include <stdatomic.h>

#include "engine/play/batch.h"

/* Each opponent once for each setup, in the order of a Batch's players. */
typedef struct {
    Bot *bots;
    Player **players;
    size_t count;
} Pool;

typedef struct {
    PyObject_HEAD
    State *state;
    RulesObject **rules; /* for each setup */
    Batch batch;
    Pool pool;
    atomic_bool in_use;
} LanesObject;

INLINE RulesObject *lanes_rules(const LanesObject *self, const Lane *lane) {
    return self->rules[batch_setup_index(&self->batch, lane)];
}

/* Raises if another call is at work, in this thread or any other. */
bool lanes_enter(LanesObject *self);
void lanes_leave(LanesObject *self);

/* Gives up the GIL, unless the work is too small for that to pay. */
void lanes_begin(LanesObject *self, Interrupt *interrupt);

/* As interrupt_end, after a call that may have asked the opponents. */
bool lanes_end(LanesObject *self, Interrupt *interrupt, Status status);

PyObject *lanes_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs);
int lanes_traverse(LanesObject *self, visitproc visit, void *arg);
int lanes_clear(LanesObject *self);
void lanes_dealloc(LanesObject *self);

/* Puts a tuple of bots in the opponents' place, and lets them catch up. */
bool lanes_set_opponents(LanesObject *self, PyObject *bots);

#endif
