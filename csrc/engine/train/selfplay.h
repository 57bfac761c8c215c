/* Boards to learn from: all that the legal moves lead to, in games that an evaluator plays against
 * itself. Some moves are random, and some games start with fewer pieces. In some a sparring partner
 * takes one side, or the network would not learn to stop waiting for what only it would do. */
#ifndef SENET_SELFPLAY_H
#define SENET_SELFPLAY_H

#include "engine/game/states.h"
#include "engine/search/search.h"

typedef struct {
    Board *boards;
    TurnState *turn_states;
    float *values; /* the targets, for each board's side to throw */
} Examples;

/* The examples that one roll's moves lead to. */
typedef struct {
    uint32_t first;
    uint8_t count, mover;
    bool explored;  /* another move than the best was played */
    float td_error; /* for light: the best move's target less the evaluator's value */
} Siblings;

/* A game under way, which outlasts a call. All zeros is none. Checkpoints hold this. */
typedef struct {
    PackedState state;
    uint32_t plies, random_percent;
    uint32_t partner_sides; /* bit s is set if the sparring partner moves for side s */
} Actor;

typedef struct {
    Search search;
    int pieces;        /* the most that a game starts with */
    bool is_taught;    /* a teacher will give the targets, so nothing is searched */
    uint32_t patience; /* the plies after which time counts: see patience_under */
    float td_lambda;
    const Evaluator *partner; /* a quick one */
} SelfPlay;

/* Twice the length of a game between two sparring partners, which only want to get on. */
uint32_t patience_under(const Rules *rules, const Evaluator *partner);

/* Plays on until examples `first` up to `stop` are filled, and lists them from siblings[0] on.
 *
 * A target is the value at depth 1, plus a fading share of the errors that were found later in the
 * game: TD(lambda), with the luck of the throws taken out. */
Status self_play(const SelfPlay *play, Actor *actor, uint64_t luck, Examples examples,
                 uint32_t first, uint32_t stop, Siblings *siblings, uint32_t *sibling_count);

#endif
