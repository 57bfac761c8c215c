/* What the level `expert` takes from the shipped networks. */
#ifndef SENET_EXPERT_H
#define SENET_EXPERT_H

#include "engine/game/rules.h"

INLINE bool network_can_read(const Rules *rules) { return rules->family == CLASSIC; }

enum { NO_SET = -1 };

/* The number of the set whose network plays these rules best; NO_SET if no network can read them.
 */
int expert_set(const Rules *rules);

#endif
