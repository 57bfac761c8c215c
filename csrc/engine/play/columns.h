/* A ply in a group of lanes at once, on a copy of them that is laid out for vectors. */
#ifndef SENET_COLUMNS_H
#define SENET_COLUMNS_H

#include "lane.h"

enum { GROUP_SIZE = 64 };

/* Made as zeros, since a loop may run on to the end of a vector. */
typedef struct {
    Board boards[GROUP_SIZE]; /* whole, so that each is one load and one store */
    Word words[GROUP_SIZE];   /* not kept under classic rules */
    Houses sources[GROUP_SIZE];
    int steps[GROUP_SIZE];

    Houses pieces[GROUP_SIZE];      /* for a ply, from the caller: the ones to move */
    uint32_t handovers[GROUP_SIZE]; /* after it: 1 where the other side is to throw, else 0 */
} Columns;

INLINE size_t group_size(size_t left) { return left < GROUP_SIZE ? left : GROUP_SIZE; }

INLINE void columns_copy(Family family, Columns *group, size_t i, const Turn *turn) {
    group->boards[i] = turn->position.board;
    if (family == GENERAL) group->words[i] = position_word(turn->position);
    group->sources[i] = turn->options.sources;
    group->steps[i] = turn->options.step;
}

/* Plays a legal ply in the first `count` games and throws again, in the columns and in the lanes
 * that they copy. Bit i of the result is set if game i has ended; its copy is then stale. */
uint64_t columns_play(const Setup *setup, Columns *group, Turn *const *lanes, size_t count);

/* Plays one action in each of these games, which are in play, and throws again. */
void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions);

#endif
