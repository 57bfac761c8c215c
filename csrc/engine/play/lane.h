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
    uint16_t marks; /* what lane_place left: see below */
    uint64_t luck;  /* the game's, for what is drawn once a game */
    Stream *stream;
} Lane;

/* A lane's marks: the roll that was given for its ply 0, if any; and whether the learner has the
 * other side than its luck drew. A stored format. */
enum { MARK_ROLL = 7, MARK_OTHER_SIDE = 8, ALL_MARKS = 15 };

/* Room for `count` lanes, with their streams behind them: most loops need no stream, and run faster
 * without them in the cache. To be given to free(). */
Lane *lanes_allocate(size_t count);

/* Lists of lanes are lists of their turns, as players take them. */
INLINE Lane *lane_of(Turn *turn) { return (Lane *)turn; }

INLINE Roll stream_roll(Stream *stream, const Rules *rules) {
    return rules_roll(rules, stream_faces(stream));
}

/* Which of `count` setups a game draws. The opponent is drawn from the other half of its luck. */
INLINE size_t drawn_setup(uint64_t luck, size_t count) {
    return random_below(luck << 32, (uint32_t)count);
}

/* Starts the game that the key, the lane and the game of `place` name, under one of the setups. */
void lane_start_among(Lane *lane, const Setup *setups, size_t count, StreamPlace place);

INLINE void lane_start(Lane *lane, const Setup *setup, StreamPlace place) {
    lane_start_among(lane, setup, 1, place);
}

/* Moves the lane's game to an unfinished position, as its ply 0. It throws there, unless the marks
 * have a roll. */
void lane_place(Lane *lane, const Setup *setup, Position position, uint16_t marks);

/* Plays one action in each of these lanes, and throws again. */
void lanes_play(const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions);

/* A lane in few bytes, as pickles hold it: the layout may never change. */
typedef struct {
    StreamPlace place;
    Board board;
    uint16_t word, marks;
    uint32_t plies;
} SavedLane;

_Static_assert(sizeof(SavedLane) == 48, "a stored format");

INLINE void lane_save(const Lane *lane, SavedLane *saved) {
    saved->place = lane->stream->place;
    saved->board = lane->turn.position.board;
    saved->word = (uint16_t)position_word(lane->turn.position);
    saved->marks = lane->marks;
    saved->plies = lane->plies;
}

/* Whether lane_save could have given this under these setups. */
bool lane_can_restore(const Setup *setups, size_t count, const SavedLane *saved);

/* Restores all but the seat. */
void lane_restore(Lane *lane, const Setup *setups, size_t count, const SavedLane *saved);

#endif
