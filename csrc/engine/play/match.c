#include "match.h"

#include <stdlib.h>

#include "columns.h"
#include "random_match.h"

enum { PLIES_BETWEEN_STOPS = 1024 };

/* The games in progress. */
typedef struct {
    Match *match;
    size_t started;
    Turn **waiting[2]; /* by the player whose turn it is */
    size_t counts[2];
} Window;

static size_t game_index(const Match *match, const Lane *lane) {
    return (size_t)(lane->stream->place.game - match->first_game);
}

INLINE bool log_throw(Match *match, const Lane *lane, Roll roll, int action) {
    uint8_t entry = (uint8_t)(roll << LOG_ROLL_SHIFT | action);
    List *log = &match->logs[game_index(match, lane)];
    if (UNLIKELY(log->size == log->capacity)) return list_append(log, &entry, 1);
    log->bytes[log->size++] = entry;
    return true;
}

static bool log_opening(Match *match, const Lane *lane) {
    Stream again;
    StreamPlace place = lane->stream->place;
    place.throws = 0;
    stream_open(&again, place);
    while (again.place.throws + 1 < lane_throws(lane))
        if (!log_throw(match, lane, rules_roll(match->setup.rules, stream_faces(&again)),
                       NO_ACTION))
            return false;
    return true;
}

static void score(Match *match, const Lane *lane) {
    Position position = lane->turn.position;
    bool forfeited = lane->outcome == OUTCOME_RESIGN;
    match_score(match, lane->stream->place.game, lane->outcome,
                forfeited ? other_side(position.turn)
                          : position_winner(match->setup.rules, position));
}

/* Ends the games that got NO_ACTION, and moves them to the back. Returns how many are left. */
static size_t take_forfeits(Turn **turns, size_t count, uint8_t *actions) {
    for (size_t i = count; i-- > 0;) {
        if (actions[i] != NO_ACTION) continue;
        Turn *lost = turns[i];
        lane_of(lost)->outcome = OUTCOME_RESIGN;
        turns[i] = turns[--count];
        actions[i] = actions[count];
        turns[count] = lost;
    }
    return count;
}

INLINE void enqueue(Window *window, Lane *lane) {
    int player = lane->turn.position.turn != lane->seat;
    window->waiting[player][window->counts[player]++] = &lane->turn;
}

/* Gives the lane the next game that has a move to make, if any is left. */
static Status deal(Window *window, Lane *lane) {
    Match *match = window->match;
    while (window->started < match->count) {
        uint64_t game = match->first_game + window->started++;
        lane_start(lane, &match->setup, (StreamPlace){.key = match->key, .game = game});
        lane->seat = game % 2;
        if (match->logs && !log_opening(match, lane)) return STATUS_NO_MEMORY;
        if (lane->outcome == IN_PLAY) {
            enqueue(window, lane);
            break;
        }
        score(match, lane);
    }
    return STATUS_OK;
}

/* Plays a ply in every game that waits for this player. */
static Status play_round(Window *window, int index, uint8_t *actions, Stop *stop) {
    Match *match = window->match;
    Player *player = match->players[index];
    Turn **turns = window->waiting[index];
    size_t count = window->counts[index];

    Status status = player_choose(player, match->setup.rules, turns, count, actions, stop);
    if (status != STATUS_OK) {
        const Lane *lane = (const Lane *)player->culprit;
        match->failed_game = game_index(match, lane);
        if (match->logs && !log_throw(match, lane, lane->turn.roll, NO_ACTION))
            return STATUS_NO_MEMORY;
        return status;
    }
    for (size_t i = 0; match->logs && i < count; i++)
        if (!log_throw(match, lane_of(turns[i]), turns[i]->roll, actions[i]))
            return STATUS_NO_MEMORY;
    size_t playing = player->may_forfeit ? take_forfeits(turns, count, actions) : count;
    lanes_play(&match->setup, turns, playing, actions);

    /* This refills `turns` in place, and never overtakes the reading. */
    Turn **others = window->waiting[!index];
    size_t kept = 0, passed = window->counts[!index];
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(turns[i]);
        if (UNLIKELY(lane->outcome != IN_PLAY)) {
            score(match, lane);
            window->counts[index] = kept;
            window->counts[!index] = passed;
            if ((status = deal(window, lane)) != STATUS_OK) return status;
            kept = window->counts[index];
            passed = window->counts[!index];
            continue;
        }
        bool stays = (lane->turn.position.turn != lane->seat) == index;
        turns[kept] = others[passed] = &lane->turn;
        kept += stays;
        passed += !stays;
    }
    window->counts[index] = kept;
    window->counts[!index] = passed;
    return STATUS_OK;
}

static Status play_all(Window *window, Lane *lanes, size_t size, uint8_t *actions, Stop *stop) {
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < size; i++) status = deal(window, &lanes[i]);
    size_t plies = 0;
    while (status == STATUS_OK && window->counts[0] + window->counts[1]) {
        int busier = window->counts[1] > window->counts[0];
        plies += window->counts[busier];
        status = play_round(window, busier, actions, stop);
        if (status == STATUS_OK && plies >= PLIES_BETWEEN_STOPS) {
            plies = 0;
            if (stop_requested(stop)) status = STATUS_STOPPED;
        }
    }
    return status;
}

Status match_play(Match *match, Stop *stop) {
    if (is_random_match(match)) return random_match_play(match, stop);
    size_t a = match->players[0]->window, b = match->players[1]->window, size = a > b ? a : b;
    Lane *lanes = lanes_allocate(size);
    Turn **waiting = malloc(2 * size * sizeof *waiting);
    uint8_t *actions = malloc(size);
    Status status = STATUS_NO_MEMORY;
    if (lanes && waiting && actions) {
        Window window = {.match = match, .waiting = {waiting, waiting + size}};
        status = play_all(&window, lanes, size, actions, stop);
    }
    free(lanes);
    free(waiting);
    free(actions);
    return status;
}
