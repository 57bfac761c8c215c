/* A game in words. `names` has light's and dark's. Each move is a legal one of its position. */
#ifndef SENET_NARRATION_H
#define SENET_NARRATION_H

#include "engine/game/game.h"
#include "text.h"

/* "sticks" or "die" */
const char *dice_name(const Rules *rules);

/* "swap", "capture", or "hit" where neither covers them all. */
const char *hit_name(const Rules *rules);

/* A picture's text alternative. A name may be empty. */
void describe_position(Text *text, const Rules *rules, Position position,
                       const char *const names[2]);

/* What a move does, as a label: "8 to 10, a swap". */
void describe_move(Text *text, const Rules *rules, Ply ply);

/* "Ann threw 2 and moved 8 to 10, a swap." */
void describe_ply(Text *text, const Rules *rules, Ply ply, const char *mover);

/* How the opening contest went, and how the game ended. Each adds nothing if there is none. */
void describe_opening(Text *text, const Game *game, const char *const names[2]);
void describe_result(Text *text, const Game *game, const char *const names[2]);

#endif
