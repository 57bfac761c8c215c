/* The arithmetic of a row in hand, which both kinds of sweep share. */
#ifndef SENET_ROW_VALUES_H
#define SENET_ROW_VALUES_H

#include "shuffle.h"

enum {
    /* A row has settled once a pass changes it this many times less than the first did. To go
     * further is wasted, as the rows that it reads are still moving too. */
    SETTLING = 16,
    MAX_PASSES = 16,
};

typedef struct {
    _Alignas(64) Value of[MAX_ROW_COLUMNS + SHUFFLE_OVERREAD];
} RowValues;

/* A row's columns, rounded up to whole vectors. */
INLINE int padded_columns(Kernel kernel, int columns) {
    return (columns + vector_values(kernel) - 1) & -vector_values(kernel);
}

INLINE Value inverter(bool handover) { return (Value)-handover; }

INLINE Value larger(Value a, Value b) { return a > b ? a : b; }
INLINE Value distance(Value a, Value b) { return larger(a, b) - (a < b ? a : b); }

/* Sets each column to the mean over the rolls of its best move, and returns the largest change.
 * Halves round to even, or the error would drift to one side. `odds` is by place, and
 * `staying` is cleared for the next pass. */
INLINE Value average(RowValues *restrict now, const RowValues *restrict leaving,
                     RowValues *restrict staying, const int *restrict odds, int padded) {
    Value change = 0;
    for (int column = 0; column < padded; column++) {
        Value high = 0, wrapped = 0;
        for (int r = 0; r < ROLL_PLACES; r++) {
            Value best = larger(leaving[r].of[column], staying[r].of[column]);
            staying[r].of[column] = 0;
            high += (Value)((best >> 4) * odds[r + 1]);
            wrapped += (Value)(best * odds[r + 1]);
        }
        Value low = (Value)(wrapped - (high << 4));
        Value odd = (Value)(high + (low >> 4)) & 1;
        Value mean = (Value)(high + ((Value)(low + odd + 7) >> 4));
        change = larger(change, distance(mean, now->of[column]));
        now->of[column] = mean;
    }
    return change;
}

#endif
