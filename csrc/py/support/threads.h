/* A Crew of threads that last for one job.
 *
 * A step of a Batch is too short to go back to Python for a pool's threads. These never run Python
 * code and cannot raise, so the job may do neither. The calling thread starts on the job alone, and
 * calls for only as many others as its pace shows to be worth their start. */
#ifndef SENET_PY_THREADS_H
#define SENET_PY_THREADS_H

#include "state.h"

#include "engine/base/crew.h"

enum { MAX_THREADS = 1024 };

typedef struct {
    Crew crew;
    int count; /* the most, with the calling thread */
} Threads;

Threads threads_up_to(int count);

/* NULL for one thread. */
INLINE const Crew *crew_of(const Threads *threads) {
    return threads->count > 1 ? &threads->crew : NULL;
}

#endif
