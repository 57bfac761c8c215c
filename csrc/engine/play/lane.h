/* One game among many: no past, and throws from a stream. */
#ifndef SENET_LANE_H
#define SENET_LANE_H

#include "engine/game/rng.h"
#include "engine/game/setup.h"
#include "engine/search/player.h"

typedef struct {
    Turn turn; /* once over, no options; the roll is kept after the ply cap but no other end */
    uint32_t plies;
    uint8_t outcome; /* an Outcome */
    uint8_t seat; /* the Side that its owner has in mind: the learner's, the mover's, the bot a's */
    uint64_t luck; /* the game's, for what is drawn once a game */
    Stream *stream;
} Lane;

/* Room for `count` lanes, with their streams behind them: most loops need no stream, and run faster
 * without them in the cache. To be given to free(). */
Lane *lanes_allocate(size_t count);

/* Lists of lanes are lists of their turns, as players take them. */
INLINE Lane *lane_of(Turn *turn) { return (Lane *)turn; }

INLINE Roll stream_roll(Stream *stream, const Rules *rules) {
    return rules_roll(rules, stream_faces(stream));
}

/* Starts the game that the key, the lane and the game of `place` name. */
void lane_start(Lane *lane, const Setup *setup, StreamPlace place);

/* Plays one action in each of these lanes, and throws again. */
void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions);

/* A lane in few bytes, as pickles hold it: the layout may never change. */
typedef struct {
    StreamPlace place;
    Board board;
    Word word;
    uint32_t plies;
} SavedLane;

_Static_assert(sizeof(SavedLane) == 48, "a stored format");

INLINE void lane_save(const Lane *lane, SavedLane *saved) {
    saved->place = lane->stream->place;
    saved->board = lane->turn.position.board;
    saved->word = position_word(lane->turn.position);
    saved->plies = lane->plies;
}

/* Whether lane_save could have given this under `setup`. */
bool lane_can_restore(const Setup *setup, const SavedLane *saved);

/* Restores all but the seat. */
void lane_restore(Lane *lane, const Setup *setup, const SavedLane *saved);

#endif
