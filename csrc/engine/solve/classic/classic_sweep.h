/* A sweep under classic rules, where a row's moves come from tables made beforehand. */
#ifndef SENET_CLASSIC_SWEEP_H
#define SENET_CLASSIC_SWEEP_H

#include "engine/solve/sweep.h"
#include "row_moves.h"

/* One layer of the pair being solved. Every array has SHUFFLE_OVERREAD values to spare. */
typedef struct {
    Value *values;
    /* Where bearing off leads: [0] if the same side throws again, [1] if the other does. Both are
     * NULL if it wins. */
    const Value *smaller[2];
    int smaller_columns;
    RowMoves moves;
} SweepSide;

typedef struct {
    SweepSide sides[2];
    Sweep sweep;
} ClassicSweep;

/* Updates the stale rows among `count` from `first` on, in order. */
SweepCounts classic_sweep_rows(const ClassicSweep *self, uint32_t first, uint32_t count);

#endif
