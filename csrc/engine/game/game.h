/* One game with its past: throws from a script and a seed, undo, resignation. */
#ifndef SENET_GAME_H
#define SENET_GAME_H

#include "engine/base/list.h"
#include "setup.h"
#include "sticks.h"

enum { MAX_SCRIPT = 2 * MAX_PLIES_LIMIT, NO_FACES = -1 };

/* By Outcome; empty for IN_PLAY. */
extern const char *const OUTCOME_NAMES[];

typedef struct {
    Position before;
    Move move;
} Ply;

typedef struct {
    Setup setup;
    List script; /* the first throws' rolls */
    bool seeded; /* whether `sticks` supplies the later ones */
    Sticks sticks;
    bool skip_forced;

    size_t opening_misses; /* throws of the opening contest that were not plies */
    List plies;            /* of Ply */
    Position position;
    Outcome outcome;
    Side winner;

    Roll roll;       /* NO_ROLL once over, or when an unseeded script has run out */
    int faces;       /* NO_FACES unless the roll came from the seed's sticks: a die has none */
    Options options; /* for the roll */
} Game;

/* False for a start by throw that has neither a seed nor an OPENING_ROLL in the script. */
bool game_can_begin(const Game *game);
#define CONTEST_NEEDS_THROWS "first='throw' needs a seed, or a 1 among the rolls"

/* Every function below that changes a game and returns a bool gives false if memory ran out, and
 * the game is as it was. */

/* Starts a game of which only the first five members are set, and which `game_can_begin`. The game
 * is to be freed even if this fails. */
bool game_begin(Game *game);
void game_free(Game *game);

bool game_copy(const Game *game, Game *copy);

/* A copy with the same past and roll in hand, whose later throws come from `sticks`. */
bool game_fork(const Game *game, const Sticks *sticks, Game *fork);

/* Plays a legal move for the roll in hand, and throws again. */
bool game_play(Game *game, Move move);

/* Scripts the next throw of a game that waits for one. */
bool game_set_roll(Game *game, Roll roll);

/* Turns skip_forced on. */
bool game_skip_forced(Game *game);

void game_resign(Game *game, Side side);

/* Takes back a resignation, or else the last ply: with skip_forced, the last choice. Tells whether
 * there was one. */
bool game_undo(Game *game);

/* The roll of a throw that the script or the seed gives, else NO_ROLL. */
Roll game_roll_at(const Game *game, size_t throw_number);

/* The faces of a throw that the seed's sticks give, else NO_FACES. */
int game_faces_at(const Game *game, size_t throw_number);

/* Whether the mover of a ply had a say. After an opening contest, the first move is fixed. */
bool game_was_chosen(const Game *game, size_t index);

INLINE size_t game_ply_count(const Game *game) { return game->plies.size / sizeof(Ply); }
INLINE const Ply *game_plies(const Game *game) { return (const Ply *)game->plies.bytes; }

INLINE size_t game_throw_number(const Game *game) {
    return game->opening_misses + game_ply_count(game);
}

/* The position before the first ply. */
INLINE Position game_start(const Game *game) {
    return game_ply_count(game) ? game_plies(game)[0].before : game->position;
}

#endif
