/* What the level `expert` takes from the shipped networks. */
#ifndef SENET_EXPERT_H
#define SENET_EXPERT_H

#include "engine/game/rules.h"

/* The number of the set whose network plays these rules best. */
int expert_set(const Rules *rules);

#endif
