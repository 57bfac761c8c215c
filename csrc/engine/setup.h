/* How a game begins and how it ends: the same for one game and for many. */
#ifndef SENET_SETUP_H
#define SENET_SETUP_H

#include "position.h"

enum { DEFAULT_MAX_PLIES = 10000, MAX_PLIES_LIMIT = 1000000 };

typedef struct {
    const Rules *rules;
    Position start;
    bool by_throw;      /* the sides throw for the start, which then has light to throw */
    uint32_t max_plies; /* 1 to MAX_PLIES_LIMIT */
} Setup;

typedef enum { IN_PLAY, OUTCOME_HOME, OUTCOME_RESIGN, OUTCOME_PLY_CAP } Outcome;

/* The roll that wins the opening contest. It is played at once, with the front piece. */
enum { OPENING_ROLL = 1 };

/* The start after a contest in which `misses` throws came before the winning one. */
INLINE Position opening_position(const Setup *setup, size_t misses) {
    return (Position){setup->start.board, (Side)(misses % 2)};
}

/* A win on the last ply stands. */
INLINE Outcome outcome_of(const Setup *setup, Position position, size_t plies) {
    if (position_is_over(position)) return OUTCOME_HOME;
    return plies >= setup->max_plies ? OUTCOME_PLY_CAP : IN_PLAY;
}

/* The winner of a game that ended on the board; NOBODY for a draw or a game in play. */
INLINE Side winner_of(Outcome outcome, Position position) {
    return outcome == OUTCOME_HOME ? position.turn : NOBODY;
}

#endif
