#include "position.h"

#include <stdlib.h>

Position position_start(const Rules *rules, Side first) {
    Houses even = 0x55555555U & HOUSE_RANGE(1, 2 * rules->pieces);
    return position_of(even, even >> 1, first);
}

const char *position_settle(const Rules *rules, Position *position) {
    Board board = position->board;
    Houses occupied = board.mine | board.theirs;
    if (!occupied) return "the board is empty: a game ends while the loser still has a piece";
    if (occupied & ~DRY_HOUSES) return "no piece can stay on house 27, the water";
    if (board.mine & board.theirs) return "a light and a dark piece stand on one house";
    if (house_count(board.mine) > rules->pieces || house_count(board.theirs) > rules->pieces)
        return "a side has more pieces than it began with";
    if (!board.theirs) *position = (Position){board_flipped(board), other_side(position->turn)};
    return NULL;
}

Move move_of(const Rules *rules, Board board, Options options, House action) {
    Move move = {.source = (uint8_t)action, .roll = (uint8_t)abs(options.step)};
    if (action == NO_HOUSE) return move;

    Houses target = landing(rules, board, HOUSE(action), options.step);
    move.target = target ? (uint8_t)rear_house(target) : OFF;
    if (target & board.theirs) move.flags |= MOVE_SWAP;
    if (options.step < 0) move.flags |= MOVE_BACKWARD;
    else if (rules->drowns[move.roll] & HOUSE(action)) move.flags |= MOVE_WATER;
    return move;
}

int legal_moves(const Rules *rules, Board board, Options options, Move moves[MAX_PIECES]) {
    int count = 0;
    for (Houses actions = legal_actions(options); actions; actions = drop_rear(actions))
        moves[count++] = move_of(rules, board, options, rear_house(actions));
    return count;
}
