/* Under some rules a game can stand still for ever, as when each side does best to keep a piece on
 * 26 or wait behind it. Such a standoff is a draw, and no value tells either side to end it. An
 * agent would rather play on, as a chess engine with contempt for draws would. */
#ifndef SENET_STANDOFF_H
#define SENET_STANDOFF_H

#include "search.h"

/* If the position is even whatever the roll, changes `action` to the move that `racer` likes best,
 * of those that are about as good. The choice has its values. `depth` is for the other rolls. */
Status leave_standoff(const Search *search, int depth, const Evaluator *racer, const Choice *choice,
                      House *action);

#endif
