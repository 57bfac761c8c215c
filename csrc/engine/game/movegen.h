/* The one move generator: all of a roll's moves at once, from a few shifts of bit sets. */
#ifndef SENET_MOVEGEN_H
#define SENET_MOVEGEN_H

#include "engine/base/cpu.h"
#include "rules.h"

/* How a caller wants the generator compiled. The members are constants where speed matters. */
typedef struct {
    Family family;
    bool in_vectors;   /* in steps that vectorise. In scalar code those cost more than look-ups */
    bool fixed_shifts; /* for vectors that can only shift all their words alike */
} Mode;

INLINE Mode for_one(Family family) { return (Mode){family, false, false}; }

/* For a loop over many boards. */
INLINE Mode for_many(Kernel kernel, Family family) {
    return (Mode){family, true, !shifts_each_word(kernel)};
}

/* houses >> count and houses << count, for a count below 8. */
INLINE Houses back_by(Mode mode, Houses houses, int count) {
    if (!mode.fixed_shifts) return houses >> count;
    houses = either(count & 1, houses >> 1, houses);
    houses = either(count & 2, houses >> 2, houses);
    return either(count & 4, houses >> 4, houses);
}

INLINE Houses on_by(Mode mode, Houses houses, int count) {
    if (!mode.fixed_shifts) return houses << count;
    houses = either(count & 1, houses << 1, houses);
    houses = either(count & 2, houses << 2, houses);
    return either(count & 4, houses << 4, houses);
}

/* What the side to throw may do with one roll. */
typedef struct {
    Houses sources; /* the pieces that may move, with NO_HOUSE if the side may choose to pass; empty
                       if it must */
    int step;       /* the roll, negated if they go backward: a side never has both */
} Options;

/* The pieces of one side that a neighbour protects. */
INLINE Houses protected_pieces(const Rules *rules, Houses side) {
    return side & neighbours(side) & rules->protectable;
}

/* The pieces of one side that can be hit. */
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
 * at most five houses between, because a blockade is at least two long. An idle game's roll is 0.
 */
INLINE Houses wall_shadow(Mode mode, Houses walls, Roll roll) {
    return houses_if(roll > 1, walls >> 1 | back_by(mode, walls, roll >> 1 & 3) |
                                   back_by(mode, walls << 1, roll));
}

/* The houses near the water with a piece of `walls` between them and it. The way ends on 27
 * whatever the roll, so the houses beyond cannot bar it. */
INLINE Houses water_shadow(Mode mode, Houses walls, Roll roll) {
    walls &= houses_behind(WATER);
    if (mode.family == CLASSIC) return wall_shadow(mode, walls, roll);
    /* A blockade may run on through 27, and so show only one piece before it. */
    walls |= walls >> 1;
    return walls >> 1 | walls >> 3 | walls >> 4;
}

/* Whether by_roll gives only five houses, which vectors can look up with a shift of one word. */
INLINE bool gives_five_houses(Mode mode) {
    return mode.family == CLASSIC && mode.in_vectors && !mode.fixed_shifts;
}

/* masks[roll], or under gives_five_houses just its five houses from `first` on. */
INLINE Houses by_roll(Mode mode, const Houses *masks, Roll roll, House first) {
    Roll most = mode.family == CLASSIC ? ROLL_PLACES : MAX_ROLL;
    if (!mode.in_vectors) return masks[roll];
    Houses mask = 0;
    if (gives_five_houses(mode)) {
        for (Roll each = 1; each <= most; each++) mask |= (masks[each] >> first & 31) << 5 * each;
        return (mask >> (5 * roll & 31) & 31) << first; /* a row that is refused may have a 7 */
    }
    for (Roll each = 1; each <= most; each++) mask |= houses_if(roll == each, masks[each]);
    return mask;
}

INLINE Houses drowns_by(Mode mode, const Rules *rules, Roll roll) {
    return by_roll(mode, rules->drowns, roll, WATER - ROLL_PLACES);
}

INLINE Houses exits_by(Mode mode, const Rules *rules, Roll roll) {
    return by_roll(mode, rules->exits, roll, OFF - ROLL_PLACES);
}

INLINE Houses walks_by(Mode mode, const Rules *rules, Roll roll) {
    Houses walks = by_roll(mode, rules->walks, roll, BEAUTY);
    return gives_five_houses(mode) ? walks | HOUSE_RANGE(1, BEAUTY) >> roll : walks;
}

/* The houses from which a piece would bear off by this roll, if its side may. */
INLINE Houses open_exits(Mode mode, const Rules *rules, Board board, Roll roll) {
    return houses_if(!(board.mine & rules->exit_locks), exits_by(mode, rules, roll));
}

