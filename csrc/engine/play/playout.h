/* Plain playouts, for a bot's own Monte Carlo search: one must cost no more than its plies. */
#ifndef SENET_PLAYOUT_H
#define SENET_PLAYOUT_H

#include "engine/game/setup.h"
#include "engine/search/player.h"

/* The mean score of the side to throw at the start, which is no finished game, over `games` games
 * in which the player has both sides. `luck` decides the throws and the player's random choices. */
Status mean_score(const Setup *setup, Player *player, uint64_t luck, size_t games, double *mean,
                  Stop *stop);

#endif
