/* The one move generator: all of a roll's moves at once, from a few shifts of bit sets. */
#ifndef SENET_MOVEGEN_H
#define SENET_MOVEGEN_H

#include "engine/base/cpu.h"
#include "rules.h"

/* What the side to throw may do with one roll. */
typedef struct {
    Houses sources; /* the pieces that may move; empty if the side must pass */
    int step;       /* the roll, negated if they go backward: a side never has both */
} Options;

/* The pieces of one side that a neighbour protects. */
INLINE Houses protected_pieces(const Rules *rules, Houses side) {
    return side & neighbours(side) & rules->protectable;
}

/* The pieces of one side that can be swapped. */
INLINE Houses exposed_pieces(const Rules *rules, Houses side) {
    return side & ~(protected_pieces(rules, side) | rules->safe);
}

/* The pieces of one side that stand in a blockade. */
INLINE Houses blockade_pieces(const Rules *rules, Houses side) {
    Houses counted = side & rules->wall_houses;
    Houses starts = counted & counted >> 1 & counted >> rules->wall_reach;
    return starts | starts << 1 | starts << rules->wall_reach;
}

/* The houses h with a piece of `walls` strictly between h and h + roll. Three probes cover the
 * at most four houses between, because a blockade is at least two long. */
INLINE Houses wall_shadow(Houses walls, Roll roll) {
    return houses_if(roll > 1, walls >> 1 | walls >> (roll / 2) | walls >> (roll - 1));
}

/* masks[roll], in steps that vectorise; none for what is no roll, such as a backward step. */
INLINE Houses by_roll(const Houses *masks, int roll) {
    Houses mask = 0;
    for (Roll each = 1; each <= MAX_ROLL; each++) mask |= houses_if(roll == each, masks[each]);
    return mask;
}

/* legal_options, with the roll's masks already looked up: a loop over this vectorises. */
INLINE Options options_within(const Rules *rules, Board board, Roll roll, Houses walks,
                              Houses drowns, Houses exits) {
    Houses closed = board.mine | (board.theirs & ~exposed_pieces(rules, board.theirs));
    Houses walls = blockade_pieces(rules, board.theirs);
    Houses shadow = wall_shadow(walls, roll);
    /* The way to the water ends on 27 whatever the roll, so the houses beyond cannot bar it. */
    Houses shadow_before_water = wall_shadow(walls & houses_behind(WATER), roll);

    Houses unlocked = houses_if(!(board.mine & rules->exit_locks), exits);
    Houses forward = board.mine & ((((walks & ~(closed >> roll)) | unlocked) & ~shadow) |
                                   (drowns & ~shadow_before_water));
    Houses backward = board.mine & rules->retreats & ~(closed | shadow | HOUSE(NO_HOUSE)) << roll;
    return (Options){forward | houses_if(!forward, backward), forward ? roll : -roll};
}

/* Forward moves if there are any, else backward ones. */
INLINE Options legal_options(const Rules *rules, Board board, Roll roll) {
    return options_within(rules, board, roll, rules->walks[roll], rules->drowns[roll],
                          rules->exits[roll]);
}

/* Where a piece comes out of the water, as a set of one, given every other piece on the board. */
INLINE Houses rebirth(Houses occupied) {
    Houses up_to_it = ~occupied & HOUSE_RANGE(0, REBIRTH);
    for (int doubling = 0; doubling < 4; doubling++) up_to_it |= up_to_it >> (1 << doubling);
    return up_to_it ^ up_to_it >> 1;
}

INLINE House rebirth_house(Houses occupied) { return rear_house(rebirth(occupied)); }

/* `landing`, with the roll's masks already looked up: a loop over this vectorises. */
INLINE Houses landing_within(Board board, Houses piece, int step, Houses drowns, Houses exits) {
    Houses forward = houses_if(step > 0, piece), backward = piece ^ forward;
    return (forward & ~(drowns | exits)) << (step & 31) | backward >> (-step & 31) |
           houses_if(forward & drowns, rebirth(board.mine | board.theirs));
}

/* The house, as a set, where `piece` ends; empty if it bears off, or if `piece` is empty. */
INLINE Houses landing(const Rules *rules, Board board, Houses piece, int step) {
    Roll forward = (unsigned)step <= MAX_ROLL ? step : NO_ROLL;
    Houses drowns = rules->drowns[forward], exits = rules->exits[forward];
    if (UNLIKELY(piece & (drowns | exits)))
        return landing_within(board, piece, step, drowns, exits);
    return piece << (step & 31) | piece >> (-step & 31); /* the same, in one rotation */
}

/* legal_options and landing, for a loop over many boards. With AVX2 they take the steps that
 * vectorise; a portable loop may well be scalar, and then those steps cost more than look-ups. */
INLINE Options options_in_loop(Kernel kernel, const Rules *rules, Board board, Roll roll) {
    if (kernel < KERNEL_AVX2) return legal_options(rules, board, roll);
    return options_within(rules, board, roll, by_roll(rules->walks, roll),
                          by_roll(rules->drowns, roll), by_roll(rules->exits, roll));
}

INLINE Houses landing_in_loop(Kernel kernel, const Rules *rules, Board board, Houses piece,
                              int step) {
    if (kernel < KERNEL_AVX2) return landing(rules, board, piece, step);
    return landing_within(board, piece, step, by_roll(rules->drowns, step),
                          by_roll(rules->exits, step));
}

/* The board, still as the mover sees it, once `piece` has gone to its landing. */
INLINE Board board_moved(Board board, Houses piece, Houses target) {
    Houses swapped = houses_if(board.theirs & target, piece | target);
    return (Board){board.mine ^ piece ^ target, board.theirs ^ swapped};
}

/* The same for one of the legal sources as a set of one house, or the empty set for a pass. */
INLINE Board board_after(const Rules *rules, Board board, Houses piece, int step) {
    return board_moved(board, piece, landing(rules, board, piece, step));
}

/* As board_moved, but seen by whoever throws next. A loop over this vectorises. */
INLINE Position position_moved(const Rules *rules, Position position, Houses piece, Houses target,
                               int step) {
    Board board = board_moved(position.board, piece, target);
    Houses handover =
        houses_if(board.mine, throws_again(rules, step < 0 ? -step : step, !piece) - 1U);
    Houses exchange = handover & (board.mine ^ board.theirs);
    return (Position){{board.mine ^ exchange, board.theirs ^ exchange},
                      position.turn ^ (handover & 1)};
}

/* As board_after, but seen by whoever throws next. */
INLINE Position position_after(const Rules *rules, Position position, Houses piece, int step) {
    return position_moved(rules, position, piece, landing(rules, position.board, piece, step),
                          step);
}

/* An action is a move's source house, or 0 for a pass. This is the set of the legal ones. */
INLINE Houses legal_actions(Options options) { return options.sources | !options.sources; }

INLINE bool is_legal_action(Options options, int64_t action) {
    return (uint64_t)action <= LAST_HOUSE && legal_actions(options) >> action & 1;
}

/* The piece that an action moves, as board_after takes it. */
INLINE Houses piece_of(int action) { return HOUSE(action) & ~HOUSE(NO_HOUSE); }

INLINE bool has_choice(Options options) { return drop_rear(options.sources); }

enum { NO_ACTION = 31 };

/* What `skip_forced` plays unasked: the only legal action, or NO_ACTION if there is a choice. */
INLINE int forced_action(Options options) {
    return has_choice(options) ? NO_ACTION : rear_house(legal_actions(options));
}

#endif
