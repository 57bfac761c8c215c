/* The loss of a network on some examples, and its gradient.
 *
 * The loss is mostly on the order of the moves of one ply: an error that they all share changes no
 * choice. A batch is cut into shards, which threads can take at once. */
#ifndef SENET_BACKPROP_H
#define SENET_BACKPROP_H

#include "engine/net/network.h"
#include "selfplay.h"

enum { SHARDS = 6, SHARD_PLIES = 64, SHARD_BOARDS = SHARD_PLIES * MAX_PIECES };

/* A shard's gradient. That of the first layer is kept by board, as each uses few of the rows. */
typedef struct Shard Shard;

/* NULL if there is no memory; release it with `aligned_free`. */
Shard *shard_new(void);

/* Works out the gradient for at most SHARD_PLIES plies, which are siblings[chosen[i]]. */
void shard_backpropagate(Shard *shard, const Network *network, const Rules *rules,
                         Examples examples, const Siblings *siblings, const uint32_t *chosen,
                         size_t count);

const Dense *shard_dense_gradient(const Shard *shard);

/* A running mean of a row's squared gradient, as `square / weight`. Both start at 0. */
typedef struct {
    float square, weight;
} Moment;

/* The first layer as it learns: the common rows, and then any rule rows. */
typedef struct {
    float *exact;
    int16_t *rounded;
    Moment *moments;
} LearningRows;

/* Moves each of rows `first` up to `stop` that the shards used by about `rate` a weight (RMSProp,
 * with one moment a row), and rounds it. Threads may move different rows. */
void rows_step(LearningRows rows, size_t first, size_t stop, Shard *const shards[SHARDS],
               float rate);

/* Rounds one row. */
INLINE void round_row(const float *restrict exact, int16_t *restrict rounded) {
    /* Adding this leaves the nearest integer in the lowest bits of the float. */
    const float shift = 0x1.8p23F;
    for (int j = 0; j < NETWORK_WIDTH; j++) {
        union {
            float number;
            uint32_t bits;
        } shifted = {exact[j] * ROW_ONE + shift};
        rounded[j] = (int16_t)shifted.bits;
    }
}

#endif
