/* What the level `expert` takes from the shipped networks. */
#ifndef SENET_EXPERT_H
#define SENET_EXPERT_H

#include "engine/game/rules.h"

enum { NO_SET = -1 };

/* The number of the published set whose network plays these rules: they are the set's, with its
 * pieces or fewer. NO_SET for house rules. */
int expert_set(const Rules *rules);

#endif
