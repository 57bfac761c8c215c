/* What both kinds of sweep share. A sweep is one step of value iteration, made in place. */
#ifndef SENET_SWEEP_H
#define SENET_SWEEP_H

#include <stdatomic.h>

#include "engine/base/cpu.h"
#include "engine/game/rules.h"

/* A row makes the rows that read it stale when one update moves a value by more than the
 * tolerance, in 65,535ths. Smaller changes are added up for the residual, and passed on only when
 * that count is full: they are mostly rounding, which would keep every row stale. */
enum { SWEEP_TOLERANCE = 2, MAX_DRIFT = 250 };

typedef struct {
    atomic_bool stale; /* it needs an update */
    uint8_t drift;     /* how far its values have moved since it last marked its readers stale */
    union {
        uint8_t retreats; /* bit r: with a roll of r, some column moves backward to another row */
        bool held;        /* in general_sweep.h: it is not to be updated for now */
    };
} RowState;

/* Whether a row that has just changed by this much has moved, so that its readers need an update.
 */
INLINE bool note_change(RowState *state, int change, int tolerance) {
    int drift = state->drift + change;
    bool moved = change > tolerance || drift > MAX_DRIFT;
    state->drift = (uint8_t)(moved ? 0 : drift);
    return moved;
}

/* `mine` against `theirs` and the reverse lead into each other, so they are solved together. */
typedef struct {
    Rules rules;
    Kernel kernel;
    int pieces, columns; /* in a row */
    int side_count;      /* 1 if the two layers are the same */
    RowState *states;
    int slack;        /* what general_sweep.h adds to the tolerance */
    bool updates_all; /* nearly all rows are still moving, so all stay stale and none is marked */
} Sweep;

typedef struct {
    uint32_t updated, moved; /* rows; one has moved if its readers need an update */
} SweepCounts;

#endif
