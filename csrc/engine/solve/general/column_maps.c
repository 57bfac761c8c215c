#include "column_maps.h"

#include <stdlib.h>
#include <string.h>

enum { MAPS_PER_BUCKET = 32 };

typedef struct MapEntry {
    struct MapEntry *next;
    int number;
    uint64_t words[];
} MapEntry;

bool column_maps_init(ColumnMaps *maps, int mine, int theirs, Kernel kernel) {
    /* Far more than rules need. Memory that is never touched costs nothing. */
    maps->capacity = 1 << (6 + 2 * (mine + theirs));
    maps->words = (column_count(mine, theirs) + 7) / 8;
    maps->kernel = kernel;
    maps->count = 0;
    maps->shuffles = calloc(maps->capacity, sizeof *maps->shuffles);
    maps->buckets = calloc(maps->capacity / MAPS_PER_BUCKET, sizeof *maps->buckets);
    return maps->shuffles && maps->buckets;
}

void column_maps_free(ColumnMaps *maps) {
    for (int bucket = 0; maps->buckets && bucket < maps->capacity / MAPS_PER_BUCKET; bucket++) {
        for (MapEntry *entry = maps->buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            shuffle_free(&maps->shuffles[entry->number]);
            free(entry);
        }
    }
    free(maps->shuffles);
    free((void *)maps->buckets);
}

/* Two threads may both add a map, which only wastes a number. */
static int add_map(ColumnMaps *maps, const MapKey *key, _Atomic(MapEntry *) *bucket) {
    ColumnMap map = {0};
    for (int column = 0; column < 8 * maps->words; column++) {
        map.from[column] = key->from[column];
        if (key->from[column] != NO_COLUMN) add_column(&map.columns, column);
    }
    int number = maps->count++;
    MapEntry *entry = malloc(sizeof *entry + maps->words * sizeof *key->words);
    if (!entry || number >= maps->capacity ||
        !shuffle_compile(&maps->shuffles[number], &map, maps->kernel)) {
        free(entry);
        return NO_MAP;
    }
    entry->number = number;
    memcpy(entry->words, key->words, maps->words * sizeof *key->words);
    entry->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry)) continue;
    return number;
}

int column_maps_find(ColumnMaps *maps, const MapKey *key) {
    uint64_t hash = 0;
    for (int i = 0; i < maps->words; i++)
        hash = (hash ^ hash >> 29 ^ key->words[i]) * 0x9E3779B97F4A7C15U;
    _Atomic(MapEntry *) *bucket =
        &maps->buckets[(hash >> 32) * (uint64_t)(maps->capacity / MAPS_PER_BUCKET) >> 32];
    for (const MapEntry *entry = *bucket; entry; entry = entry->next) {
        int same = 0;
        while (same < maps->words && entry->words[same] == key->words[same]) same++;
        if (same == maps->words) return entry->number;
    }
    return add_map(maps, key, bucket);
}
