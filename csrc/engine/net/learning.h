/* How a network's first layer learns. A board touches a hundredth of its rows, which general
 * libraries cannot turn to account. The dense layers are left to them. */
#ifndef SENET_LEARNING_H
#define SENET_LEARNING_H

#include "network.h"

/* The arguments of one call of network_first_layer. */
typedef struct {
    int16_t *rows;
    const Rules *rules;
    const Board *boards;
    size_t count;
    int16_t *sums;
} Pass;

/* A running mean of a row's squared gradient, as `square / weight`. Both start at 0. */
typedef struct {
    float square, weight;
} Moment;

/* Given the gradient of the pass's outputs, moves each of the `exact` rows that it used by about
 * `rate` a weight (RMSProp, with one moment a row), and rounds it into the pass's rows.
 * False if there is no memory. */
bool pass_learn(const Pass *pass, const float *gradient, float *exact, Moment *moments, float rate);

#endif