/* Forward moves if there are any, else backward ones. */
INLINE Options options_in(Mode mode, const Rules *rules, Board board, Roll roll) {
    Houses occupied = board.mine | board.theirs;
    Houses closed = board.mine | (board.theirs & ~exposed_pieces(rules, board.theirs));
    Houses walls = blockade_pieces(rules, board.theirs), shadow = wall_shadow(mode, walls, roll);
    Houses exits = open_exits(mode, rules, board, roll);
    Houses drowns = drowns_by(mode, rules, roll) & ~water_shadow(mode, walls, roll);
    Houses closed_ahead = closed, closed_behind = closed, unblockable = 0;
    if (mode.family == GENERAL) {
        bool plugged = occupied & rules->bars_falls;
        Houses sinks_someone = occupied & (rules->mover_falls | rules->victim_falls);
        closed_ahead = (closed & ~rules->mover_falls) | houses_if(plugged, sinks_someone);
        closed_behind |= occupied & rules->no_back_hit;
        drowns = houses_if(!plugged, drowns);
        unblockable = (rules->stops & ~(closed >> 1)) |
                      (rules->trap & (exits | -(back_by(mode, rules->rescues, roll) & 1)));
    }
    Houses walks = walks_by(mode, rules, roll) & ~back_by(mode, closed_ahead, roll);
    Houses forward = board.mine & (((walks | exits) & ~shadow) | drowns | unblockable);
    Houses backward = board.mine & rules->retreats &
                      on_by(mode, ~(closed_behind | shadow | HOUSE(NO_HOUSE)), roll);
    if (mode.family == GENERAL) {
        forward = either(forward & rules->must_leave, forward & rules->must_leave, forward);
        Houses frozen = board.mine & rules->freezes;
        Houses rescue_or_pass = houses_if(!(occupied & HOUSE(REBIRTH)), frozen | HOUSE(NO_HOUSE));
        forward = either(frozen, either(frozen & exits, frozen, rescue_or_pass), forward);
        backward = houses_if(!frozen, backward);
    }
    return (Options){forward | houses_if(!forward, backward), forward ? roll : -roll};
}

INLINE Options legal_options(const Rules *rules, Board board, Roll roll) {
    if (rules->family == CLASSIC) return options_in(for_one(CLASSIC), rules, board, roll);
    return options_in(for_one(GENERAL), rules, board, roll);
}

/* From here on a house is a set of one, and no house the empty set. */

INLINE Houses lowest_empty(Houses occupied) { return rear_only(~occupied & ALL_HOUSES); }

/* The rebirth house: 15, else the highest empty house below it, else the lowest empty house. */
INLINE Houses rebirth(Family family, Houses occupied) {
    Houses up_to_it = ~occupied & HOUSE_RANGE(0, REBIRTH);
    for (int doubling = 0; doubling < 4; doubling++) up_to_it |= up_to_it >> (1 << doubling);
    Houses house = up_to_it ^ up_to_it >> 1;
    return family == CLASSIC ? house
                             : either(house == HOUSE(NO_HOUSE), lowest_empty(occupied), house);
}

/* What a move does, to the piece and to any that it lands on. */
typedef struct {
    Houses target; /* where the piece ends; none if it bears off */
    Houses falls;  /* not empty if it gets there by a fall */
    Houses hit;    /* the enemy piece that gives way */
    Houses refuge; /* where that goes; none if it is captured */
} Effect;

/* A step with its roll: a caller that has the roll already spares a loop the second look-up. */
typedef struct {
    Roll roll;
    int step;
} Stride;

INLINE Stride stride_of(int step) { return (Stride){step < 0 ? -step : step, step}; }

/* `piece` is one of the legal sources, or none for a pass. */
INLINE Effect effect_in(Mode mode, const Rules *rules, Board board, Houses piece, Stride stride) {
    int step = stride.step;
    Roll roll = stride.roll;
    Houses drowns = drowns_by(mode, rules, roll), exits = exits_by(mode, rules, roll);
    Houses occupied = board.mine | board.theirs, reborn = rebirth(mode.family, occupied);
    Houses forward = houses_if(step > 0, piece), backward = piece ^ forward;
    Houses walks = forward & ~(drowns | exits), falls = forward & drowns;
    if (mode.family == CLASSIC) {
        Houses target =
            piece << (step & 31) | piece >> (-step & 31); /* a plain move, in one rotation */
        if (mode.in_vectors || UNLIKELY(piece & (drowns | exits)))
            target =
                on_by(mode, walks, roll) | back_by(mode, backward, roll) | houses_if(falls, reborn);
        Houses hit = target & board.theirs;
        return (Effect){target, falls, hit, houses_if(hit, piece)};
    }
    Houses aim = on_by(mode, walks & ~(rules->stops | rules->trap), roll) |
                 (walks & rules->stops) << 1 | back_by(mode, backward, roll);
    Houses rescued = forward & rules->trap & ~open_exits(mode, rules, board, roll);
    Houses lowest = lowest_empty(occupied ^ piece), holds_fallen = rules->holds_fallen & ~occupied;
    Houses sunk = either(holds_fallen, holds_fallen, either(rules->fall_restarts, lowest, reborn));
    falls |= aim & occupied & rules->mover_falls;
    Houses hit = aim & board.theirs & ~rules->mover_falls;
    Houses refuge = houses_if(hit & rules->hit_swaps, piece) |
                    houses_if(hit & rules->hit_restarts, lowest) |
                    houses_if(hit & rules->victim_falls, sunk);
    return (Effect){either(falls, sunk, aim | houses_if(rescued, reborn)), falls, hit, refuge};
}

