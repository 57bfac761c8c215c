/* Positions as rows of plain numbers, for arrays and for other processes. */
#ifndef SENET_STATES_H
#define SENET_STATES_H

#include "position.h"

typedef struct {
    Houses light, dark;
    TurnState turn_state;
} PackedState;

INLINE PackedState state_pack(Position position) {
    Board for_light = board_flipped_if(position.turn == DARK, position.board);
    return (PackedState){for_light.mine, for_light.theirs, turn_state_of(position)};
}

/* False if the row is no position under these rules. */
INLINE bool state_unpack(const Rules *rules, PackedState state, Position *position) {
    *position = position_of(state.light, state.dark, (Side)(state.turn_state & 1));
    position->captured = state.turn_state & ~1U;
    return !position_settle(rules, position);
}

#endif
