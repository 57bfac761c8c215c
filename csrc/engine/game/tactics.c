#include "tactics.h"

#include <string.h>

void hit_odds(const Rules *rules, Board board, int odds[LAST_HOUSE + 1]) {
    memset(odds, 0, (LAST_HOUSE + 1) * sizeof *odds);
    for (Houses rolls = rules->rolls; rolls; rolls = drop_rear(rolls)) {
        Roll roll = rear_house(rolls);
        Move moves[MAX_PIECES];
        int count = legal_moves(rules, board, legal_options(rules, board, roll), moves);
        for (int i = 0; i < count; i++)
            if (moves[i].flags & MOVE_HIT) odds[moves[i].target] += rules->odds[roll];
    }
}

INLINE uint64_t lines_in(Family family, const Rules *rules, Position position, int depth,
                         Stop *stop) {
    uint64_t lines = 0;
    for (int place = 1; place <= place_count(family, rules); place++) {
        Options options =
            options_in(for_one(family), rules, position.board, roll_at_place(family, rules, place));
        if (depth == 1) {
            lines += (uint64_t)house_count(legal_actions(options));
            continue;
        }
        for (Houses actions = legal_actions(options); actions; actions = drop_rear(actions)) {
            Position after =
                position_after_in(for_one(family), rules, position, piece_of(rear_house(actions)),
                                  stride_of(options.step));
            lines += perft(rules, after, depth - 1, stop);
        }
    }
    return lines;
}

uint64_t perft(const Rules *rules, Position position, int depth, Stop *stop) {
    if (depth == 0 || position_is_over(position)) return 1;
    if (depth >= 3 && stop_requested(stop)) return 0;
    if (rules->family == CLASSIC) return lines_in(CLASSIC, rules, position, depth, stop);
    return lines_in(GENERAL, rules, position, depth, stop);
}
