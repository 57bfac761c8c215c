/* A batch's games as arrays, with a row for each lane (encode.h). Each takes a part of a batch too,
 * if that begins at a multiple of GROUP_SIZE. */
#ifndef SENET_VIEWS_H
#define SENET_VIEWS_H

#include "batch.h"
#include "engine/game/encode.h"

void batch_features(const Batch *batch, float *rows);
void batch_observe(const Batch *batch, float *rows);
void batch_action_mask(const Batch *batch, uint8_t *rows);

size_t batch_most_moves(const Batch *batch);

/* What each legal action leads to in one ply: batch_most_moves entries for each lane, padded with
 * action -1 and zeros. A finished game has the one action 0, which changes nothing. */
typedef struct {
    int64_t *actions;
    float *features; /* as the next thrower sees them */
    uint8_t *same_turn, *terminated;
    float *reward; /* for the mover; to be given as zeros */
} Afterstates;

void batch_afterstates(const Batch *batch, const Afterstates *out);

#endif
