/* Positions and moves by colour and by house, as people speak of them. */
#ifndef SENET_POSITION_H
#define SENET_POSITION_H

#include "movegen.h"

/* Pickles hold these. A hit is a MOVE_SWAP or else a MOVE_OUST. */
enum {
    MOVE_SWAP = 1,
    MOVE_BACKWARD = 2,
    MOVE_WATER = 4,
    MOVE_OUST = 8,
    MOVE_HIT = MOVE_SWAP | MOVE_OUST
};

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

INLINE bool position_is_over(Position position) { return is_over_in(GENERAL, position.board); }

/* Whether the game is a draw if it has ended on the board. */
INLINE bool is_level(const Rules *rules, Position position) {
    return houses_if(position_captured(position, LIGHT) == position_captured(position, DARK),
                     rules->hit_captures);
}

/* NOBODY for a draw, or a game in play. */
INLINE Side position_winner(const Rules *rules, Position position) {
    return position_is_over(position) && !is_level(rules, position) ? position.turn : NOBODY;
}

/* What a side has if the game ends here: 1 for a win, 0 for a loss, else a half. */
INLINE float position_score(const Rules *rules, Position position, Side side) {
    Side winner = position_winner(rules, position);
    return winner == NOBODY ? 0.5F : (float)(winner == side);
}

INLINE int position_borne_off(const Rules *rules, Position position, Side side) {
    return rules->pieces - house_count(position_side(position, side)) -
           (int)position_captured(position, side);
}

INLINE bool position_equal(Position a, Position b) {
    return a.board.mine == b.board.mine && a.board.theirs == b.board.theirs &&
           turn_state_of(a) == turn_state_of(b);
}

/* Why these pieces make no position, or NULL if they do. In a finished game the turn goes to the
 * winner. */
const char *position_settle(const Rules *rules, Position *position);

/* The move that a legal action makes. */
Move move_of(const Rules *rules, Board board, Options options, House action);

/* Writes the legal moves in rising order of source, any pass first, and returns their number. */
int legal_moves(const Rules *rules, Board board, Options options, Move moves[MAX_PIECES]);

INLINE int move_step(Move move) { return move.flags & MOVE_BACKWARD ? -move.roll : move.roll; }

/* The position after one of its legal moves. */
INLINE Position position_play(const Rules *rules, Position position, Move move) {
    return position_after(rules, position, piece_of(move.source), move_step(move));
}

/* What a legal move does that its source and target do not tell. */
typedef struct {
    House aim;    /* where the piece headed: for a fall, 27 or the taken house; else its target */
    House refuge; /* where a piece that it hits goes; NO_HOUSE if none is, or if it is captured */
    int return_count;
    struct {
        House source, target;
    } returns[LAST_HOUSE - WATER]; /* under end_houses=return, in order */
} Aftermath;

Aftermath aftermath_of(const Rules *rules, Board board, Move move);

INLINE bool move_equal(Move a, Move b) {
    return a.source == b.source && a.target == b.target && a.roll == b.roll && a.flags == b.flags;
}

#endif
