/* Why one move is better than another: the facts that tell them apart, where the values bear them
 * out. docs/methods/reasons.md describes the tests. `reasons.h` puts the causes into words. */
#ifndef SENET_CAUSES_H
#define SENET_CAUSES_H

#include "lookahead.h"

/* Of several that are true of one move, the earliest is given. */
typedef enum {
    /* The worse move... */
    CAUSE_FALLS,
    CAUSE_LOSES_PIECE, /* leaves one on 28-30, from where it goes back */
    CAUSE_CARRIES_ENEMY,
    CAUSE_FREES_HOUSE, /* one of 28-30, for the enemy */
    CAUSE_SPENDS_SPARE,
    CAUSE_LEAVES_GATE,
    CAUSE_BREAKS_WALL,
    CAUSE_SPLITS_PAIR,

    /* The better move... */
    CAUSE_WINS,
    CAUSE_RESCUES,
    CAUSE_STAYS, /* in the water, by choice */
    CAUSE_HITS,
    CAUSE_TAKES_GATE,
    CAUSE_BUILDS_WALL,
    CAUSE_MAKES_PAIR,
    CAUSE_BEARS_OFF,
    CAUSE_PASSES_GATE,

    /* ...or follows a habit. These are given only where nothing more definite is known. */
    CAUSE_OVERTAKES,
    FIRST_HABIT = CAUSE_OVERTAKES,
    CAUSE_FALLS_EARLY,
    CAUSE_BRINGS_UP_REAR,

    CAUSE_EVENT, /* something is likelier in the next throws after one of them */
} CauseKind;

typedef struct {
    CauseKind kind;
    float share;   /* of the gap between the moves that it accounts for, up to 1 */
    Houses houses; /* that it concerns, where the moves do not tell them */

    /* For CAUSE_EVENT. */
    Event event;
    Side side;          /* to which it happens */
    int throws;         /* within so many, counting both sides' */
    bool after_better;  /* which move makes it likelier */
    float likely, less; /* its chance after that move, and after the other */
    unsigned rolls;     /* those that bring it at the first throw after that move */
} Cause;

/* Two different legal moves for one roll. */
typedef struct {
    Position position;
    Move better, worse;
} Rivals;

enum { MOST_CAUSES = 3 };

/* The main one is first. There are none if the evaluator does not find the better move better. */
typedef struct {
    Cause of[MOST_CAUSES];
    int count;
} Causes;

/* The result depends on nothing but the rules, the evaluator and the rivals. With `only_main` it
 * is quicker, and may leave out all but the first. */
Status find_causes(const Search *search, const Rivals *rivals, bool only_main, Causes *causes);

#endif
