/* A judge's values for a game, summed into luck and error. A value is a win chance, 0 to 1. */
#ifndef SENET_REVIEW_H
#define SENET_REVIEW_H

#include "game.h"

/* What the judge says of a ply, for its mover. */
typedef struct {
    double best, played; /* the values after the best move, and after the one that was played */
} Verdict;

/* For the mover, who is left with value + luck - error. */
typedef struct {
    double value; /* before the throw: what the last ply left, so that the sums are exact */
    double luck, error;
    double light_value; /* light's, after the move */
} ReviewedPly;

typedef struct {
    double luck;
    double error; /* with what a resignation gave away */
    int choices;
} ReviewTotals;

typedef struct {
    double start_value, end_value; /* light's */
    ReviewTotals totals[2];
} Review;

/* `start_value` is for the side that throws first. Both arrays have an item for each ply. */
Review review_game(const Game *game, double start_value, const Verdict *verdicts,
                   ReviewedPly *plies);

/* A name for errors from, or up to, a limit. */
typedef struct {
    const char *name;
    double limit;
} Band;

enum { GRADE_COUNT = 3, RATING_COUNT = 5, FEWEST_RATED_CHOICES = 10 };

/* Worst first, each with the least that such a move gives away. */
extern const Band GRADES[GRADE_COUNT];

/* Best first, each with the most that such a player gives away in a choice. The last has no most.
 */
extern const Band RATINGS[RATING_COUNT];

/* NULL for an error too small to have a grade. */
const char *grade_of(double error);

/* NULL for too few choices. */
const char *rating_of(double error, int choices);

#endif
