/* How a long job learns that it should give up, and how it says why it did. */
#ifndef SENET_STOP_H
#define SENET_STOP_H

#include "types.h"

/* A job asks at least every few milliseconds. Once the answer is yes, it stays yes. */
typedef struct Stop {
    bool (*requested)(struct Stop *self);
} Stop;

INLINE bool stop_requested(Stop *stop) { return stop->requested(stop); }

/* For work that is known to be short. */
extern Stop NEVER_STOP;

typedef enum {
    STATUS_OK,
    STATUS_STOPPED, /* by a Stop, an evaluator or a player, which knows the cause */
    STATUS_NO_MEMORY,
} Status;

/* Seconds on a clock that never goes back. */
double clock_seconds(void);

#endif
