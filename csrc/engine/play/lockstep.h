/* Steps in which every lane plays one ply under the same setup. The games stay in columns from one
 * such step to the next, and go back to their lanes only when those are needed. */
#ifndef SENET_LOCKSTEP_H
#define SENET_LOCKSTEP_H

#include "columns.h"

/* More lanes than this outgrow a core's cache, so what they need is fetched ahead. */
enum { CACHED_LANES = 2000 };

/* All that a ply changes in GROUP_SIZE lanes. */
typedef struct {
    _Alignas(4 * MOST_VECTOR_WORDS) TurnColumns columns;
    uint32_t plies[GROUP_SIZE];
    uint64_t lucks[GROUP_SIZE], aheads[GROUP_SIZE];
} Group;

/* Where the games are up to date. */
typedef enum { IN_LANES, IN_BOTH, IN_GROUPS } CurrentCopy;

typedef struct {
    Lane *lanes;
    size_t size;
    Group *groups;
    CurrentCopy current;
} Lockstep;

/* False if memory ran out. */
bool lockstep_init(Lockstep *self, Lane *lanes, size_t size);
void lockstep_free(Lockstep *self);

/* Comes before the lanes are read. */
void lockstep_settle(Lockstep *self);

/* Comes before they are changed. */
INLINE void lockstep_leave(Lockstep *self) {
    lockstep_settle(self);
    self->current = IN_LANES;
}

/* choose_by_chance for every game, unless they are only IN_LANES. */
void lockstep_draw(const Lockstep *self, const Rules *rules, uint64_t salt, int64_t *actions);

/* Takes an action for each game, and tells whether all are legal. Each is read once: a thread may
 * change it. */
bool lockstep_take(Lockstep *self, const int64_t *actions);

/* Plays the legal actions that were taken. It lists the games that end, in order, and returns their
 * number. Their lanes are up to date, with the mover as the seat, and each must rejoin. The list
 * has room for all. */
size_t lockstep_play(Lockstep *self, const Setup *setup, uint8_t *same_turn, Turn **ended);

/* Takes in the game that lane `index` has started. */
void lockstep_rejoin(Lockstep *self, size_t index);

#endif
