/* What the expert does under rules that no shipped network knows: it trains the generalist's
 * network for them. A change to the result, here or in the trainer, needs a new LEARNER_VERSION,
 * under which Python and the page keep what was learned. */
#ifndef SENET_FIRST_USE_H
#define SENET_FIRST_USE_H

#include "trainer.h"

enum { LEARNER_VERSION = 1 };

#define FIRST_USE_SEED "expert"

/* About the same work for any rules: a position costs more the more pieces there are. */
INLINE uint64_t first_use_positions(const Rules *rules) {
    return 14000000 / (uint64_t)(rules->pieces < 3 ? 3 : rules->pieces);
}

#endif
