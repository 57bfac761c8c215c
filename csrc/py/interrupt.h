/* Runs the engine without the GIL, and lets Ctrl-C stop it. */
#ifndef SENET_PY_INTERRUPT_H
#define SENET_PY_INTERRUPT_H

#include "state.h"

#include "engine/stop.h"

typedef struct {
    Stop stop;
    PyThreadState *released; /* NULL while the GIL is held */
    double next_poll;
    bool fired; /* the exception that is set came from a signal or from `poll` */

    /* May be set after interrupt_begin: called with *progress at each poll, it stops the work by
     * raising. Signals reach only the main thread, so this is how the others are stopped. */
    PyObject *poll;
    const size_t *progress;
} Interrupt;

/* Work of a few microseconds is better done without giving up the GIL. */
void interrupt_begin(Interrupt *interrupt, bool release);

/* Takes the GIL back. Unless the status is STATUS_OK, gives false with an exception set. */
bool interrupt_end(Interrupt *interrupt, Status status);

#endif
