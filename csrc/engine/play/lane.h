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
    uint64_t ahead; /* the next throws' faces, taken from the stream already, under a leading 1 */
    uint64_t luck;  /* the game's, for what is drawn once a game */
    Stream *stream;
} Lane;

enum { NONE_AHEAD = 1 };

/* A lane's marks: the roll that was given for its ply 0, if any; and whether the learner has the
 * other side than its luck drew. A stored format. */
enum { MARK_ROLL = 7, MARK_OTHER_SIDE = 8, ALL_MARKS = 15 };

/* Room for `count` lanes, with their streams behind them: most loops need no stream, and run faster
 * without them in the cache. To be given to free(). */
Lane *lanes_allocate(size_t count);

/* Lists of lanes are lists of their turns, as players take them. */
INLINE Lane *lane_of(Turn *turn) { return (Lane *)turn; }

/* How often the lane's game has thrown. */
INLINE uint32_t lane_throws(const Lane *lane) {
    return lane->stream->place.throws - (uint32_t)(63 - __builtin_clzll(lane->ahead)) / 4;
}

/* Throws for a lane that has none ahead, given its members. */
INLINE Faces throw_from(Stream *stream, uint64_t *ahead) {
    uint64_t faces = stream_take(stream, WORD_THROWS);
    *ahead = faces >> 4 | (uint64_t)NONE_AHEAD << 60;
    return faces & 15;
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

/* Plays a legal action in a game in play, and throws again. columns.h does so for many. */
void lane_play(Lane *lane, const Setup *setup, int action);

/* Gives the lane its outcome, if its game has just ended. */
INLINE void lane_end_if_due(Family family, Lane *lane, const Setup *setup) {
    Outcome outcome = outcome_in(family, setup, lane->turn.position.board, lane->plies);
    if (!UNLIKELY(outcome != IN_PLAY)) return;
    lane->outcome = (uint8_t)outcome;
    lane->turn.options.sources = 0;
    if (outcome != OUTCOME_PLY_CAP) lane->turn.roll = NO_ROLL;
}

/* A lane in few bytes, as pickles hold it: the layout may never change. */
typedef struct {
    StreamPlace place;
    Board board;
    uint16_t turn_state, marks;
    uint32_t plies;
} SavedLane;

_Static_assert(sizeof(SavedLane) == 48, "a stored format");

INLINE void lane_save(const Lane *lane, SavedLane *saved) {
    saved->place = lane->stream->place;
    saved->place.throws = lane_throws(lane);
    saved->board = lane->turn.position.board;
    saved->turn_state = (uint16_t)turn_state_of(lane->turn.position);
    saved->marks = lane->marks;
    saved->plies = lane->plies;
}

/* Whether lane_save could have given this under these setups. */
bool lane_can_restore(const Setup *setups, size_t count, const SavedLane *saved);

/* Restores all but the seat. */
void lane_restore(Lane *lane, const Setup *setups, size_t count, const SavedLane *saved);

#endif
