/* The best response to a fixed bot: a Markov decision process, solved by value iteration.
 *
 * Each position has two values, both the responder's: values[2 * number] where the responder is to
 * throw, and values[2 * number + 1] where the bot is. Those of the three results follow. */
#ifndef SENET_RESPONSE_H
#define SENET_RESPONSE_H

#include "engine/base/stop.h"
#include "numbering.h"

enum {
    RESULT_COUNT = 3,     /* the mover has lost, drawn or won */
    WHOLE_WEIGHT = 65532, /* a certain move's. A half of it shares out evenly to 2 or 3 moves */
    RANK_BITS = 2,
};

/* A position's legal moves for each roll's place, in rising order of action. Any spare entries lead
 * where the first does, and have no weight. */
typedef struct {
    /* The value that a move of the responder's leads to. The bot's leads to the other of its pair.
     */
    uint32_t links[ROLL_PLACES][MAX_NUMBERED_PIECES];
    uint16_t weights[ROLL_PLACES][MAX_NUMBERED_PIECES]; /* how likely the bot is to play it */
    uint16_t padding;
} Successors;

_Static_assert(sizeof(Successors) == 92, "Python's dtype must agree");

/* Lists the moves of `count` positions from `first` on. The bot plays `actions`, except that it
 * draws its move evenly in `random_halves` of 2 cases. */
Status list_successors(const Rules *rules, const Numbering *numbering, uint32_t first, size_t count,
                       const uint8_t (*actions)[ROLL_PLACES], int random_halves,
                       Successors *successors, Stop *stop);

/* One stage's solve. The values of the earlier stages must be there. */
typedef struct {
    const Rules *rules;
    const Numbering *numbering;
    int stage;
    const Successors *successors; /* of the stage's positions */
    float *values;                /* of all */
    size_t sweeps;                /* so far */

    /* Of all: for each roll's place, which move the responder plays, in RANK_BITS. */
    uint16_t *ranks;
} StageSolve;

/* Endless play is a draw. Links are not trusted to be within range. */
Status solve_stage(StageSolve *solve, Stop *stop);

#endif
