/* What the level `expert` takes from the shipped networks. */
#ifndef SENET_EXPERT_H
#define SENET_EXPERT_H

#include "engine/game/rules.h"

enum { NO_SET = -1 };

/* The number of the set whose own network plays these rules; NO_SET if they are left to the network
 * that is told the rules. */
int expert_set(const Rules *rules);

#endif
