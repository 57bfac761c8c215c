/* A rule set's fields, compiled once into the masks that play, search and the solver read. */
#ifndef SENET_RULES_H
#define SENET_RULES_H

#include "fields.h"

/* How often each roll comes in ROLL_ODDS_TOTAL throws. */
enum { ROLL_ODDS_TOTAL = 16 };
static const int ROLL_ODDS[MAX_ROLL + 1] = {0, 4, 6, 4, 1, 1};

typedef struct {
    /* By roll, the houses from which the track allows a forward move of each kind. */
    Houses walks[MAX_ROLL + 1];  /* to house + roll, on the board */
    Houses drowns[MAX_ROLL + 1]; /* into the water */
    Houses exits[MAX_ROLL + 1];  /* off the board */

    Houses retreats;    /* houses from which a piece may go backward */
    Houses safe;        /* houses where no swap happens */
    Houses protectable; /* houses where a neighbour protects: all or none */
    Houses wall_houses; /* houses that count toward a blockade; none if the rule is off */
    int wall_reach;     /* the length of a blockade, less one */
    Houses exit_locks;  /* a side with a piece on one of these may not bear off */

    /* Bit r is set if the same side throws again after a roll of r: [0] played, [1] passed. */
    unsigned again[2];

    int pieces;
    float borne_off[MAX_PIECES + 1]; /* the share of its pieces, by how many a side has left */
    RuleFields fields;
} Rules;

/* Every field must be within its range. */
Rules rules_compile(RuleFields fields);

bool rules_equal(const Rules *a, const Rules *b);

/* Whether the two differ at most in the number of pieces. */
bool rules_play_alike(const Rules *a, const Rules *b);

/* Where a forward move from `source` heads on an empty board: a house, WATER, OFF, or NO_HOUSE
 * if the track allows none. */
House rules_destination(const Rules *rules, House source, Roll roll);

INLINE bool throws_again(const Rules *rules, Roll roll, bool passed) {
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): a roll is 1 to 5
    return (rules->again[0] ^ houses_if(passed, rules->again[0] ^ rules->again[1])) >> roll & 1;
}

#endif
