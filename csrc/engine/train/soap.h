/* The optimiser of the dense layers. SOAP (Vyas and others, 2024) is Adam, along the principal axes
 * of a matrix's gradients. */
#ifndef SENET_SOAP_H
#define SENET_SOAP_H

#include "engine/net/network.h"

/* Each is a matrix of Dense, with its bias as one more input. */
enum { DENSE_LAYERS = 3 };

/* Two moments for each weight; and for a layer's rows and its columns, a covariance and its axes.
 */
#define SOAP_FLOATS(rows, columns)                                                                 \
    (2 * ((rows) * (columns) + (rows) * (rows) + (columns) * (columns)))

/* Checkpoints hold this. */
typedef struct {
    float first[SOAP_FLOATS(HALF_WIDTH + 1, NETWORK_HIDDEN)];
    float second[SOAP_FLOATS(NETWORK_HIDDEN + 1, NETWORK_HIDDEN)];
    float output[SOAP_FLOATS(1, 2 * NETWORK_HIDDEN + 1)];
} Soap;

/* Moves each weight of one layer by about `rate`, against the sum of `count` gradients. Steps are
 * numbered from 1, and the first starts the state afresh. Threads may move different layers. */
void soap_step(Soap *soap, int layer, const Dense *const *gradients, size_t count, uint64_t step,
               float rate, Dense *weights);

#endif
