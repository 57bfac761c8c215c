/* Positions and moves as text. Writers end theirs with a NUL. */
#ifndef SENET_NOTATION_H
#define SENET_NOTATION_H

#include "engine/base/slice.h"
#include "position.h"

enum { MOVE_TEXT_SIZE = 8, POSITION_TEXT_SIZE = 48, DIAGRAM_SIZE = 512 };

extern const char *const SIDE_NAMES[2];

enum { ANY_SOURCE = -1 };

/* A move as someone named it, not yet checked against any board. */
typedef struct {
    House source; /* NO_HOUSE for a pass; ANY_SOURCE for "to 15", "off" and "water" */
    House target; /* NO_HOUSE for a pass, a bare origin and "water" */
} MoveName;

/* The one grammar of a move, for people, bots and records: "12-15", "12", "move 12 to 15", "to 15",
 * "bear off 26", "pass". False if the text is no spelling of a move, or names no house. */
bool read_move(Slice text, MoveName *name);
void write_move(MoveName name, char text[MOVE_TEXT_SIZE]);

INLINE MoveName name_of(Move move) { return (MoveName){move.source, move.target}; }

/* What is wrong with the text, or NULL. The position is yet to be settled (position.h). */
const char *read_position(Slice reader, Position *position, int *pieces);
void write_position(const Rules *rules, Position position, char text[POSITION_TEXT_SIZE]);

/* The board as it lies on the table, in ASCII. */
void write_diagram(const Rules *rules, Position position, char text[DIAGRAM_SIZE]);

#endif
