/* The moves of whole rows, under any rules.
 *
 * Beyond the classic rules a move can depend on the whole board, so its cases cannot be listed
 * beforehand. Instead the move generator plays every move of every column of a row once. Those that
 * take one piece to the same row are written down as one ListedMove, which every sweep reads. */
#ifndef SENET_MOVE_LISTS_H
#define SENET_MOVE_LISTS_H

#include "column_maps.h"
#include "engine/solve/table_shape.h"

/* What a ply does to the numbers of pieces. */
typedef enum { PLY_QUIET, PLY_BEARS_OFF, PLY_CAPTURES, PLY_KINDS } PlyKind;

/* A ply's kind and who throws next, which together pick the layer that it leads to. */
enum { ROUTE_COUNT = 2 * PLY_KINDS };
INLINE unsigned route_of(PlyKind kind, bool handover) { return 2 * kind + handover; }
INLINE PlyKind route_kind(unsigned route) { return (PlyKind)(route / 2); }
INLINE bool route_hands_over(unsigned route) { return route & 1; }

typedef struct {
    uint32_t route : 3, place : 3; /* the roll's place, less one */
    uint32_t row : 26;             /* 0 if the game is over */
    uint32_t map;                  /* its number in `maps` */
} ListedMove;

/* One side of one row. */
typedef struct {
    uint32_t leaving, count; /* the moves that lead to other rows come first */
    ListedMove moves[];
} MoveList;

/* For a layer and its reverse. */
typedef struct {
    const Rules *rules;
    Track track;
    int mine, theirs, side_count;
    ColumnMaps maps;
    const MoveList **of_row; /* its first side's. The other's follows that */
    _Atomic(struct Chunk *) chunks;
    /* By a colouring in which bit i is set if the i-th piece from the front is the thrower's. */
    uint8_t columns[1 << MAX_ROW_PIECES];
    uint16_t colourings[2][MAX_ROW_COLUMNS]; /* by side and column */
} MoveLists;

INLINE const MoveList *next_list(const MoveList *list) {
    return (const MoveList *)(list->moves + list->count);
}

/* `lists` is all zeros, and `rules` outlives it. False if there is no memory. Free it either
 * way. */
bool move_lists_init(MoveLists *lists, const Rules *rules, int mine, int theirs, Kernel kernel);
void move_lists_free(MoveLists *lists);

/* Writes the lists of `count` rows from `first` on. False if there is no memory. Threads may call
 * at once, for different rows. */
bool move_lists_write(MoveLists *lists, uint32_t first, uint32_t count);

#endif
