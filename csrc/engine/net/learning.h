/* How a network's first layer learns. A board touches a hundredth of its rows, which general
 * libraries cannot turn to account. The dense layers are left to them. */
#ifndef SENET_LEARNING_H
#define SENET_LEARNING_H

#include "network.h"

enum { MAX_PARTS = 64 };

/* Boards in parts of equal size, each under its own rules and with its own rule rows. */
typedef struct {
    Family family; /* the network's */
    int16_t *rows; /* the common ones, and then the rule rows of each part */
    size_t parts, count;
    const Rules *rules[MAX_PARTS];
    const Board *boards;
    const TurnState *turn_states;
    int16_t *sums;
} Pass;

INLINE size_t pass_rows(const Pass *pass) {
    return common_rows(pass->family) + (pass->family == GENERAL ? pass->parts * RULE_ROWS : 0);
}

/* network_first_layer, for every part. */
void pass_forward(const Pass *pass, float *outputs);

/* A running mean of a row's squared gradient, as `square / weight`. Both start at 0. */
typedef struct {
    float square, weight;
} Moment;

/* The first `count` of a pass's rows, unrounded. */
typedef struct {
    size_t count;
    float *exact;
    Moment *moments;
    float rate;
} Lesson;

/* Given the gradient of the pass's outputs, moves each of the lesson's rows that it used by about
 * `rate` a weight (RMSProp, with one moment a row), and rounds it into the pass's rows. The
 * gradients of the later rows go to `slopes`. False if there is no memory. */
bool pass_learn(const Pass *pass, const float *gradient, const Lesson *lesson, float *slopes);

#endif
