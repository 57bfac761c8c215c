#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include "stop.h"

#include <time.h>

static bool never(Stop *self) { return false; }

Stop NEVER_STOP = {never};

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
