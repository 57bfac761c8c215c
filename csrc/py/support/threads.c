#include "threads.h"

#include <stdatomic.h>
#include <stddef.h>

/* How long the calling thread works alone to learn the pace, and the least work for each thread. */
static const double TRIAL_SECONDS = 15e-6, SECONDS_PER_THREAD = 120e-6;

enum { WAKE_MICROSECONDS = 10000 };

/* A job under way. Nobody waits for a thread that is slow to start, so this lasts until the last
 * one has left it. Such a thread finds no items, and so touches nothing else. */
typedef struct {
    Stop stop; /* for the threads that were started */
    size_t threads;
    atomic_size_t begun, done, users;
    atomic_int status;
    PyThread_type_lock finished; /* released by a started thread that does the last items */
    max_align_t job[];           /* a copy */
} Sharing;

static bool has_failed(Stop *self) { return ((Sharing *)self)->status != STATUS_OK; }

static void note(Sharing *self, Status status) {
    int usual = STATUS_OK;
    atomic_compare_exchange_strong(&self->status, &usual, (int)status);
}

/* Guided self-scheduling: the shares shrink, so that the threads end together. Tells whether this
 * thread finished the job. After a failure the items are only counted off. */
static bool take_shares(Sharing *self, Stop *stop) {
    const Job *job = (const Job *)self->job;
    for (size_t first = self->begun; first < job->count;) {
        size_t left = job->count - first;
        size_t size = (left / (3 * self->threads * job->grain) + 1) * job->grain;
        if (size > left) size = left;
        if (!atomic_compare_exchange_weak(&self->begun, &first, first + size)) continue;
        if (stop_requested(stop)) note(self, STATUS_STOPPED);
        if (self->status == STATUS_OK) note(self, job->work(job, first, first + size, stop));
        if (atomic_fetch_add(&self->done, size) + size == job->count) return true;
        first = self->begun;
    }
    return false;
}

static void leave(Sharing *self) {
    if (--self->users == 0) free(self);
}

static void help(void *sharing) {
    Sharing *self = sharing;
    if (take_shares(self, &self->stop)) PyThread_release_lock(self->finished);
    leave(self);
}

/* A thread that cannot be started costs only time. Python reads its stack size under the GIL. */
static void start_helpers(Sharing *self) {
    PyGILState_STATE gil = PyGILState_Ensure();
    for (size_t i = 1; i < self->threads; i++) {
        self->users++;
        if (PyThread_start_new_thread(help, self) == (unsigned long)-1) self->users--;
    }
    PyGILState_Release(gil);
}

static Status share_from(size_t first, const Job *job, size_t threads, Stop *stop) {
    Sharing *self = malloc(sizeof *self + job->bytes);
    PyThread_type_lock finished = self ? PyThread_allocate_lock() : NULL;
    if (!finished) {
        free(self);
        return STATUS_NO_MEMORY;
    }
    *self = (Sharing){{has_failed}, threads, first, first, 1, STATUS_OK, finished};
    memcpy(self->job, job, job->bytes);
    PyThread_acquire_lock(finished, NOWAIT_LOCK);
    start_helpers(self);
    if (!take_shares(self, stop))
        while (PyThread_acquire_lock_timed(finished, WAKE_MICROSECONDS, 0) != PY_LOCK_ACQUIRED)
            if (stop_requested(stop)) note(self, STATUS_STOPPED);
    Status status = (Status)self->status;
    PyThread_release_lock(finished);
    PyThread_free_lock(finished);
    leave(self);
    return status;
}

static Status share(const Crew *crew, const Job *job, Stop *stop) {
    double began = clock_seconds(), spent = 0;
    size_t done = 0;
    for (size_t size = job->grain; spent < TRIAL_SECONDS && done + size < job->count; size *= 2) {
        Status status = job->work(job, done, done + size, stop);
        if (status != STATUS_OK) return status;
        done += size;
        spent = clock_seconds() - began;
    }
    size_t left = job->count - done, most = (size_t)((const Threads *)crew)->count;
    size_t threads = (size_t)(spent / (double)done * (double)left / SECONDS_PER_THREAD);
    if (threads > most) threads = most;
    if (threads > left / job->grain) threads = left / job->grain;
    if (threads < 2) return job->work(job, done, job->count, stop);
    return share_from(done, job, threads, stop);
}

Threads threads_up_to(int count) { return (Threads){{share}, count}; }
