/* What follows a move: every run of the next few throws, played by an evaluator's best moves. */
#ifndef SENET_LOOKAHEAD_H
#define SENET_LOOKAHEAD_H

#include "engine/search/search.h"

/* What can happen to the side that throws. The first three are welcome to it. */
typedef enum {
    EVENT_HIT,     /* it sets an enemy piece back, or captures it */
    EVENT_GATE,    /* it lands on 26, where every piece must stop */
    EVENT_OFF,     /* it bears a piece off */
    EVENT_RETURN,  /* a piece of its goes back from 28-30 */
    EVENT_FALL,    /* it has no move but into the water */
    EVENT_LEAVE,   /* it has no move but from 26 */
    EVENT_BREAK,   /* it has no move that keeps its wall whole */
    EVENT_BLOCKED, /* a wall bars one of its moves */
    EVENT_RETREAT, /* it must go backward */
    EVENT_PASS,    /* it cannot move */
    EVENT_COUNT,
} Event;

INLINE bool is_welcome(Event event) { return event <= EVENT_OFF; }

/* In a set of events. */
INLINE uint32_t event_bit(Side side, Event event) { return 1U << (side * EVENT_COUNT + event); }

/* One run of throws, up to its last. Values are for the side that made the first move. */
typedef struct {
    Position position; /* after it */
    float chance;
    float value;  /* backed up from the end of the look-ahead */
    float effect; /* of the last move, against leaving the board as it was; 0 with no event */
    uint32_t events, events_so_far;
    Move move;
} Run;

enum { MOST_THROWS_AHEAD = 4, MOST_RUNS = 1 + 5 + 25 + 125 + 625 };

/* The runs of n throws are those from first[n] up to first[n + 1]. Two look-aheads under the same
 * rules have the same throws at the same index. A finished game stays as it is. */
typedef struct {
    Side side;
    int throws;
    int first[MOST_THROWS_AHEAD + 2];
    Run runs[MOST_RUNS];
} Lookahead;

/* Starts from the position after `side` has moved, with no throw looked at and no value yet. */
void lookahead_begin(Lookahead *ahead, Side side, Position after);

/* Looks one throw further. */
Status lookahead_extend(Lookahead *ahead, const Search *search);

/* The value for `side` of any position, a finished one too. */
Status value_for(const Search *search, Side side, Position position, int depth, float *value);

/* The same pieces, with the side to throw that `after` has: as if a move had changed nothing. */
INLINE Position standing_still(Position before, Position after) {
    return before.turn == after.turn ? before : position_flipped(before);
}

INLINE bool has_gate(const Rules *rules) {
    return rules->fields.of[FIELD_OVERSHOOT] != OVERSHOOT_FREE;
}

INLINE bool is_fall(Move move) { return move.flags & MOVE_WATER && move.source != WATER; }

/* The side's pieces that stand in a wall with an enemy piece behind it. */
INLINE Houses barring_wall(const Rules *rules, Position position, Side side) {
    return blockade_pieces(rules, position_side(position, side)) &
           ahead_of_rear(position_side(position, other_side(side)));
}

/* How many houses a move sets an enemy piece back; negative if it carries one forward. */
int setback(const Rules *rules, Board board, Move move);

#endif
