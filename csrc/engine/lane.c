#include "lane.h"

#include "dispatch.h"

enum { GROUP_SIZE = 64 };

/* Makes `position` the present one, with the roll that was just thrown in hand. */
INLINE void settle(Lane *lane, const Setup *setup, Position position, Options options) {
    Outcome outcome = outcome_of(setup, position, lane->plies);
    lane->turn.position = position;
    lane->turn.options = options;
    lane->outcome = (uint8_t)outcome;
    if (UNLIKELY(outcome != IN_PLAY)) {
        lane->turn.options.sources = 0;
        if (outcome == OUTCOME_HOME) lane->turn.roll = NO_ROLL;
    }
}

INLINE Roll throw_sticks(Lane *lane) {
    lane->turn.luck += LUCK_STEP;
    return lane->turn.roll = stream_roll(&lane->stream);
}

static void arrive(Lane *lane, const Setup *setup, Position position) {
    lane->turn.luck = lane->luck + lane->stream.place.throws * LUCK_STEP;
    settle(lane, setup, position, legal_options(setup->rules, position.board, throw_sticks(lane)));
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

/* Three loops over columns, so that the middle one, which has the rules, is vectorised. */
INLINE void play_group(const Setup *setup, Turn *const *lanes, size_t count,
                       const uint8_t *actions) {
    const Rules *rules = setup->rules;
    Houses mine[GROUP_SIZE], theirs[GROUP_SIZE], pieces[GROUP_SIZE], targets[GROUP_SIZE];
    Houses walks[GROUP_SIZE], drowns[GROUP_SIZE], exits[GROUP_SIZE], sources[GROUP_SIZE];
    int steps[GROUP_SIZE], rolls[GROUP_SIZE], handovers[GROUP_SIZE];

    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Board board = lane->turn.position.board;
        mine[i] = board.mine, theirs[i] = board.theirs;
        pieces[i] = piece_of(actions[i]), steps[i] = lane->turn.options.step;
        targets[i] = landing(rules, board, pieces[i], steps[i]);
        Roll roll = rolls[i] = throw_sticks(lane);
        walks[i] = rules->walks[roll], drowns[i] = rules->drowns[roll],
        exits[i] = rules->exits[roll];
    }
    for (size_t i = 0; i < count; i++) {
        Position after = position_moved(rules, (Position){{mine[i], theirs[i]}, LIGHT}, pieces[i],
                                        targets[i], steps[i]);
        Options options =
            options_within(rules, after.board, rolls[i], walks[i], drowns[i], exits[i]);
        mine[i] = after.board.mine, theirs[i] = after.board.theirs, handovers[i] = (int)after.turn;
        sources[i] = options.sources, steps[i] = options.step;
    }
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Position position = {{mine[i], theirs[i]}, lane->turn.position.turn ^ handovers[i]};
        lane->plies++;
        settle(lane, setup, position, (Options){sources[i], steps[i]});
    }
}

INLINE void lanes_play_body(Kernel kernel, const Setup *setup, Turn *const *lanes, size_t count,
                            const uint8_t *actions) {
    /* Copies, which the stores cannot be suspected of changing. */
    const Rules rules = *setup->rules;
    const Setup local = {.rules = &rules, .max_plies = setup->max_plies};
    for (size_t done = 0; done < count; done += GROUP_SIZE)
        play_group(&local, lanes + done, count - done < GROUP_SIZE ? count - done : GROUP_SIZE,
                   actions + done);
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
    if (!stream_rewind(&lane->stream, place)) lane->luck = stream_open(&lane->stream, place);
    lane->plies = saved->plies;
    arrive(lane, setup, saved->position);
}
