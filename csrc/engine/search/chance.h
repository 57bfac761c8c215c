/* Moves drawn at random. */
#ifndef SENET_CHANCE_H
#define SENET_CHANCE_H

#include "engine/game/rng.h"
#include "player.h"

/* Some sources, from the one that is drawn on. `draw` is the upper half of a random word. */
INLINE Houses from_drawn(Family family, Houses sources, uint32_t draw) {
    return without_rear(family, sources, random_below((uint64_t)draw << 32, small_count(sources)));
}

/* choose_by_chance on columns. It is from_drawn cut into loops, so that the compiler can vectorise
 * the later ones even where vectors cannot multiply 64 bits. */
INLINE void draw_actions(Family family, uint64_t salt, const uint64_t *lucks, const Houses *sources,
                         size_t count, House *restrict actions) {
    for (size_t i = 0; i < count; i++) actions[i] = (House)(scramble(lucks[i] + salt) >> 32);
    for (size_t i = 0; i < count; i++)
        actions[i] =
            (House)random_below((uint64_t)(uint32_t)actions[i] << 32, small_count(sources[i]));
    for (size_t i = 0; i < count; i++) {
        Houses legal = legal_actions((Options){sources[i]});
        actions[i] = rear_house_in_vectors(without_rear(family, legal, (uint32_t)actions[i]));
    }
}

/* Writes for each turn the action that scramble(luck + salt) draws. */
void choose_by_chance(const Rules *rules, uint64_t salt, Turn *const *turns, size_t count,
                      uint8_t *actions);

#endif
