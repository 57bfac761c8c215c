/* From a move that someone named to the legal move, or to the rule that bars it. */
#ifndef SENET_REFUSAL_H
#define SENET_REFUSAL_H

#include "notation.h"

/* In the order in which they are tried. */
typedef enum {
    LEGAL,
    REASON_GAME_OVER,
    REASON_NO_ROLL,
    REASON_BAD_MOVE,
    REASON_MUST_MOVE,
    REASON_NO_PIECE,
    REASON_NOT_YOUR_PIECE,
    REASON_IN_WATER,
    REASON_MUST_LEAVE,
    REASON_WRONG_DISTANCE,
    REASON_NO_BACKWARD,
    REASON_FORWARD_FIRST,
    REASON_MUST_LAND_26,
    REASON_NO_EXIT,
    REASON_FIRST_ROW,
    REASON_SECOND_ROW,
    REASON_BLOCKADE,
    REASON_OWN_PIECE,
    REASON_SAFE_HOUSE,
    REASON_PROTECTED,
    REASON_HOUSE_TAKEN,
    REASON_COUNT,
} Reason;

extern const char *const REASON_NAMES[REASON_COUNT];

enum { EXPLANATION_SIZE = 256 };

/* What follows the quoted text in the sentence for REASON_BAD_MOVE. */
#define IS_NOT_A_MOVE "is not a move: write one as 12-15, 26-off or pass."

/* Fills in an ANY_SOURCE. False unless just one piece can be meant. The game is not over. */
bool find_source(const Rules *rules, Board board, Roll roll, MoveName *name);

/* For a name that has its source: LEGAL, with the move written to `move`, or the first reason from
 * REASON_MUST_MOVE on that applies. The game is not over. A bare origin means forward, unless the
 * side must go backward. */
Reason referee_move(const Rules *rules, Board board, Roll roll, MoveName name, Move *move);

/* A sentence for a reason that referee_move gave: "8-10 lands on light's own piece." */
void explain_refusal(const Rules *rules, Position position, Roll roll, Reason reason, MoveName name,
                     char text[EXPLANATION_SIZE]);

/* "With a 2, light may play 10-12." The game is not over. */
void explain_options(const Rules *rules, Position position, Roll roll, char text[EXPLANATION_SIZE]);

#endif
