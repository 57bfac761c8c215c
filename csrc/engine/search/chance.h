/* Moves drawn at random. */
#ifndef SENET_CHANCE_H
#define SENET_CHANCE_H

#include "engine/game/rng.h"
#include "player.h"

/* Some sources, from the one that is drawn on. `draw` is the upper half of a random word. */
INLINE Houses from_drawn(Family family, Houses sources, uint32_t draw) {
    return without_rear(family, sources, random_below((uint64_t)draw << 32, small_count(sources)));
}

/* Writes for each turn the action that scramble(luck + salt) draws. */
void choose_by_chance(const Rules *rules, uint64_t salt, Turn *const *turns, size_t count,
                      uint8_t *actions);

#endif
