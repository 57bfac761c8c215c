/* The column maps of a layer's moves. Many rows share each, so it is compiled once and numbered. */
#ifndef SENET_COLUMN_MAPS_H
#define SENET_COLUMN_MAPS_H

#include <stdatomic.h>

#include "engine/solve/shuffle.h"

enum { NO_COLUMN = 255, NO_MAP = -1 };

/* By column, the column that it reads, or NO_COLUMN. */
typedef union {
    uint8_t from[MAX_ROW_COLUMNS];
    uint64_t words[MAX_ROW_COLUMNS / 8];
} MapKey;

typedef struct {
    Shuffle *shuffles; /* by number */
    _Atomic(struct MapEntry *) *buckets;
    atomic_int count;
    int capacity;
    int words; /* of a key, that count */
    Kernel kernel;
} ColumnMaps;

/* False if there is no memory. Free it either way. */
bool column_maps_init(ColumnMaps *maps, int mine, int theirs, Kernel kernel);
void column_maps_free(ColumnMaps *maps);

/* The map's number; NO_MAP if it is new and there is no room. Threads may call at once. */
int column_maps_find(ColumnMaps *maps, const MapKey *key);

#endif
