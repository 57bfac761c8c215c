/* The rules in force, in a player's words. */
#ifndef SENET_RULEBOOK_H
#define SENET_RULEBOOK_H

#include "engine/game/rules.h"
#include "text.h"

/* One paragraph: on a topic, such as "Walls", or on a house that has a name and a rule. */
typedef struct {
    House house; /* NO_HOUSE for a topic */
    const char *heading;
    Text words;
} Paragraph;

enum { MAX_PARAGRAPHS = 13 };

/* The topics that apply, and then the houses in rising order. */
typedef struct {
    Paragraph paragraphs[MAX_PARAGRAPHS];
    int count;
} Rulebook;

/* False if memory ran out. The book is to be freed either way. */
bool rulebook_write(Rulebook *book, const Rules *rules);
void rulebook_free(Rulebook *book);

/* The board and the whole book, with a line for each paragraph. */
void describe_rules(Text *text, const Rules *rules);

#endif
