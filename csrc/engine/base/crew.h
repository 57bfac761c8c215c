/* How the engine, which has no threads, hands a short job to those of its caller. */
#ifndef SENET_CREW_H
#define SENET_CREW_H

#include "stop.h"

/* Work on `count` items that do not depend on each other. It is the first member of a struct that a
 * crew may copy, and that may not point into its caller's stack: when Python ends, it kills a
 * daemon thread without waiting for those that help it. */
typedef struct Job {
    /* Does the items from `first` up to `end`. Threads may call at once, for other items. It may
     * fail only by the Stop or for want of memory. */
    Status (*work)(const struct Job *self, size_t first, size_t end, Stop *stop);

    size_t count;

    /* The fewest items that are worth a call. Each `first` is a multiple of this. */
    size_t grain;

    size_t bytes; /* of the whole struct */
} Job;

/* The grain of work that takes only some nanoseconds for an item. */
enum { QUICK_GRAIN = 2048 };

typedef struct Crew {
    /* Returns when the job is done, or has failed and no thread is at work on it. */
    Status (*share)(const struct Crew *self, const Job *job, Stop *stop);
} Crew;

/* With no crew, the calling thread does it all. */
INLINE Status job_run(const Job *job, const Crew *crew, Stop *stop) {
    if (crew && job->count > job->grain) return crew->share(crew, job, stop);
    return job->work(job, 0, job->count, stop);
}

#endif
