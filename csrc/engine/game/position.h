/* Positions and moves by colour and by house, as people speak of them. */
#ifndef SENET_POSITION_H
#define SENET_POSITION_H

#include "movegen.h"

enum { MOVE_SWAP = 1, MOVE_BACKWARD = 2, MOVE_WATER = 4 };

typedef struct {
    uint8_t source, target; /* the target is where the piece ends, or OFF */
    uint8_t roll, flags;
} Move;

/* Light on the even houses, dark on the odd. */
Position position_start(const Rules *rules, Side first);

INLINE Position position_of(Houses light, Houses dark, Side turn) {
    return (Position){turn == LIGHT ? (Board){light, dark} : (Board){dark, light}, turn};
}

INLINE Houses position_side(Position position, Side side) {
    return side == position.turn ? position.board.mine : position.board.theirs;
}

INLINE bool position_is_over(Position position) { return !position.board.mine; }

INLINE bool position_equal(Position a, Position b) {
    return a.board.mine == b.board.mine && a.board.theirs == b.board.theirs && a.turn == b.turn;
}

/* Why these pieces make no position, or NULL if they do. If one side is empty, the turn goes to it.
 */
const char *position_settle(const Rules *rules, Position *position);

/* The move that a legal action makes. */
Move move_of(const Rules *rules, Board board, Options options, House action);

/* Writes the legal moves in rising order of source, or the lone pass, and returns their number. */
int legal_moves(const Rules *rules, Board board, Options options, Move moves[MAX_PIECES]);

/* The position after one of its legal moves. */
INLINE Position position_play(const Rules *rules, Position position, Move move) {
    int step = move.flags & MOVE_BACKWARD ? -move.roll : move.roll;
    return position_after(rules, position, piece_of(move.source), step);
}

INLINE bool move_equal(Move a, Move b) {
    return a.source == b.source && a.target == b.target && a.roll == b.roll && a.flags == b.flags;
}

#endif
