/* Scripts: the moves of whole rows, under any rules.
 *
 * Beyond the classic rules a move can depend on the whole board, so rowmoves.h cannot list its
 * cases beforehand. Instead the move generator plays every move of every lane of a row once. Those
 * that take one piece to the same row are written down as one cue, which every sweep then reads. */
#ifndef SENET_SCRIPT_H
#define SENET_SCRIPT_H

#include "maps.h"
#include "shape.h"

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
} Cue;

/* One side of one row. */
typedef struct {
    uint32_t leaving, count; /* the cues that lead to other rows come first */
    Cue cues[];
} Script;

/* For a layer and its reverse. */
typedef struct {
    const Rules *rules;
    Track track;
    int mine, theirs, side_count;
    Maps maps;
    const Script **of_row; /* its first side's. The other's follows that */
    _Atomic(struct Page *) pages;
    /* By a colouring in which bit i is set if the i-th piece from the front is the thrower's. */
    uint8_t lanes[1 << MAX_ROW_PIECES];
    uint16_t colourings[2][MAX_ROW_LANES]; /* by side and lane */
} Scripts;

INLINE const Script *next_script(const Script *script) {
    return (const Script *)(script->cues + script->count);
}

/* `scripts` is all zeros, and `rules` outlives it. False if there is no memory. Free it either
 * way. */
bool scripts_init(Scripts *scripts, const Rules *rules, int mine, int theirs, Kernel kernel);
void scripts_free(Scripts *scripts);

/* Writes those of `count` rows from `first` on. False if there is no memory. Threads may call at
 * once, for different rows. */
bool scripts_write(Scripts *scripts, uint32_t first, uint32_t count);

#endif
