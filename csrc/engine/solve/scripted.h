/* sweep.h for rules beyond the classic ones: value iteration on rows that have scripts.
 *
 * No row knows which rows read it, so here `stale` stays on a row for one sweep after it has
 * moved, and each row looks for that mark on itself and on those that it reads. */
#ifndef SENET_SCRIPTED_H
#define SENET_SCRIPTED_H

#include "script.h"
#include "sweep.h"
#include "table.h"

/* The values of one layer at one margin. */
typedef struct {
    Value *values;
    int side; /* whose scripts it follows */
    /* By route. Where the game ends they are one value, in rows of no width. */
    const Value *sources[ROUTE_COUNT];
    size_t widths[ROUTE_COUNT];
} Sheet;

/* A sheet, and the one that has the same positions with the other side to throw. */
typedef struct {
    Sheet sheets[2];
    int count; /* 1 if they are the same */
} Couple;

typedef struct {
    Scripts scripts;
    Couple couples[MAX_MARGINS];
    int couple_count;
} Scripted;

/* `self` is all zeros, and `sweep` has all but its sides. False if there is no memory. Free its
 * scripts either way. */
bool scripted_init(Scripted *self, const Sweep *sweep, int mine, int theirs, const Layers *layers);

/* Sets every value of a row to one half. */
void scripted_reset(const Scripted *self, const Sweep *sweep, uint32_t row);

/* Updates those that need it among `count` rows from `first` on, in order. */
SweepCounts scripted_rows(const Scripted *self, const Sweep *sweep, uint32_t first, uint32_t count);

#endif
