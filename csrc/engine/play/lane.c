#include "lane.h"

#include <stdlib.h>

Lane *lanes_allocate(size_t count) {
    Lane *lanes = calloc(count, sizeof(Lane) + sizeof(Stream));
    for (size_t i = 0; lanes && i < count; i++)
        lanes[i] = (Lane){.ahead = NONE_AHEAD, .stream = (Stream *)(lanes + count) + i};
    return lanes;
}

static Faces lane_throw(Lane *lane) {
    uint64_t ahead = lane->ahead;
    lane->ahead = ahead >> 4;
    return ahead == NONE_AHEAD ? throw_from(lane->stream, &lane->ahead) : ahead & 15;
}

static void arrive(Lane *lane, const Setup *setup, Position position) {
    Roll roll = rules_roll(setup->rules, lane_throw(lane));
    if (!lane->plies && lane->marks & MARK_ROLL) roll = lane->marks & MARK_ROLL;
    lane->turn = turn_of(setup->rules, position, roll);
    lane->turn.luck = lane->luck + lane_throws(lane) * LUCK_STEP;
    lane->outcome = IN_PLAY;
    lane_end_if_due(GENERAL, lane, setup);
}

typedef struct {
    Lane *lane;
    const Rules *rules;
} Contest;

static Roll contest_roll(void *contest, size_t number) {
    const Contest *self = contest;
    return rules_roll(self->rules, lane_throw(self->lane));
}

void lane_start_among(Lane *lane, const Setup *setups, size_t count, StreamPlace place) {
    place.throws = 0;
    lane->luck = stream_open(lane->stream, place);
    lane->ahead = NONE_AHEAD;
    const Setup *setup = &setups[drawn_setup(lane->luck, count)];
    lane->plies = setup->by_throw;
    lane->marks = 0;
    Position position = setup->start;
    if (setup->by_throw) {
        Opening opening = opening_contest(setup, contest_roll, &(Contest){lane, setup->rules});
        position = position_play(setup->rules, opening.position, opening.move);
    }
    arrive(lane, setup, position);
}

void lane_place(Lane *lane, const Setup *setup, Position position, uint16_t marks) {
    lane->plies = 0;
    lane->marks = marks;
    arrive(lane, setup, position);
}

void lane_play(Lane *lane, const Setup *setup, int action) {
    const Turn *turn = &lane->turn;
    lane->plies++;
    arrive(lane, setup,
           position_after(setup->rules, turn->position, piece_of(action), turn->options.step));
}

bool lane_can_restore(const Setup *setups, size_t count, const SavedLane *saved) {
    const Setup *setup = setups;
    if (count > 1) setup += drawn_setup(stream_open(&(Stream){0}, saved->place), count);
    Roll given = saved->marks & MARK_ROLL;
    if (saved->marks > ALL_MARKS || (given && !is_roll(setup->rules, given))) return false;
    Position position = position_with(saved->board, saved->turn_state), settled = position;
    return !position_settle(setup->rules, &settled) && position_equal(position, settled) &&
           saved->plies <= setup->max_plies && saved->place.throws > saved->plies;
}

void lane_restore(Lane *lane, const Setup *setups, size_t count, const SavedLane *saved) {
    StreamPlace place = saved->place;
    uint32_t before = place.throws - 1; /* the roll in hand is thrown anew */
    place.throws = before - before % WORD_THROWS;
    if (!stream_rewind(lane->stream, place)) lane->luck = stream_open(lane->stream, place);
    lane->ahead = NONE_AHEAD;
    for (uint32_t skipped = place.throws; skipped < before; skipped++) lane_throw(lane);
    lane->plies = saved->plies;
    lane->marks = saved->marks;
    arrive(lane, &setups[drawn_setup(lane->luck, count)],
           position_with(saved->board, saved->turn_state));
}
