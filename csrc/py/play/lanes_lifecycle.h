/* The C half of a Batch: its games, its opponents, and the guard that lets one caller in at a time.
 */
#ifndef SENET_PY_LANES_LIFECYCLE_H
#define SENET_PY_LANES_LIFECYCLE_H

#include "py/bots/bots.h"

#include <stdatomic.h>

#include "engine/play/batch.h"
#include "py/support/arrays.h"
#include "py/support/threads.h"

/* Quick work on so few lanes is done without giving up the GIL. */
enum { FEW_LANES = 64 };

/* The arrays with a row for each lane. */
typedef enum {
    FORM_FLAGS,
    FORM_NUMBERS,
    FORM_REWARDS,
    FORM_STATES,
    FORM_FEATURES,
    FORM_OBSERVATIONS,
    FORM_MASKS,
    FORM_SAVED,
    FORM_COUNT,
} Form;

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
    Threads threads;
    ArrayForm forms[FORM_COUNT];
    PyObject *no_observations; /* an array with no rows, which most steps give; NULL until used */
    atomic_bool in_use;
} LanesObject;

INLINE RulesObject *lanes_rules(const LanesObject *self, const Lane *lane) {
    return self->rules[batch_setup_index(&self->batch, lane)];
}

/* Raises if another call is at work, in this thread or any other. */
bool lanes_enter(LanesObject *self);
void lanes_leave(LanesObject *self);

/* Defines a method whose body has the batch to itself, and may take `buffers`. If it `settles`, the
 * lanes are up to date (batch_settle). `static` may go before it. */
#define LANES_METHOD(name, settles)                                                                \
    PyObject *name(LanesObject *self, ARGUMENTS);                                                  \
    static PyObject *name##_body(LanesObject *self, Buffers *buffers, ARGUMENTS);                  \
    PyObject *name(LanesObject *self, ARGUMENTS) {                                                 \
        if (!lanes_enter(self)) return NULL;                                                       \
        if (settles) batch_settle(&self->batch);                                                   \
        Buffers buffers;                                                                           \
        buffers.count = buffers.failed = 0;                                                        \
        PyObject *result = name##_body(self, &buffers, args, nargs, kwnames);                      \
        buffers_release(&buffers);                                                                 \
        lanes_leave(self);                                                                         \
        return result;                                                                             \
    }                                                                                              \
    static PyObject *name##_body(LanesObject *self, Buffers *buffers, ARGUMENTS)

/* Adds the lane's number to the exception that is set, by a hook. */
void lanes_name(const LanesObject *self, const char *hook, const Lane *lane);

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
