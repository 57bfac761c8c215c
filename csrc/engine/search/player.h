/* What a match or a batch asks of whoever chooses the moves. */
#ifndef SENET_PLAYER_H
#define SENET_PLAYER_H

#include "engine/base/stop.h"
#include "engine/game/movegen.h"

/* A roll in hand. */
typedef struct {
    Position position;
    Roll roll;
    Options options;
    uint64_t luck; /* a player that chooses at random scrambles this (rng.h) */
} Turn;

INLINE Turn turn_of(const Rules *rules, Position position, Roll roll) {
    return (Turn){position, roll, legal_options(rules, position.board, roll), 0};
}

typedef struct Player {
    /* Writes a legal action for each turn. */
    Status (*choose)(struct Player *self, const Rules *rules, Turn *const *turns, size_t count,
                     uint8_t *actions, Stop *stop);

    /* How many games it likes to play at once. */
    size_t window;

    /* Whether it plays as an Agent with RANDOM_ALWAYS and no salt, and so need not be asked. */
    bool is_random;

    /* Whether it may give NO_ACTION, which loses that game of a match. */
    bool may_forfeit;

    /* After a failure, the turn that caused it, if the player can tell. */
    const Turn *culprit;
} Player;

/* As player->choose, but a failure always has a culprit. */
INLINE Status player_choose(Player *player, const Rules *rules, Turn *const *turns, size_t count,
                            uint8_t *actions, Stop *stop) {
    if (!count) return STATUS_OK;
    Status status = player->choose(player, rules, turns, count, actions, stop);
    if (status != STATUS_OK && !player->culprit) player->culprit = turns[0];
    return status;
}

#endif