/* The board, still as the mover sees it, once the move itself is made. */
INLINE Board board_moved(Board board, Houses piece, Effect effect) {
    return (Board){board.mine ^ piece ^ effect.target, board.theirs ^ effect.hit ^ effect.refuge};
}

/* The mover's pieces that have outstayed the last houses, once `piece` has moved. They go back one
 * by one, the rear one first. */
INLINE Houses overdue_pieces(const Rules *rules, Board before, Houses piece) {
    return before.mine & ~piece & rules->returning;
}

/* The board once the rear one of those, if there is any, has gone back. */
INLINE Board board_returned(Board board, Houses overdue) {
    Houses target = houses_if(overdue, rebirth(GENERAL, board.mine | board.theirs));
    return (Board){board.mine ^ rear_only(overdue) ^ target, board.theirs};
}

INLINE bool is_over_in(Family family, Board board) {
    return family == CLASSIC ? !board.mine : !houses_if(board.theirs, board.mine);
}

/* Who is to throw in a game that has ended by count: the side that lost fewer, else light. */
INLINE Side ahead_on_count(Position position) {
    return (Side)(position_captured(position, LIGHT) > position_captured(position, DARK));
}

/* The position after a whole ply, as whoever throws next sees it. */
INLINE Position position_after_in(Mode mode, const Rules *rules, Position position, Houses piece,
                                  Stride stride) {
    Board before = position.board;
    Effect effect = effect_in(mode, rules, before, piece, stride);
    Board board = board_moved(before, piece, effect);
    Houses again = back_by(mode, again_rolls(rules, !piece), stride.roll) & 1;
    Houses handover = houses_if(board.mine, again - 1);
    if (mode.family == GENERAL) {
        Houses overdue = overdue_pieces(rules, before, piece);
#pragma GCC unroll 3
        for (House house = WATER + 1; house <= LAST_HOUSE; house++, overdue = drop_rear(overdue))
            if (mode.in_vectors || overdue) board = board_returned(board, overdue);
        position.captured +=
            houses_if(effect.hit & rules->hit_captures, losses(other_side(position.turn), 1));

        handover = houses_if(!houses_if(stride.step > 0, effect.target & rules->bonuses), handover);
        handover |= houses_if(before.mine & rules->freezes, ~0U);
        Houses to_winner =
            houses_if(rules->hit_captures, -(Houses)(ahead_on_count(position) ^ position.turn));
        handover = either(is_over_in(GENERAL, board), to_winner, handover);
    }
    Houses exchange = handover & (board.mine ^ board.theirs);
    return (Position){{board.mine ^ exchange, board.theirs ^ exchange},
                      position.turn ^ (handover & 1),
                      position.captured};
}

INLINE Position position_after(const Rules *rules, Position position, Houses piece, int step) {
    if (rules->family == CLASSIC)
        return position_after_in(for_one(CLASSIC), rules, position, piece, stride_of(step));
    return position_after_in(for_one(GENERAL), rules, position, piece, stride_of(step));
}

/* An action is a move's source house, or 0 for a pass. This is the set of the legal ones. */
INLINE Houses legal_actions(Options options) { return options.sources | !options.sources; }

INLINE bool is_legal_action(Options options, int64_t action) {
    return (uint64_t)action <= LAST_HOUSE && legal_actions(options) >> action & 1;
}

/* The piece that an action moves, as position_after takes it. */
INLINE Houses piece_of(int action) { return HOUSE(action) & ~HOUSE(NO_HOUSE); }

/* The same for the first of some sources. */
INLINE Houses first_piece(Family family, Houses sources) {
    return rear_only(sources) & ~houses_if(family == GENERAL, HOUSE(NO_HOUSE));
}

INLINE bool has_choice(Options options) { return drop_rear(options.sources); }

enum { NO_ACTION = 31 };

/* What `skip_forced` plays unasked: the only legal action, or NO_ACTION if there is a choice. */
INLINE int forced_action(Options options) {
    return has_choice(options) ? NO_ACTION : rear_house(legal_actions(options));
}

#endif
