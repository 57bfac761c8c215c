#include "position.h"

Position position_start(const Rules *rules, Side first) {
    Houses even = 0x55555555U & HOUSE_RANGE(1, 2 * rules->pieces);
    return position_of(even, even >> 1, first);
}

const char *position_settle(const Rules *rules, Position *position) {
    Board board = position->board;
    Houses occupied = board.mine | board.theirs;
    if (!occupied) return "the board is empty: a game ends while the loser still has a piece";
    if (occupied & ~(DRY_HOUSES | rules->holds_fallen))
        return "under these rules no piece can stay on house 27, the water";
    if (board.mine & board.theirs) return "a light and a dark piece stand on one house";
    if (position->captured & ~houses_if(rules->hit_captures, CAPTURED_BITS))
        return "pieces are captured only under rules with hit='remove'";
    if (position_borne_off(rules, *position, LIGHT) < 0 ||
        position_borne_off(rules, *position, DARK) < 0)
        return position->captured
                   ? "a side's pieces and losses come to more pieces than it began with"
                   : "a side has more pieces than it began with";
    bool is_losers_turn =
        rules->hit_captures ? position->turn != ahead_on_count(*position) : board.mine;
    if (position_is_over(*position) && is_losers_turn) *position = position_flipped(*position);
    return NULL;
}

INLINE Move move_in(Family family, const Rules *rules, Board board, Options options, House action) {
    Stride stride = stride_of(options.step);
    Move move = {.source = (uint8_t)action, .roll = (uint8_t)stride.roll};
    if (action == NO_HOUSE) return move;

    Effect effect = effect_in(for_one(family), rules, board, HOUSE(action), stride);
    move.target = effect.target ? (uint8_t)rear_house(effect.target) : OFF;
    if (effect.hit) move.flags |= effect.hit & rules->hit_swaps ? MOVE_SWAP : MOVE_OUST;
    if (options.step < 0) move.flags |= MOVE_BACKWARD;
    if (effect.falls) move.flags |= MOVE_WATER;
    return move;
}

Move move_of(const Rules *rules, Board board, Options options, House action) {
    if (rules->family == CLASSIC) return move_in(CLASSIC, rules, board, options, action);
    return move_in(GENERAL, rules, board, options, action);
}

Aftermath aftermath_of(const Rules *rules, Board board, Move move) {
    Houses piece = piece_of(move.source), overdue = overdue_pieces(rules, board, piece);
    Effect effect = effect_in(for_one(GENERAL), rules, board, piece, stride_of(move_step(move)));
    Aftermath aftermath = {
        .aim = effect.falls ? rules_destination(rules, move.source, move.roll) : move.target,
        .refuge = effect.refuge ? rear_house(effect.refuge) : NO_HOUSE,
    };
    for (board = board_moved(board, piece, effect); overdue; overdue = drop_rear(overdue)) {
        Board after = board_returned(board, overdue);
        aftermath.returns[aftermath.return_count].source = rear_house(overdue);
        aftermath.returns[aftermath.return_count++].target = rear_house(after.mine & ~board.mine);
        board = after;
    }
    return aftermath;
}

INLINE int moves_in(Family family, const Rules *rules, Board board, Options options, Move *moves) {
    int count = 0;
    for (Houses actions = legal_actions(options); actions; actions = drop_rear(actions))
        moves[count++] = move_in(family, rules, board, options, rear_house(actions));
    return count;
}

int legal_moves(const Rules *rules, Board board, Options options, Move moves[MAX_PIECES]) {
    if (rules->family == CLASSIC) return moves_in(CLASSIC, rules, board, options, moves);
    return moves_in(GENERAL, rules, board, options, moves);
}
