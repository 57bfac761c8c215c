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

#define FIRST_CONTRADICTS "first contradicts the position, which has its own side to throw"

typedef enum { IN_PLAY, OUTCOME_HOME, OUTCOME_RESIGN, OUTCOME_PLY_CAP, OUTCOME_COUNT } Outcome;

/* The roll that wins the opening contest. It is played at once, with the foremost piece that may
 * move. */
enum { OPENING_ROLL = 1 };

typedef struct {
    size_t misses;     /* the throws before the winning one */
    Position position; /* the start, with the winner to throw, from the even houses */
    Move move;         /* what it must play */
} Opening;

/* Holds the contest of a start by throw. `roll_at(sticks, n)` gives the roll of throw n, and is
 * asked for each in turn. */
INLINE Opening opening_contest(const Setup *setup, Roll (*roll_at)(void *, size_t), void *sticks) {
    size_t misses = 0;
    while (roll_at(sticks, misses) != OPENING_ROLL) misses++;
    Board board = setup->start.board;
    Options options = legal_options(setup->rules, board, OPENING_ROLL);
    Move move = move_of(setup->rules, board, options, front_house(legal_actions(options)));
    return (Opening){misses, {board, (Side)(misses % 2)}, move};
}

/* A win on the last ply stands. */
INLINE Outcome outcome_in(Family family, const Setup *setup, Board board, size_t plies) {
    if (is_over_in(family, board))
        return family == GENERAL && setup->rules->hit_captures ? OUTCOME_COUNT : OUTCOME_HOME;
    return plies >= setup->max_plies ? OUTCOME_PLY_CAP : IN_PLAY;
}

#endif
