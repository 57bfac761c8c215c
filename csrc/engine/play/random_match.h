/* Games between two random players, kept in vectors from the first throw to the last. */
#ifndef SENET_RANDOM_MATCH_H
#define SENET_RANDOM_MATCH_H

#include "match_games.h"

/* Whether random_match_play can play this match. */
bool is_random_match(const Match *match);

/* As match_play, with the same scores. */
Status random_match_play(Match *match, Stop *stop);

#endif
