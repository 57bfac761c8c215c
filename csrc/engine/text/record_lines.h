/* The lines of a record: which is a tag, which a ply, and which a note of its author's. */
#ifndef SENET_RECORD_LINES_H
#define SENET_RECORD_LINES_H

#include "text.h"

enum { RECORD_FORMAT = 1 };

/* In the order in which they are read and written. */
typedef enum {
    TAG_SENET,
    TAG_VARIANT,
    TAG_RULES,
    TAG_FIRST,
    TAG_POSITION,
    TAG_MAX_PLIES,
    TAG_SEED,
    TAG_ROLLS,
    TAG_RESULT,
    TAG_COUNT,
} Tag;

extern const char *const TAG_NAMES[TAG_COUNT];

/* A note is a title, a comment or a blank line. */
typedef enum { LINE_NOTE, LINE_TAG, LINE_PLY } LineKind;

typedef struct {
    int number;    /* from 1 */
    Slice whole;   /* without its line end */
    Slice content; /* without its comment, or the spaces around it */

    /* The rest is set by `classify_line`. */
    LineKind kind;
    Tag tag;
    Slice value; /* a tag's, or a ply's move */
    int64_t ply; /* the number that it gives itself */
    Side side;
    Roll roll;   /* any digit */
    Slice faces; /* empty, or four digits */
} Line;

typedef struct {
    Slice rest;
    int count;      /* of the lines given so far */
    int heading;    /* the line of [senet 1] or [variant ...], above which titles stand; or 0 */
    bool has_begun; /* whether a tag or a ply has been seen */
} Lines;

/* The text has at most INT_MAX bytes. Any BOM is left out. */
Lines lines_of(Slice text);

/* False at the end. */
bool next_line(Lines *lines, Line *line);

/* To be called for each line in turn. */
bool classify_line(Lines *lines, Line *line, Text *fault);

#endif
