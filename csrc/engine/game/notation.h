/* Positions and moves as text. Readers take UTF-8 and its size; writers end theirs with a NUL. */
#ifndef SENET_NOTATION_H
#define SENET_NOTATION_H

#include "position.h"

enum { MOVE_TEXT_SIZE = 8, POSITION_TEXT_SIZE = 48, DIAGRAM_SIZE = 512 };

extern const char *const SIDE_NAMES[2];

/* A move as someone named it, not yet checked against any board. */
typedef struct {
    House source; /* NO_HOUSE for a pass */
    House target; /* NO_HOUSE for a pass or a bare origin */
} MoveName;

/* False if the text is no spelling of a move, or names no house. */
bool read_move(const char *text, size_t size, MoveName *name);
void write_move(MoveName name, char text[MOVE_TEXT_SIZE]);

INLINE MoveName name_of(Move move) { return (MoveName){move.source, move.target}; }

/* What is wrong with the text, or NULL. The position is yet to be settled (position.h). */
const char *read_position(const char *text, size_t size, Position *position, int *pieces);
void write_position(const Rules *rules, Position position, char text[POSITION_TEXT_SIZE]);

/* The board as it lies on the table, in ASCII. */
void write_diagram(const Rules *rules, Position position, char text[DIAGRAM_SIZE]);

#endif
