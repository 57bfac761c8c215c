/* A quick evaluator: a weighted count for each side, the difference squashed into a value. */
#ifndef SENET_HEURISTIC_H
#define SENET_HEURISTIC_H

#include "evaluator.h"

/* What a side's count is made of. A piece is "ahead" if it has an enemy piece behind it. */
typedef enum {
    TERM_THROW,           /* being the side to throw */
    TERM_PROTECTED,       /* each protected piece */
    TERM_PROTECTED_AHEAD, /* each of those that is ahead */
    TERM_EXPOSED_AHEAD,   /* each piece that is ahead and can be hit */
    TERM_IN_RANGE,        /* each of those with an enemy 1 to 3 houses behind */
    TERM_WALL_AHEAD,      /* each piece of a blockade that is ahead */
    TERM_HELD,            /* each enemy piece 1 to 3 houses behind a piece of a blockade */
    TERM_REAR,            /* each house that the rear piece has come */
    TERM_HOME,            /* having every piece on 26 or beyond */
    TERM_LAST_PIECE,      /* having only one piece left */
    TERM_HOUSE,           /* the first of 30: a piece on each house, against one borne off */
    TERM_COUNT = TERM_HOUSE + LAST_HOUSE,
} Term;

/* A lead of HEURISTIC_SCALE is a value of 0.75. */
enum { HEURISTIC_SCALE = 4096 };

typedef struct {
    int32_t of[TERM_COUNT];
} Weights;

typedef struct {
    Evaluator evaluator;
    Weights weights;
    bool is_plain;         /* it weighs only the throw, protection and the houses */
    int32_t rows[3][1024]; /* the house terms, summed for every filling of each row */
} Heuristic;

/* The weights of the levels `normal` and `hard`, the latter by Family. They may never change. */
extern const Weights NORMAL_WEIGHTS, HARD_WEIGHTS[2];

void heuristic_init(Heuristic *heuristic, const Weights *weights);

/* The count of the side to throw less the enemy's, by the terms alone. Both have a piece on the
 * board. */
int32_t heuristic_lead(const Heuristic *heuristic, const Rules *rules, Board board);

#endif
