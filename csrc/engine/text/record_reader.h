/* Reading a record, by replaying it. docs/formats/records.md has the format. */
#ifndef SENET_RECORD_READER_H
#define SENET_RECORD_READER_H

#include "engine/base/stop.h"
#include "engine/game/game.h"
#include "text.h"

/* Twice the longest record that a game can have. */
enum { MAX_RECORD_SIZE = 64 << 20 };

/* A game with all that its record needs. It points into itself, so it must not be moved. */
typedef struct {
    Game game;
    Rules rules;
    List seed; /* empty if it has none */
} Record;

void record_free(Record *record);

typedef struct {
    Text words;    /* empty if the reader was stopped */
    int line;      /* 0 if no one line is at fault */
    bool is_newer; /* the text is from a later release, and may be sound */
} RecordFault;

/* Replays a record, ours or Game::Senet's, and checks every line against the rules and the throws.
 * Both `record` and `fault` start as zeros, and are to be freed either way. */
bool read_record(Slice text, Record *record, RecordFault *fault, Stop *stop);

#endif
