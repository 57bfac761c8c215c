/* From what a user or a bot gave as a move to the legal move, or to an IllegalMoveError. */
#ifndef SENET_PY_REFEREE_H
#define SENET_PY_REFEREE_H

#include "py/support/state.h"

#include "engine/game/refusal.h"

/* Whether the options allow exactly this move. That is the usual case, and far quicker to see than
 * for `referee` to work out. */
INLINE bool is_among(const Rules *rules, Board board, Options options, Move move) {
    return is_legal_action(options, move.source) &&
           move_equal(move, move_of(rules, board, options, move.source));
}

/* A Move, an action or text, read but not yet checked. */
typedef struct {
    PyObject *given; /* borrowed */
    bool readable;
    MoveName name;
    const Move *exact; /* if it was a Move */
} Attempt;

/* Fails only for a wrong type. May run Python code. */
bool to_attempt(const State *state, PyObject *object, Attempt *attempt);

/* What is in hand. */
typedef struct {
    const Rules *rules;
    Position position;
    Roll roll;
    bool over;
} Situation;

/* Raises IllegalMoveError unless a move can be made: the game is not over and has a roll. */
bool check_in_play(const Situation *situation);

/* Writes the legal move that the attempt means, or raises IllegalMoveError. */
bool referee(const Situation *situation, const Attempt *attempt, Move *move);

/* to_attempt and referee, where nothing can change between the two. */
bool to_legal_move(const State *state, const Situation *situation, PyObject *object, Move *move);

#endif
