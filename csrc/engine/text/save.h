/* A saved game: a record, under a comment that says who plays, with any notes of its owner's. */
#ifndef SENET_SAVE_H
#define SENET_SAVE_H

#include "record_reader.h"

/* `# senet play 1: side=dark sticks=seeded opponent=hard` */
typedef struct {
    Side side;      /* the person's; NOBODY for a plain record */
    Slice opponent; /* as the command line names it; one line */
    bool has_real_sticks;
} Seats;

/* The text has at most INT_MAX bytes. `fault` is as for read_record. */
bool read_seats(Slice text, Seats *seats, RecordFault *fault);

/* Writes a game in the place of an `earlier` text, which may be anything. If that is a record of a
 * game with the same start and seed, its titles, comments and line ends are kept, and so are its
 * seats if `seats` is NULL. */
void write_save(Text *text, const Game *game, Slice seed, const Seats *seats, Slice earlier);

#endif
