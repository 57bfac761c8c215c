/* A rule set's fields, compiled once into the masks that play, search and the solver read. */
#ifndef SENET_RULES_H
#define SENET_RULES_H

#include "fields.h"
#include "sticks.h"

/* By place, how often each of the sticks' rolls comes in ROLL_ODDS_TOTAL throws. */
enum { ROLL_ODDS_TOTAL = 16 };
static const int STICK_ODDS[ROLL_PLACES + 1] = {0, 4, 6, 4, 1, 1};

typedef struct {
    /* By roll, the houses from which the track allows a forward move of each kind. */
    Houses walks[MAX_ROLL + 1];  /* to house + roll, on the board */
    Houses drowns[MAX_ROLL + 1]; /* into the water */
    Houses exits[MAX_ROLL + 1];  /* off the board */

    Houses retreats;    /* houses from which a piece may go backward */
    Houses safe;        /* houses where no piece can be hit */
    Houses protectable; /* houses where a neighbour protects: all or none */
    Houses wall_houses; /* houses that count toward a blockade; none if the rule is off */
    int wall_reach;     /* the length of a blockade, less one */
    Houses exit_locks;  /* a side with a piece on one of these may not bear off */

    /* Bit r is set if the same side throws again after a roll of r: [0] played, [1] passed. */
    unsigned again[2];

    /* What only GENERAL code reads. Each mask is empty unless its rule is in force. */
    Houses stops;                                 /* from here every roll ends on the next house */
    Houses must_leave;                            /* pieces here move first, if they can */
    Houses bonuses;                               /* a forward move to here earns a throw */
    Houses no_back_hit;                           /* a backward move may not hit here */
    Houses hit_swaps, hit_restarts, hit_captures; /* by house, what a hit does to the enemy */
    Houses victim_falls, mover_falls;             /* or who falls instead, on landing here */
    Houses returning;     /* a piece that stays here for a ply goes to the rebirth house */
    Houses holds_fallen;  /* 27, if a piece that falls stays there */
    Houses bars_falls;    /* 27, if a piece there bars every fall */
    Houses trap;          /* 27, if a piece there leaves only by bearing off or by a rescue */
    Houses freezes;       /* 27, if a piece there is the only one of its side that may move */
    Houses fall_restarts; /* all, if a piece that falls goes to the lowest empty house */
    unsigned rescues; /* bit r is set if a roll of r may take a piece from the trap to be reborn */

    Family family;
    Dice dice;
    Roll blank;             /* blank_roll */
    unsigned rolls;         /* dice_rolls */
    int odds[MAX_ROLL + 1]; /* by roll, in ROLL_ODDS_TOTAL throws */
    int pieces;
    int most_moves; /* the longest that a list of legal moves can be */
    float borne_off[MAX_PIECES +
                    1]; /* the share of its pieces, by how many a side has left or lost */
    RuleFields fields;
} Rules;

/* The fields must be within range, and settled (fields.h). */
Rules rules_compile(RuleFields fields);

bool rules_equal(const Rules *a, const Rules *b);

/* Whether the two differ at most in the number of pieces. */
bool rules_play_alike(const Rules *a, const Rules *b);

/* Where a forward move from `source` heads on an empty board: a house, OFF, REBIRTH for a
 * rescue, or NO_HOUSE if the track allows none. It is WATER for a fall, and for a plain move there.
 */
House rules_destination(const Rules *rules, House source, Roll roll);

/* Bit r is set if the same side throws again after a roll of r. */
INLINE unsigned again_rolls(const Rules *rules, bool passed) {
    return either(passed, rules->again[1], rules->again[0]);
}

INLINE bool throws_again(const Rules *rules, Roll roll, bool passed) {
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): a roll is 1 to 6
    return again_rolls(rules, passed) >> roll & 1;
}

INLINE bool is_roll(const Rules *rules, int roll) {
    return (unsigned)roll <= MAX_ROLL && rules->rolls >> roll & 1;
}

INLINE int place_count(Family family, const Rules *rules) {
    return ROLL_PLACES - (family == GENERAL && !rules->blank);
}

/* The roll at a place from 1 to place_count. */
INLINE Roll roll_at_place(Family family, const Rules *rules, int place) {
    return family == GENERAL && place == ROLL_PLACES ? rules->blank : place;
}

/* For each four bits of faces, the roll, or 0 for a blank throw. A die reads two of the sticks. */
INLINE uint32_t throws_of_faces(Family family, const Rules *rules, uint32_t faces) {
    if (family == CLASSIC) return nibble_counts(faces);
    return either(rules->dice == DICE_D4, (faces & 0x33333333) + 0x11111111, nibble_counts(faces));
}

/* The roll of the first of those. */
INLINE Roll first_roll(Family family, const Rules *rules, uint32_t throws) {
    if (family == CLASSIC) return roll_of_throw((int)(throws & 15));
    return (Roll)either(throws & 15, throws & 15, (uint32_t)rules->blank);
}

INLINE Roll roll_in(Family family, const Rules *rules, Faces faces) {
    if (family == CLASSIC) return roll_of_faces(faces);
    return first_roll(family, rules, throws_of_faces(family, rules, faces));
}

INLINE Roll rules_roll(const Rules *rules, Faces faces) {
    return roll_in(rules->family, rules, faces);
}

#endif
