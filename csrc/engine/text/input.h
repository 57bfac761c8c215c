/* Positions and moves from anyone's text: read, checked against the rules, or refused in words. */
#ifndef SENET_INPUT_H
#define SENET_INPUT_H

#include "engine/game/position.h"
#include "text.h"

/* The text's number of pieces replaces that of `fields`. The position is yet to be checked. */
bool read_position_and_pieces(Slice text, RuleFields *fields, Position *position, Text *fault);

/* position_settle, with its fault as a sentence. */
bool check_position(const Rules *rules, Position *position, Text *fault);

/* The game is not over, and the dice can give the roll. */
bool read_legal_move(Slice text, const Rules *rules, Position position, Roll roll, Move *move,
                     Text *fault);

#endif
