/* Playing a range of a match's games to the end. */
#ifndef SENET_MATCH_H
#define SENET_MATCH_H

#include "match_games.h"

/* A game depends only on the key and its number, however the games are shared out. */
Status match_play(Match *match, Stop *stop);

#endif
