/* Steps in which every lane plays one ply under the same setup. The columns last from one to the
 * next, so the lanes need only be written, and the actions are checked in vectors. */
#ifndef SENET_LOCKSTEP_H
#define SENET_LOCKSTEP_H

#include "columns.h"

/* Room for the copies of `count` lanes, to be given to free(). */
Columns *lockstep_allocate(size_t count);

/* Brings the copy of lane `i` up to date. */
INLINE void lockstep_copy(Columns *groups, const Lane *lanes, size_t i) {
    columns_copy(GENERAL, &groups[i / GROUP_SIZE], i % GROUP_SIZE, &lanes[i].turn);
}

/* Takes an action for each of `count` games in play, and tells whether all are legal. Each is read
 * once: a thread may change it. */
bool lockstep_take(Columns *groups, const int64_t *actions, size_t count);

/* Plays the legal actions that were taken. It lists the games that end, in order and with the mover
 * as their seat, and returns their number. */
size_t lockstep_play(const Setup *setup, Columns *groups, Lane *lanes, size_t count,
                     uint8_t *same_turn, Turn **ended);

#endif
