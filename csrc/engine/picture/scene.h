/* What a picture of the board shows, and in what order. senet/_drawing/fragments.py has the art. */
#ifndef SENET_SCENE_H
#define SENET_SCENE_H

#include "arrows.h"

/* What may be marked on a side's pieces, as bits. */
enum { MARK_THREATS = 1, MARK_PROTECTED = 2, MARK_WALLS = 4, ALL_MARKS = 7 };

enum { UNKNOWN_FACES = -1 };

/* The width in small letters to which a player's name is shortened on the board. */
enum { NAME_ROOM = 21 };

typedef struct {
    const Rules *rules;
    Position position;
    const char *names[2]; /* either may be empty */
    Roll roll;            /* on the sticks or the die, or NO_ROLL */
    int faces;            /* how the sticks fell, or UNKNOWN_FACES */
    int marks[2];

    /* The move that led here; its roll is NO_ROLL if there is none. Unless `knows_before`, only
     * the turn of `last.before` is set, and what else the move did is not shown. */
    Ply last;
    bool knows_before;

    /* These need a roll that is yet to be played, in a game that is not over. */
    bool shows_moves;
    const char *ranking; /* the best first, each a move's source and a label: "12 51.3% 0 49.9%" */
} Scene;

/* A line for each fragment, from the bottom up. It has the fragment's name and arguments, with
 * spaces between, and then a tab before each text that fills one of the fragment's holes. */
void write_layers(Text *text, const Scene *scene, const Layout *layout);

/* The picture's text alternative. */
void describe_scene(Text *text, const Scene *scene);

#endif
