#include "chance.h"

#include "engine/base/dispatch.h"

enum { GROUP_SIZE = 64 };

INLINE void choose_many_body(Kernel kernel, Family family, const Rules *rules, uint64_t salt,
                             Turn *const *turns, size_t count, uint8_t *actions) {
    uint64_t lucks[GROUP_SIZE] = {0};
    House drawn[GROUP_SIZE];
    Houses sources[GROUP_SIZE] = {0};
    for (size_t done = 0; done < count; done += GROUP_SIZE) {
        size_t size = count - done < GROUP_SIZE ? count - done : GROUP_SIZE;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++) {
            lucks[i] = turns[done + i]->luck;
            sources[i] = turns[done + i]->options.sources;
        }
        draw_actions(family, salt, lucks, sources, whole_vectors(kernel, size), drawn);
        for (size_t i = 0; i < size; i++) actions[done + i] = (uint8_t)drawn[i];
    }
}

static DISPATCHED_WIDE_BY(rules->family, void, choose_many,
                          (const Rules *rules, uint64_t salt, Turn *const *turns, size_t count,
                           uint8_t *actions),
                          rules, salt, turns, count, actions);

void choose_by_chance(const Rules *rules, uint64_t salt, Turn *const *turns, size_t count,
                      uint8_t *actions) {
    if (count > TOO_FEW_FOR_VECTORS) {
        choose_many(rules, salt, turns, count, actions);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t draw = scramble(turns[i]->luck + salt) >> 32;
        actions[i] =
            (uint8_t)rear_house(from_drawn(GENERAL, legal_actions(turns[i]->options), draw));
    }
}
