#include "lane.h"

#include <stdlib.h>

#include "engine/base/dispatch.h"

enum { GROUP_SIZE = 64 };

Lane *lanes_allocate(size_t count) {
    Lane *lanes = calloc(count, sizeof(Lane) + sizeof(Stream));
    for (size_t i = 0; lanes && i < count; i++) lanes[i].stream = (Stream *)(lanes + count) + i;
    return lanes;
}

/* Makes `position` the present one, with the roll that was just thrown in hand. */
INLINE void settle(Lane *lane, const Setup *setup, Position position, Roll roll, Options options) {
    Outcome outcome = outcome_of(setup, position, lane->plies);
    lane->turn.position = position;
    lane->turn.roll = roll;
    lane->turn.options = options;
    lane->outcome = (uint8_t)outcome;
    if (UNLIKELY(outcome != IN_PLAY)) {
        lane->turn.options.sources = 0;
        if (outcome == OUTCOME_HOME) lane->turn.roll = NO_ROLL;
    }
}

static void arrive(Lane *lane, const Setup *setup, Position position) {
    Roll roll = stream_roll(lane->stream);
    lane->turn.luck = lane->luck + lane->stream->place.throws * LUCK_STEP;
    settle(lane, setup, position, roll, legal_options(setup->rules, position.board, roll));
}

static Roll contest_roll(void *stream, size_t number) { return stream_roll(stream); }

void lane_start(Lane *lane, const Setup *setup, StreamPlace place) {
    place.throws = 0;
    lane->luck = stream_open(lane->stream, place);
    lane->plies = setup->by_throw;
    Position position = setup->start;
    if (setup->by_throw) {
        Opening opening = opening_contest(setup, contest_roll, lane->stream);
        position = position_play(setup->rules, opening.position, opening.move);
    }
    arrive(lane, setup, position);
}

typedef struct {
    Houses mine[GROUP_SIZE], theirs[GROUP_SIZE], sources[GROUP_SIZE];
    int steps[GROUP_SIZE], rolls[GROUP_SIZE], handovers[GROUP_SIZE], actions[GROUP_SIZE];
    Faces faces[GROUP_SIZE];
} Columns;

/* Three loops over columns, so that the middle one, which has the rules, is vectorised. */
INLINE void play_group(Kernel kernel, const Setup *setup, Turn *const *lanes, size_t count,
                       const uint8_t *actions) {
    const Rules *rules = setup->rules;
    Columns group;
    for (size_t i = 0; i < count; i++) {
        const Turn *turn = lanes[i];
        group.mine[i] = turn->position.board.mine;
        group.theirs[i] = turn->position.board.theirs;
        group.steps[i] = turn->options.step;
        group.actions[i] = actions[i];
        group.faces[i] = stream_faces(lane_of(lanes[i])->stream);
    }
    for (size_t i = 0; i < count; i++) {
        Board board = {group.mine[i], group.theirs[i]};
        Houses piece = piece_of(group.actions[i]);
        int step = group.steps[i];
        Houses target = landing_in_loop(kernel, rules, board, piece, step);
        Position after = position_moved(rules, (Position){board, LIGHT}, piece, target, step);

        Roll roll = roll_of_faces(group.faces[i]);
        Options options = options_in_loop(kernel, rules, after.board, roll);
        group.mine[i] = after.board.mine;
        group.theirs[i] = after.board.theirs;
        group.handovers[i] = (int)after.turn, group.rolls[i] = roll;
        group.sources[i] = options.sources;
        group.steps[i] = options.step;
    }
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Position position = {{group.mine[i], group.theirs[i]},
                             lane->turn.position.turn ^ group.handovers[i]};
        lane->plies++;
        lane->turn.luck += LUCK_STEP;
        settle(lane, setup, position, group.rolls[i], (Options){group.sources[i], group.steps[i]});
    }
}

INLINE void lanes_play_body(Kernel kernel, const Setup *setup, Turn *const *lanes, size_t count,
                            const uint8_t *actions) {
    /* Copies, which the stores cannot be suspected of changing. */
    const Rules rules = *setup->rules;
    const Setup local = {.rules = &rules, .max_plies = setup->max_plies};
    for (size_t done = 0; done < count; done += GROUP_SIZE)
        play_group(kernel, &local, lanes + done,
                   count - done < GROUP_SIZE ? count - done : GROUP_SIZE, actions + done);
}

DISPATCHED(void, lanes_play,
           (const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions), setup,
           lanes, count, actions);

bool lane_can_restore(const Setup *setup, const SavedLane *saved) {
    Position position = saved->position;
    return (position.turn == LIGHT || position.turn == DARK) &&
           !position_settle(setup->rules, &position) && position_equal(position, saved->position) &&
           saved->plies <= setup->max_plies && saved->place.throws > saved->plies;
}

void lane_restore(Lane *lane, const Setup *setup, const SavedLane *saved) {
    StreamPlace place = saved->place;
    place.throws--; /* the roll in hand is thrown anew */
    if (!stream_rewind(lane->stream, place)) lane->luck = stream_open(lane->stream, place);
    lane->plies = saved->plies;
    arrive(lane, setup, saved->position);
}
