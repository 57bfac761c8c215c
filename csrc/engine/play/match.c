#include "match.h"

#include <stdlib.h>

#include "columns.h"
#include "random_match.h"

enum { PLIES_BETWEEN_STOPS = 1024 };

/* The games in progress. */
typedef struct {
    Match *match;
    Lane *lanes;
    List *logs; /* for each lane, or NULL. They keep their memory from game to game */
    size_t started;
    Turn **waiting[2]; /* by the player whose turn it is */
    size_t counts[2];
} Window;

static size_t game_index(const Match *match, const Lane *lane) {
    return (size_t)(lane->stream->place.game - match->first_game);
}

INLINE List *log_of(const Window *window, const Lane *lane) {
    return &window->logs[lane - window->lanes];
}

INLINE bool log_throw(List *log, Roll roll, int action) {
    return list_push(log, (uint8_t)(roll << LOG_ROLL_SHIFT | action));
}

static bool log_opening(const Window *window, const Lane *lane) {
    if (!window->match->setup.by_throw) return true;
    Stream again;
    StreamPlace place = lane->stream->place;
    place.throws = 0;
    stream_open(&again, place);
    while (again.place.throws + 1 < lane_throws(lane))
        if (!log_throw(log_of(window, lane),
                       rules_roll(window->match->setup.rules, stream_faces(&again)), NO_ACTION))
            return false;
    return true;
}

static bool log_plies(const Window *shared, Turn *const *turns, size_t count,
                      const uint8_t *actions) {
    const Window window = *shared; /* a copy, which the stores cannot be suspected of changing */
    for (size_t i = 0; i < count; i++)
        if (!log_throw(log_of(&window, lane_of(turns[i])), turns[i]->roll, actions[i]))
            return false;
    return true;
}

/* Moves the lane's log, if it has one, to the match's. */
static bool hand_in_log(const Window *window, const Lane *lane) {
    if (!window->logs) return true;
    Match *match = window->match;
    List *log = log_of(window, lane);
    LogPlace place = {match->log_bytes.size, log->size};
    match->logs[game_index(match, lane)] = place;
    log->size = 0;
    return list_append(&match->log_bytes, log->bytes, place.size);
}

static bool end_game(const Window *window, const Lane *lane) {
    Match *match = window->match;
    Position position = lane->turn.position;
    bool forfeited = lane->outcome == OUTCOME_RESIGN;
    match_score(match, lane->stream->place.game, lane->outcome,
                forfeited ? other_side(position.turn)
                          : position_winner(match->setup.rules, position));
    return hand_in_log(window, lane);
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
        if (window->logs && !log_opening(window, lane)) return STATUS_NO_MEMORY;
        if (lane->outcome == IN_PLAY) {
            enqueue(window, lane);
            break;
        }
        if (!end_game(window, lane)) return STATUS_NO_MEMORY;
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
        bool is_logged =
            !window->logs || log_throw(log_of(window, lane), lane->turn.roll, NO_ACTION);
        return is_logged && hand_in_log(window, lane) ? status : STATUS_NO_MEMORY;
    }
    if (window->logs && !log_plies(window, turns, count, actions)) return STATUS_NO_MEMORY;
    size_t playing = player->may_forfeit ? take_forfeits(turns, count, actions) : count;
    lanes_play(&match->setup, turns, playing, actions);

    /* This refills `turns` in place, and never overtakes the reading. */
    Turn **others = window->waiting[!index];
    size_t kept = 0, passed = window->counts[!index];
    for (size_t i = 0; i < count; i++) {
        Lane *lane = lane_of(turns[i]);
        if (UNLIKELY(lane->outcome != IN_PLAY)) {
            if (!end_game(window, lane)) return STATUS_NO_MEMORY;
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

static Status play_all(Window *window, size_t size, uint8_t *actions, Stop *stop) {
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < size; i++)
        status = deal(window, &window->lanes[i]);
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
    List *logs = match->logs ? calloc(size, sizeof *logs) : NULL;
    Status status = STATUS_NO_MEMORY;
    if (lanes && waiting && actions && (logs || !match->logs)) {
        Window window = {match, lanes, logs, .waiting = {waiting, waiting + size}};
        status = play_all(&window, size, actions, stop);
    }
    for (size_t i = 0; logs && i < size; i++) list_free(&logs[i]);
    free(logs);
    free(lanes);
    free(waiting);
    free(actions);
    return status;
}
