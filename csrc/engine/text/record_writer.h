/* Writing a record. docs/formats/records.md has the format. With no seed, `seed` is empty. */
#ifndef SENET_RECORD_WRITER_H
#define SENET_RECORD_WRITER_H

#include "engine/game/game.h"
#include "record_lines.h"

void write_record(Text *text, const Game *game, Slice seed);

/* Whether the game's record has this tag. */
bool needs_tag(const Game *game, Tag tag);

/* One line, without its end. */
void write_tag(Text *text, const Game *game, Slice seed, Tag tag);
void write_ply(Text *text, const Game *game, size_t index);

/* "0101" */
void write_faces(Text *text, Faces faces);

/* "dark resign". The game is over. */
void write_result(Text *text, const Game *game);

#endif
