/* Solved values, looked up in layers that may be mapped from files and so cannot be trusted.
 *
 * A layer's image is its values, zeros up to a whole number of blocks, and then a checksum for
 * each block. A block is checked when it is first used. All numbers are little-endian. */
#ifndef SENET_TABLE_H
#define SENET_TABLE_H

#include <stdatomic.h>

#include "table_shape.h"

enum { BLOCK_BYTES = 4096, BLOCK_VALUES = BLOCK_BYTES / sizeof(Value) };

/* Images, by the pieces of the side to throw and of the other; NULL where there is none. */
typedef struct {
    TableShape shape;
    Value *of[MAX_SOLVED_PIECES + 1][MAX_SOLVED_PIECES + 1];
} Layers;

typedef struct {
    Layers layers;
    uint64_t key; /* enters every checksum, so that another table's layers fail them */
    atomic_bool *checked[MAX_SOLVED_PIECES + 1][MAX_SOLVED_PIECES + 1]; /* by block */
} Table;

size_t layer_blocks(TableShape shape, int mine, int theirs);
size_t layer_bytes(TableShape shape, int mine, int theirs);

/* Both work on `count` blocks from `first` on: one writes their checksums, and the other tells
 * whether they all match. */
void layer_seal(Value *image, TableShape shape, uint64_t key, int mine, int theirs, size_t first,
                size_t count);
bool layer_intact(const Value *image, TableShape shape, uint64_t key, int mine, int theirs,
                  size_t first, size_t count);

/* The images must outlive the table. False if there is no memory. Free it either way. */
bool table_init(Table *table, const Layers *layers, uint64_t key);
void table_free(Table *table);

/* Writes each board's value, 0 to 1, for its side to throw; a board may be a finished game.
 * `turn_states` has the rest of each position, and is read only if games end by count.
 * Returns `count`, or else the index of a board whose sheet is missing or whose block is damaged.
 * Threads may call at once. */
size_t table_values(const Table *table, const Board *boards, const TurnState *turn_states,
                    size_t count, float *values);

#endif
