#include "lane.h"

#include "dispatch.h"

/* Makes `position` the present one, and throws for it. */
INLINE void arrive(Lane *lane, const Setup *setup, Position position) {
    Roll roll = stream_roll(&lane->stream);
    lane->turn.position = position;
    lane->turn.roll = roll;
    lane->turn.options = legal_options(setup->rules, position.board, roll);
    lane->turn.luck = lane->luck + lane->stream.place.throws * LUCK_STEP;
    Outcome outcome = outcome_of(setup, position, lane->plies);
    lane->outcome = (uint8_t)outcome;
    if (UNLIKELY(outcome != IN_PLAY)) {
        lane->turn.options.sources = 0;
        if (outcome == OUTCOME_HOME) lane->turn.roll = NO_ROLL;
    }
}

void lane_start(Lane *lane, const Setup *setup, StreamPlace place) {
    place.throws = 0;
    lane->luck = stream_open(&lane->stream, place);
    lane->plies = setup->by_throw;
    Position position = setup->start;
    if (setup->by_throw) {
        while (stream_roll(&lane->stream) != OPENING_ROLL) {
        }
        position = opening_position(setup, lane->stream.place.throws - 1);
        Houses front = HOUSE(front_house(position.board.mine));
        position = position_after(setup->rules, position, front, OPENING_ROLL);
    }
    arrive(lane, setup, position);
}

INLINE void lanes_play_body(Kernel kernel, const Setup *setup, Turn *const *lanes, size_t count,
                            const uint8_t *actions) {
    /* Copies, which the stores below cannot be suspected of changing. */
    const Rules rules = *setup->rules;
    const Setup local = {.rules = &rules, .max_plies = setup->max_plies};
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Houses piece = piece_of(actions[i]);
        lane->plies++;
        arrive(lane, &local,
               position_after(&rules, lane->turn.position, piece, lane->turn.options.step));
    }
}

DISPATCHED(void, lanes_play,
           (const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions), setup,
           lanes, count, actions)

bool lane_can_restore(const Setup *setup, const SavedLane *saved) {
    Position position = saved->position;
    return (position.turn == LIGHT || position.turn == DARK) &&
           !position_settle(setup->rules, &position) && position_equal(position, saved->position) &&
           saved->plies <= setup->max_plies && saved->place.throws > saved->plies;
}

void lane_restore(Lane *lane, const Setup *setup, const SavedLane *saved) {
    StreamPlace place = saved->place;
    place.throws--; /* the roll in hand is thrown anew */
    lane->luck = stream_open(&lane->stream, place);
    lane->plies = saved->plies;
    arrive(lane, setup, saved->position);
}
