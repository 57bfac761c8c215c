/* A sweep under rules beyond the classic ones, where each row has a list of its moves.
 *
 * No row knows which rows read it, so here `stale` stays on a row for one sweep after it has
 * moved, and each row looks for that mark on itself and on those that it reads. */
#ifndef SENET_GENERAL_SWEEP_H
#define SENET_GENERAL_SWEEP_H

#include "engine/solve/sweep.h"
#include "engine/solve/table.h"
#include "move_lists.h"

/* The values of one layer at one margin. */
typedef struct {
    Value *values;
    int side; /* whose lists it follows */
    /* By route. Where the game ends they are one value, in rows of no width. */
    const Value *sources[ROUTE_COUNT];
    size_t widths[ROUTE_COUNT];
} Sheet;

/* A sheet, and the one that has the same positions with the other side to throw. */
typedef struct {
    Sheet sheets[2];
    int count; /* 1 if they are the same */
} SheetPair;

typedef struct {
    MoveLists lists;
    SheetPair pairs[MAX_MARGINS];
    int pair_count;
} GeneralSweep;

/* `self` is all zeros. False if there is no memory. Free its lists either way. */
bool general_sweep_init(GeneralSweep *self, const Sweep *sweep, int mine, int theirs,
                        const Layers *layers);

/* Sets every value of a row to one half. */
void general_sweep_reset(const GeneralSweep *self, const Sweep *sweep, uint32_t row);

/* Updates those that need it among `count` rows from `first` on, in order. */
SweepCounts general_sweep_rows(const GeneralSweep *self, const Sweep *sweep, uint32_t first,
                               uint32_t count);

#endif
