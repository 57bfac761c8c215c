/* A rule set: twelve fields, compiled once into the masks that play, search and the solver read. */
#ifndef SENET_RULES_H
#define SENET_RULES_H

#include "types.h"

typedef enum { OVERSHOOT_FORBIDDEN, OVERSHOOT_WATER } Overshoot;
typedef enum { END_HOUSES_WAIT, END_HOUSES_ADVANCE } EndHouses;
typedef enum { EXIT_30_EXACT, EXIT_30_ANY } Exit30;

/* Indexes a RuleFields. docs/rules.md says what each means. */
typedef enum {
    FIELD_PIECES,           /* 1 to MAX_PIECES */
    FIELD_PROTECTION,       /* 0 or 1 */
    FIELD_BLOCKADE,         /* 0, 2 or 3 */
    FIELD_SAFE,             /* Houses, within DRY_HOUSES */
    FIELD_BACKWARD,         /* 0 or 1 */
    FIELD_BACKWARD_FROM_26, /* 0 or 1 */
    FIELD_OVERSHOOT,        /* Overshoot */
    FIELD_END_HOUSES,       /* EndHouses */
    FIELD_EXIT_30,          /* Exit30 */
    FIELD_CLEAR_FIRST_ROW,  /* 0 or 1 */
    FIELD_END_BLOCKADE,     /* 0 or 1 */
    FIELD_THROW_AFTER_PASS, /* 0 or 1 */
    FIELD_COUNT,
} Field;

typedef struct {
    uint32_t of[FIELD_COUNT];
} RuleFields;

typedef struct {
    const char *name;
    RuleFields fields;
} RuleSet;

/* The published sets, `standard` first. They never change. */
enum { RULE_SET_COUNT = 6 };
extern const RuleSet RULE_SETS[RULE_SET_COUNT];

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

/* The published set from which `rules` differs in the fewest fields; the first, on a tie. */
const RuleSet *rules_nearest_set(const Rules *rules);

/* Where a forward move from `source` heads on an empty board: a house, WATER, OFF, or NO_HOUSE
 * if the track allows none. */
House rules_destination(const Rules *rules, House source, Roll roll);

INLINE bool throws_again(const Rules *rules, Roll roll, bool passed) {
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): a roll is 1 to 5
    return (rules->again[0] ^ houses_if(passed, rules->again[0] ^ rules->again[1])) >> roll & 1;
}

#endif
