#include "lookahead.h"

/* So many runs are extended with one call of the search. */
enum { RUNS_AT_ONCE = 25 };

int setback(const Rules *rules, Board board, Move move) {
    return move.flags & MOVE_HIT ? move.target - aftermath_of(rules, board, move).refuge : 0;
}

Status value_for(const Search *search, Side side, Position position, int depth, float *value) {
    *value = position_score(search->rules, position, side);
    if (position_is_over(position)) return STATUS_OK;
    TurnState turn_state = turn_state_of(position);
    Status status = search_boards(search, &position.board, &turn_state, 1, depth, value);
    if (position.turn != side) *value = 1 - *value;
    return status;
}

static bool is_blocked(const Rules *rules, Board board, Roll roll, Options options) {
    if (!blockade_pieces(rules, board.theirs)) return false;
    Rules open = *rules;
    open.wall_houses = 0;
    Options unbarred = legal_options(&open, board, roll);
    return unbarred.step > 0 && unbarred.sources & ~houses_if(options.step > 0, options.sources);
}

/* The events of a ply, as bits by Event. `played` is one of the `count` legal moves. */
static uint32_t events_of(const Rules *rules, Position before, Options options, const Move *moves,
                          int count, Move played) {
    int wall = house_count(barring_wall(rules, before, before.turn));
    bool must_fall = true, must_break = wall;
    for (const Move *move = moves; move < moves + count; move++) {
        must_fall &= is_fall(*move);
        must_break = must_break &&
                     wall > house_count(barring_wall(rules, position_play(rules, before, *move),
                                                     before.turn));
    }
    bool is_forward = options.step > 0, is_gate = has_gate(rules) && is_forward;
    const bool happens[EVENT_COUNT] = {
        [EVENT_HIT] = setback(rules, before.board, played) > 0,
        [EVENT_GATE] = is_gate && played.target == BEAUTY,
        [EVENT_OFF] = played.target == OFF,
        [EVENT_RETURN] = overdue_pieces(rules, before.board, piece_of(played.source)),
        [EVENT_FALL] = must_fall,
        [EVENT_LEAVE] = is_gate && options.sources == HOUSE(BEAUTY) && !must_fall,
        [EVENT_BREAK] = must_break,
        [EVENT_BLOCKED] = is_blocked(rules, before.board, played.roll, options),
        [EVENT_RETREAT] = played.flags & MOVE_BACKWARD,
        [EVENT_PASS] = !options.sources,
    };
    uint32_t events = 0;
    for (Event event = 0; event < EVENT_COUNT; event++)
        events |= houses_if(happens[event], event_bit(before.turn, event));
    return events;
}

/* Goes on from `parent` with the best move of a choice that the search has valued. `still` holds
 * the values of standing still, by who throws next, and is negative where one is not yet known. */
static Status follow(const Search *search, Side side, const Run *parent, const Choice *choice,
                     float still[2], Run *run) {
    const Rules *rules = search->rules;
    Position before = parent->position;
    Move moves[MAX_PIECES];
    int count = legal_moves(rules, before.board, choice->options, moves), best = 0;
    for (int i = 1; i < count; i++) best = choice->values[i] > choice->values[best] ? i : best;
    run->move = moves[best];
    run->position = position_play(rules, before, run->move);
    run->value = before.turn == side ? choice->values[best] : 1 - choice->values[best];
    run->events = events_of(rules, before, choice->options, moves, count, run->move);
    run->events_so_far |= run->events;
    if (!run->events) return STATUS_OK;

    float *unmoved = &still[run->position.turn];
    Status status = *unmoved < 0
                        ? value_for(search, side, standing_still(before, run->position), 0, unmoved)
                        : STATUS_OK;
    run->effect = run->value - *unmoved;
    return status;
}

/* Writes the runs that go on from each of `count` parents, at most RUNS_AT_ONCE. */
static Status branch(const Search *search, Side side, const Run *parents, int count, Run *run) {
    const Rules *rules = search->rules;
    Choice choices[RUNS_AT_ONCE * ROLL_PLACES], *choice = choices;
    for (const Run *parent = parents; parent < parents + count; parent++) {
        Position position = parent->position;
        Houses rolls = houses_if(!position_is_over(position), rules->rolls);
        for (; rolls; rolls = drop_rear(rolls))
            *choice++ = (Choice){position, legal_options(rules, position.board, rear_house(rolls))};
    }
    Status status = search_choices(search, choices, (size_t)(choice - choices), 0);

    choice = choices;
    for (const Run *parent = parents; parent < parents + count; parent++) {
        float still[2] = {-1, -1};
        for (Houses rolls = rules->rolls; status == STATUS_OK && rolls; rolls = drop_rear(rolls)) {
            float odds = (float)rules->odds[rear_house(rolls)] / ROLL_ODDS_TOTAL;
            *run = (Run){parent->position, parent->chance * odds,
                         position_score(rules, parent->position, side),
                         .events_so_far = parent->events_so_far};
            if (!position_is_over(parent->position))
                status = follow(search, side, parent, choice++, still, run);
            run++;
        }
    }
    return status;
}

void lookahead_begin(Lookahead *ahead, Side side, Position after) {
    ahead->side = side;
    ahead->throws = ahead->first[0] = 0;
    ahead->first[1] = 1;
    ahead->runs[0] = (Run){after, .chance = 1};
}

Status lookahead_extend(Lookahead *ahead, const Search *search) {
    /* With n rolls, the runs that go on from run i are n * i + 1 to n * i + n. */
    int rolls = house_count(search->rules->rolls), end = ahead->first[ahead->throws + 1];
    for (int i = ahead->first[ahead->throws]; i < end; i += RUNS_AT_ONCE) {
        Status status =
            branch(search, ahead->side, &ahead->runs[i],
                   end - i < RUNS_AT_ONCE ? end - i : RUNS_AT_ONCE, &ahead->runs[rolls * i + 1]);
        if (status != STATUS_OK) return status;
    }
    ahead->first[++ahead->throws + 1] = rolls * end + 1;
    for (int i = end - 1; i >= 0; i--) {
        Run *parent = &ahead->runs[i];
        parent->value = 0;
        for (int child = rolls * i + 1; child <= rolls * i + rolls; child++)
            parent->value += ahead->runs[child].value * ahead->runs[child].chance / parent->chance;
    }
    return STATUS_OK;
}
