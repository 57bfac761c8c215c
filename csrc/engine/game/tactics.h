/* What the next throws can bring. */
#ifndef SENET_TACTICS_H
#define SENET_TACTICS_H

#include "engine/base/stop.h"
#include "position.h"

/* By house: in how many of ROLL_ODDS_TOTAL throws the side to throw could hit the enemy
 * piece there, forward or backward. */
void hit_odds(const Rules *rules, Board board, int odds[LAST_HOUSE + 1]);

/* The lines of `depth` plies over every roll. A pass is one branch, a finished game one leaf.
 * The count is void if it was stopped. */
uint64_t perft(const Rules *rules, Position position, int depth, Stop *stop);

#endif
