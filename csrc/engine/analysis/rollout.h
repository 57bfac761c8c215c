/* Rollouts, as in backgammon: a position's value from many games, with their luck taken out.
 *
 * Game n has the same throws from every position, so that moves are compared on equal terms. The
 * first throws are stratified: any 16 games in a row begin with each fall of the sticks once, and
 * whole blocks of 256 and 4,096 games have each run of two and of three. */
#ifndef SENET_ROLLOUT_H
#define SENET_ROLLOUT_H

#include "engine/game/rng.h"
#include "engine/game/setup.h"
#include "engine/search/agent.h"

/* A range of the games from one position, which may be a finished one. */
typedef struct {
    Setup setup;
    Side side; /* whose scores are wanted */
    Player *player;
    /* For a quick player: luck is measured on its own moves, not the judge's. That takes out more,
     * and leaves the judge less to value. */
    bool asks_every_roll;
    const Agent *judge; /* it measures the luck. A poor one widens the spread, and adds no bias */
    Key key;
    uint64_t first_game;
    size_t count;

    double *scores; /* for each game, less its luck: so they may lie beyond 0 to 1 */
    size_t finished, capped;
    Turn culprit; /* set if the player failed */
} Rollout;

Key rollout_key(const uint8_t *seed, size_t size);

Status rollout_play(Rollout *rollout, Stop *stop);

typedef struct {
    double mean, low, high; /* with the ends of its 95% interval */
} Estimate;

/* From one or more scores, or differences of scores, whose true mean is from `least` to 1. */
Estimate rollout_estimate(const double *scores, size_t count, double least);

#endif
