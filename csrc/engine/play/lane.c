#include "lane.h"

#include <stdlib.h>

#include "engine/base/dispatch.h"

enum { GROUP_SIZE = 64 };

Lane *lanes_allocate(size_t count) {
    Lane *lanes = calloc(count, sizeof(Lane) + sizeof(Stream));
    for (size_t i = 0; lanes && i < count; i++) lanes[i].stream = (Stream *)(lanes + count) + i;
    return lanes;
}

/* Takes up the roll that was just thrown for the lane's position. */
INLINE void settle(Family family, Lane *lane, const Setup *setup, Roll roll, Options options) {
    Outcome outcome = outcome_in(family, setup, lane->turn.position.board, lane->plies);
    lane->turn.roll = roll;
    lane->turn.options = options;
    lane->outcome = (uint8_t)outcome;
    if (UNLIKELY(outcome != IN_PLAY)) {
        lane->turn.options.sources = 0;
        if (outcome != OUTCOME_PLY_CAP) lane->turn.roll = NO_ROLL;
    }
}

static void arrive(Lane *lane, const Setup *setup, Position position) {
    Roll roll = stream_roll(lane->stream, setup->rules);
    if (!lane->plies && lane->marks & MARK_ROLL) roll = lane->marks & MARK_ROLL;
    lane->turn.position = position;
    lane->turn.luck = lane->luck + lane->stream->place.throws * LUCK_STEP;
    settle(GENERAL, lane, setup, roll, legal_options(setup->rules, position.board, roll));
}

typedef struct {
    Stream *stream;
    const Rules *rules;
} Contest;

static Roll contest_roll(void *contest, size_t number) {
    const Contest *self = contest;
    return stream_roll(self->stream, self->rules);
}

void lane_start_among(Lane *lane, const Setup *setups, size_t count, StreamPlace place) {
    place.throws = 0;
    lane->luck = stream_open(lane->stream, place);
    const Setup *setup = &setups[drawn_setup(lane->luck, count)];
    lane->plies = setup->by_throw;
    lane->marks = 0;
    Position position = setup->start;
    if (setup->by_throw) {
        Opening opening =
            opening_contest(setup, contest_roll, &(Contest){lane->stream, setup->rules});
        position = position_play(setup->rules, opening.position, opening.move);
    }
    arrive(lane, setup, position);
}

void lane_place(Lane *lane, const Setup *setup, Position position, uint16_t marks) {
    lane->plies = 0;
    lane->marks = marks;
    arrive(lane, setup, position);
}

typedef struct {
    Houses mine[GROUP_SIZE], theirs[GROUP_SIZE], sources[GROUP_SIZE];
    int steps[GROUP_SIZE], rolls[GROUP_SIZE], actions[GROUP_SIZE];
    Word words[GROUP_SIZE]; /* under classic rules, only whether the turn has passed */
    Faces faces[GROUP_SIZE];
} Columns;

/* Three loops over columns, so that the middle one, which has the rules, is vectorised. */
INLINE void play_group(Mode mode, const Setup *setup, Turn *const *lanes, size_t count,
                       const uint8_t *actions) {
    const Rules *rules = setup->rules;
    Columns group;
    for (size_t i = 0; i < count; i++) {
        const Turn *turn = lanes[i];
        group.mine[i] = turn->position.board.mine;
        group.theirs[i] = turn->position.board.theirs;
        if (mode.family == GENERAL) group.words[i] = position_word(turn->position);
        group.steps[i] = turn->options.step;
        group.actions[i] = actions[i];
        group.faces[i] = stream_faces(lane_of(lanes[i])->stream);
    }
    for (size_t i = 0; i < count; i++) {
        Board board = {group.mine[i], group.theirs[i]};
        Position before = position_with(board, mode.family == GENERAL ? group.words[i] : 0);
        Position after = position_after_in(mode, rules, before, piece_of(group.actions[i]),
                                           stride_of(group.steps[i]));

        Roll roll = roll_in(mode.family, rules, group.faces[i]);
        Options options = options_in(mode, rules, after.board, roll);
        group.mine[i] = after.board.mine;
        group.theirs[i] = after.board.theirs;
        group.words[i] = position_word(after);
        group.rolls[i] = roll;
        group.sources[i] = options.sources;
        group.steps[i] = options.step;
    }
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(lanes[i]);
        Position *position = &lane->turn.position;
        position->board = (Board){group.mine[i], group.theirs[i]};
        if (mode.family == GENERAL) *position = position_with(position->board, group.words[i]);
        else position->turn ^= group.words[i];
        lane->plies++;
        lane->turn.luck += LUCK_STEP;
        settle(mode.family, lane, setup, group.rolls[i],
               (Options){group.sources[i], group.steps[i]});
    }
}

INLINE void lanes_play_body(Kernel kernel, Family family, const Setup *setup, Turn *const *lanes,
                            size_t count, const uint8_t *actions) {
    /* Copies, which the stores cannot be suspected of changing. */
    const Rules rules = *setup->rules;
    const Setup local = {.rules = &rules, .max_plies = setup->max_plies};
    for (size_t done = 0; done < count; done += GROUP_SIZE)
        play_group(for_many(kernel, family), &local, lanes + done,
                   count - done < GROUP_SIZE ? count - done : GROUP_SIZE, actions + done);
}

DISPATCHED_BY(setup->rules->family, void, lanes_play,
              (const Setup *setup, Turn *const *lanes, size_t count, const uint8_t *actions), setup,
              lanes, count, actions);

bool lane_can_restore(const Setup *setups, size_t count, const SavedLane *saved) {
    const Setup *setup = setups;
    if (count > 1) setup += drawn_setup(stream_open(&(Stream){0}, saved->place), count);
    Roll given = saved->marks & MARK_ROLL;
    if (saved->marks > ALL_MARKS || (given && !is_roll(setup->rules, given))) return false;
    Position position = position_with(saved->board, saved->word), settled = position;
    return !position_settle(setup->rules, &settled) && position_equal(position, settled) &&
           saved->plies <= setup->max_plies && saved->place.throws > saved->plies;
}

void lane_restore(Lane *lane, const Setup *setups, size_t count, const SavedLane *saved) {
    StreamPlace place = saved->place;
    place.throws--; /* the roll in hand is thrown anew */
    if (!stream_rewind(lane->stream, place)) lane->luck = stream_open(lane->stream, place);
    lane->plies = saved->plies;
    lane->marks = saved->marks;
    arrive(lane, &setups[drawn_setup(lane->luck, count)], position_with(saved->board, saved->word));
}
