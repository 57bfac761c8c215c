/* A ply in a group of games at once, on a copy of their turns that is laid out for vectors. */
#ifndef SENET_COLUMNS_H
#define SENET_COLUMNS_H

#include "lane.h"

enum { GROUP_SIZE = 64 };

/* Made as zeros, since a loop may run on to the end of a vector. */
typedef struct {
    Board boards[GROUP_SIZE]; /* whole, so that each is one load and one store */
    TurnState turn_states[GROUP_SIZE];
    Roll rolls[GROUP_SIZE];
    Houses sources[GROUP_SIZE];
    int steps[GROUP_SIZE];

    /* For a ply. */
    Houses pieces[GROUP_SIZE];      /* the ones to move */
    Faces faces[GROUP_SIZE];        /* the next throws, each in the low four bits */
    uint32_t handovers[GROUP_SIZE]; /* set to 1 where the other side is then to throw, else 0 */
} TurnColumns;

INLINE size_t group_size(size_t left) { return left < GROUP_SIZE ? left : GROUP_SIZE; }

/* Copies what a ply reads of a turn: not its roll or its sources. */
INLINE void columns_put(Family family, TurnColumns *group, size_t i, const Turn *turn) {
    group->boards[i] = turn->position.board;
    group->turn_states[i] = family == CLASSIC ? turn->position.turn : turn_state_of(turn->position);
    group->steps[i] = turn->options.step;
}

/* Copies back all of a turn but its luck. */
INLINE void columns_get(Family family, const TurnColumns *group, size_t i, Turn *turn) {
    if (family == CLASSIC) turn->position.turn = (Side)group->turn_states[i];
    else turn->position = position_with(group->boards[i], group->turn_states[i]);
    turn->position.board = group->boards[i];
    turn->roll = group->rolls[i];
    turn->options = (Options){group->sources[i], group->steps[i]};
}

/* Moves the pieces in the first `count` games, and takes up the next throws. */
void columns_play(const Rules *rules, TurnColumns *group, size_t count);

/* Plays a legal action in each of these games, which are in play, and throws again. */
void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions);

#endif
