/* Runs the engine without the GIL, and lets Ctrl-C stop it. */
#ifndef SENET_PY_INTERRUPT_H
#define SENET_PY_INTERRUPT_H

#include "state.h"

#include "engine/base/stop.h"

typedef struct {
    Stop stop;               /* may be asked with or without the GIL */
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

enum { ROWS_BETWEEN_STOPS = 4096 };

/* The condition of a loop over `count` quick rows, of which `done` are done. */
INLINE bool goes_on(Interrupt *interrupt, size_t done, size_t count) {
    return done < count &&
           (!done || done % ROWS_BETWEEN_STOPS || !stop_requested(&interrupt->stop));
}

/* The same look for a signal, in a loop that holds the GIL and has no Interrupt. */
INLINE bool no_signal(size_t done) {
    return (done + 1) % ROWS_BETWEEN_STOPS || PyErr_CheckSignals() == 0;
}

#endif
