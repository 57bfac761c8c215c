/* Rules, or starts, under which no game comes to an end. */
#ifndef SENET_ENDLESS_H
#define SENET_ENDLESS_H

#include "engine/game/setup.h"
#include "levels.h"

/* Whether none of 48 trial games between quick levels ends. They get DEFAULT_MAX_PLIES if the
 * setup has fewer, and no opening contest. Ordinary rules cost one short game. */
Status find_if_endless(const Baselines *baselines, const Setup *setup, bool *is_endless,
                       Stop *stop);

#endif
