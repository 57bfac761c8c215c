/* A range of a match's games: who plays them, and what came of each. */
#ifndef SENET_MATCH_GAMES_H
#define SENET_MATCH_GAMES_H

#include "engine/base/list.h"
#include "lane.h"

/* A game's log has a byte for each throw: the roll, shifted, and the action. NO_ACTION marks
 * a throw of the opening contest, the winning one too, or one that a player failed on. */
enum { LOG_ROLL_SHIFT = 5 };

/* In place of a game's half points: it reached max_plies, and so is drawn. */
enum { SCORE_CAPPED = 3 };

/* Where a game's log is among a match's `log_bytes`. */
typedef struct {
    size_t first, size;
} LogPlace;

typedef struct {
    Setup setup;
    Key key;
    Player *players[2]; /* a and b. In games with even numbers, a is light */
    uint64_t first_game;
    size_t count;

    uint8_t *scores; /* for each game, a's half points: 0, 1, 2 or SCORE_CAPPED */
    LogPlace *logs;  /* for each game, or NULL if none are kept */
    List log_bytes;  /* for the caller to free */

    size_t finished;    /* games so far, for a Stop to show */
    size_t failed_game; /* an index into the range; set if a player has a culprit */
} Match;

/* Notes the end of the game with this number; NOBODY for a draw. */
INLINE void match_score(Match *match, uint64_t game, Outcome outcome, Side winner) {
    uint8_t half_points = winner == NOBODY ? 1 : 2 * (winner == game % 2);
    match->scores[game - match->first_game] =
        outcome == OUTCOME_PLY_CAP ? SCORE_CAPPED : half_points;
    match->finished++;
}

#endif
