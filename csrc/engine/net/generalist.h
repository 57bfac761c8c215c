/* The generalist is one set of weights from which a rough network for any rules is made at once.
 *
 * Its first weights are the common rows, which all those networks share. The rest of a network is a
 * blend of several versions, in shares that a second small network works out from the rules' fields
 * (a hypernetwork). That is all in integers, so every machine gets the same. */
#ifndef SENET_GENERALIST_H
#define SENET_GENERALIST_H

#include "network.h"

enum { BLENDED_VERSIONS = 28, RULE_FACTS = 94, HYPERNETWORK_WIDTH = 128 };

typedef struct {
    int16_t rows[GENERAL_ROWS * NETWORK_WIDTH];
    int16_t versions[BLENDED_VERSIONS][RULE_WEIGHTS]; /* the first always has a share of 1 */
    int16_t direct[RULE_FACTS][BLENDED_VERSIONS - 1];
    int16_t hidden[RULE_FACTS][HYPERNETWORK_WIDTH], hidden_bias[HYPERNETWORK_WIDTH];
    int16_t indirect[HYPERNETWORK_WIDTH][BLENDED_VERSIONS - 1];
} Generalist;

enum { GENERALIST_WEIGHTS = sizeof(Generalist) / sizeof(int16_t) };

/* Writes the weights that follow the common rows, in the network for these rules. */
void generalist_blend(const Generalist *generalist, const Rules *rules, int16_t out[RULE_WEIGHTS]);

#endif
