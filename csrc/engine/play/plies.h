/* Games as a row for each ply, and what a judge makes of those. */
#ifndef SENET_PLIES_H
#define SENET_PLIES_H

#include "engine/game/states.h"
#include "engine/search/agent.h"
#include "match_games.h"

/* senet/_play/plies.py has the same layout. */
typedef struct {
    PackedState state; /* before the ply */
    uint32_t game;
    uint8_t roll;
    uint8_t action;     /* NO_ACTION if the mover failed to give one */
    uint8_t choices;    /* the moves that were open to it */
    uint8_t is_opening; /* the winning throw of a contest: neither luck nor choice */
    uint8_t is_last;    /* unless it ends the game itself, max_plies draws the game */

    /* From judge_plies. The values are for the mover. */
    uint8_t best;     /* the best action: of equal ones, the one that was played, else the rear */
    float expected;   /* the mean over the rolls of the best value. Less this, that is the luck */
    float best_value; /* with the roll that came */
    float value;      /* of the action, or with none the best */
} PlyRow;

_Static_assert(sizeof(PlyRow) == 36, "Python's dtype must agree");

/* A game, as a byte for each throw. */
typedef struct {
    const uint8_t *entries;
    size_t size;
} Log;

PlyRow ply_of_turn(const Turn *turn);

/* False if the row is no roll in hand under these rules. The turn has no luck. */
bool turn_of_ply(const Rules *rules, const PlyRow *ply, Turn *turn);

/* Replays a game's log (match_games.h) into at most `size` rows, and gives their number. False if
 * the log breaks the rules. */
bool plies_of_log(const Setup *setup, const uint8_t *log, size_t size, uint32_t game, PlyRow *plies,
                  size_t *count);

enum { JUDGED_AT_ONCE = 256 };

/* Fills in the values of at most JUDGED_AT_ONCE rows, whose turns are given too. Without
 * `with_luck` only the roll that came is searched, and `expected` is its best value.
 *
 * All the rolls of a ply are valued alike, so its luck has a mean of 0 however poor the judge. */
Status judge_plies(const Agent *judge, const Rules *rules, const Turn *turns, PlyRow *plies,
                   size_t count, bool with_luck, Stop *stop);

#endif
