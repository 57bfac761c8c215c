#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/dispatch.h"
#include "shuffle.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tables are stored little-endian");

size_t layer_blocks(TableShape shape, int mine, int theirs) {
    return (layer_size(shape, mine, theirs) + SHUFFLE_OVERREAD + BLOCK_VALUES - 1) / BLOCK_VALUES;
}

size_t layer_bytes(TableShape shape, int mine, int theirs) {
    return layer_blocks(shape, mine, theirs) * (BLOCK_BYTES + sizeof(uint64_t));
}

/* One to one in either argument, so a change to one word of a block always changes its sum. */
INLINE uint64_t mix(uint64_t sum, uint64_t word) {
    uint64_t product = (sum ^ word) * 0x9E3779B97F4A7C15U;
    return product ^ product >> 32;
}

static uint64_t checksum(const Value *image, uint64_t key, int mine, int theirs, size_t block) {
    enum { STRANDS = 8 };
    const char *bytes = (const char *)image + block * BLOCK_BYTES;
    uint64_t strands[STRANDS] = {0}, word;
    for (size_t at = 0; at < BLOCK_BYTES; at += sizeof strands) {
        for (int i = 0; i < STRANDS; i++) {
            memcpy(&word, bytes + at + i * sizeof word, sizeof word);
            strands[i] = mix(strands[i], word);
        }
    }
    uint64_t sum = mix(key, block << 8 | (unsigned)(mine << 4 | theirs));
    for (int i = 0; i < STRANDS; i++) sum = mix(sum, strands[i]);
    return sum;
}

static size_t checksum_offset(TableShape shape, int mine, int theirs, size_t block) {
    return layer_blocks(shape, mine, theirs) * BLOCK_BYTES + block * sizeof(uint64_t);
}

void layer_seal(Value *image, TableShape shape, uint64_t key, int mine, int theirs, size_t first,
                size_t count) {
    for (size_t block = first; block < first + count; block++) {
        uint64_t sum = checksum(image, key, mine, theirs, block);
        memcpy((char *)image + checksum_offset(shape, mine, theirs, block), &sum, sizeof sum);
    }
}

bool layer_intact(const Value *image, TableShape shape, uint64_t key, int mine, int theirs,
                  size_t first, size_t count) {
    for (size_t block = first; block < first + count; block++) {
        uint64_t sum;
        memcpy(&sum, (const char *)image + checksum_offset(shape, mine, theirs, block), sizeof sum);
        if (sum != checksum(image, key, mine, theirs, block)) return false;
    }
    return true;
}

bool table_init(Table *table, const Layers *layers, uint64_t key) {
    *table = (Table){.layers = *layers, .key = key};
    for (int mine = 1; mine <= MAX_SOLVED_PIECES; mine++) {
        for (int theirs = 1; theirs <= MAX_SOLVED_PIECES; theirs++) {
            if (!layers->of[mine][theirs]) continue;
            table->checked[mine][theirs] =
                calloc(layer_blocks(layers->shape, mine, theirs), sizeof(atomic_bool));
            if (!table->checked[mine][theirs]) return false;
        }
    }
    return true;
}

void table_free(Table *table) {
    for (int mine = 1; mine <= MAX_SOLVED_PIECES; mine++)
        for (int theirs = 1; theirs <= MAX_SOLVED_PIECES; theirs++)
            free(table->checked[mine][theirs]);
    *table = (Table){0};
}

INLINE size_t look_up(const Table *table, TableShape shape, const Board *boards,
                      const TurnState *turn_states, size_t count, float *values) {
    /* Nearly every look-up misses the cache, so a group's reads all start before any is used. */
    enum { GROUP = 32 };
    for (size_t first = 0; first < count; first += GROUP) {
        size_t end = count - first < GROUP ? count : first + GROUP;
        uint64_t indexes[GROUP];
        for (size_t i = first; i < end; i++) {
            int mine = house_count(boards[i].mine), theirs = house_count(boards[i].theirs);
            if (mine > MAX_SOLVED_PIECES || theirs > MAX_SOLVED_PIECES) return i;
            uint64_t index = indexes[i - first] = index_on(shape.track, boards[i]);
            if (!mine || !theirs) continue;
            if (!table->layers.of[mine][theirs]) return i;
            if (shape.counted) {
                int margin = margin_of(turn_states[i]);
                if (!holds_margin(shape, mine, theirs, margin)) return i;
                index = indexes[i - first] += sheet_start(shape, mine, theirs, margin);
            }
            __builtin_prefetch(&table->layers.of[mine][theirs][index]);
            __builtin_prefetch(&table->checked[mine][theirs][index / BLOCK_VALUES]);
        }
        for (size_t i = first; i < end; i++) {
            int mine = house_count(boards[i].mine), theirs = house_count(boards[i].theirs);
            if (!mine || !theirs) {
                values[i] = (float)final_halves(shape, mine,
                                                shape.counted ? margin_of(turn_states[i]) : 0) /
                            2;
                continue;
            }
            const Value *image = table->layers.of[mine][theirs];
            size_t index = indexes[i - first], block = index / BLOCK_VALUES;
            atomic_bool *checked = &table->checked[mine][theirs][block];
            if (UNLIKELY(!atomic_load_explicit(checked, memory_order_relaxed))) {
                if (!layer_intact(image, shape, table->key, mine, theirs, block, 1)) return i;
                atomic_store_explicit(checked, true, memory_order_relaxed);
            }
            values[i] = (float)image[index] / VALUE_WON;
        }
    }
    return count;
}

/* Dispatched, as counting bits is slow without the instruction for it. */
INLINE size_t table_values_body(Kernel kernel, const Table *table, const Board *boards,
                                const TurnState *turn_states, size_t count, float *values) {
    TableShape shape = table->layers.shape;
    if (shape.track == DRY_TRACK && !shape.counted)
        return look_up(table, (TableShape){.track = DRY_TRACK}, boards, NULL, count, values);
    return look_up(table, shape, boards, turn_states, count, values);
}

DISPATCHED(size_t, table_values,
           (const Table *table, const Board *boards, const TurnState *turn_states, size_t count,
            float *values),
           table, boards, turn_states, count, values);
