/* The lane maps of a layer's moves. Many rows share each, so it is compiled once and numbered. */
#ifndef SENET_MAPS_H
#define SENET_MAPS_H

#include <stdatomic.h>

#include "shuffle.h"

enum { NO_LANE = 255, NO_MAP = -1 };

/* By lane, the lane that it reads, or NO_LANE. */
typedef union {
    uint8_t from[MAX_ROW_LANES];
    uint64_t words[MAX_ROW_LANES / 8];
} MapKey;

typedef struct {
    Shuffle *shuffles; /* by number */
    _Atomic(struct MapEntry *) *buckets;
    atomic_int count;
    int capacity;
    int words; /* of a key, that count */
    Kernel kernel;
} Maps;

/* False if there is no memory. Free it either way. */
bool maps_init(Maps *maps, int mine, int theirs, Kernel kernel);
void maps_free(Maps *maps);

/* The map's number; NO_MAP if it is new and there is no room. Threads may call at once. */
int maps_find(Maps *maps, const MapKey *key);

#endif
