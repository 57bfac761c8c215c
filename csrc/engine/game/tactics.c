#include "tactics.h"

#include <string.h>

void swap_odds(const Rules *rules, Board board, int odds[LAST_HOUSE + 1]) {
    memset(odds, 0, (LAST_HOUSE + 1) * sizeof *odds);
    for (Roll roll = 1; roll <= MAX_ROLL; roll++) {
        Move moves[MAX_PIECES];
        int count = legal_moves(rules, board, legal_options(rules, board, roll), moves);
        for (int i = 0; i < count; i++)
            if (moves[i].flags & MOVE_SWAP) odds[moves[i].target] += ROLL_ODDS[roll];
    }
}

uint64_t perft(const Rules *rules, Position position, int depth, Stop *stop) {
    if (depth == 0 || position_is_over(position)) return 1;
    if (depth >= 3 && stop_requested(stop)) return 0;
    uint64_t lines = 0;
    for (Roll roll = 1; roll <= MAX_ROLL; roll++) {
        Options options = legal_options(rules, position.board, roll);
        for (Houses actions = legal_actions(options); actions; actions = drop_rear(actions)) {
            Houses piece = piece_of(rear_house(actions));
            lines +=
                perft(rules, position_after(rules, position, piece, options.step), depth - 1, stop);
        }
    }
    return lines;
}
