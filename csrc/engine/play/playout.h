/* Games between two random players, kept in vectors from the first throw to the last. */
#ifndef SENET_PLAYOUT_H
#define SENET_PLAYOUT_H

#include "fixture.h"

/* Whether playout_match can play this match. */
bool playout_suits(const Match *match);

/* As match_play, with the same scores. */
Status playout_match(Match *match, Stop *stop);

#endif
