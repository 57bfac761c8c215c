#include "playout.h"

#include "engine/base/cpu.h"

/* A round is as many plies as a 32-bit word of a stream has throws. */
enum { WIDTH = 32, ROUND_PLIES = 8, ROUNDS_BETWEEN_STOPS = 64 };

/* A column for each game in progress. One that has ended passes until the round is over. */
typedef struct {
    Houses mine[WIDTH], theirs[WIDTH];
    uint32_t turn[WIDTH], plies_left[WIDTH];
    uint32_t throws[WIDTH]; /* the round's, four bits each */
    uint64_t luck[WIDTH];
} Columns;

/* Inlined on purpose: where GCC 12 does not vectorise this loop, it can take the function for one
 * without effects, and drop the call. */
INLINE void play_ply(const Rules *restrict rules, Columns *restrict games) {
    for (int i = 0; i < WIDTH; i++) {
        Roll roll = roll_of_throw((int)(games->throws[i] & 15));
        Position position = {{games->mine[i], games->theirs[i]}, (Side)games->turn[i]};
        Houses drowns = by_roll(rules->drowns, roll), exits = by_roll(rules->exits, roll);
        Options options =
            options_within(rules, position.board, roll, by_roll(rules->walks, roll), drowns, exits);

        games->luck[i] += LUCK_STEP;
        uint32_t count = small_count(options.sources);
        Houses piece =
            rear_only(without_rear(options.sources, random_below(scramble(games->luck[i]), count)));
        piece = houses_if(games->plies_left[i], piece);

        Houses target = landing_within(position.board, piece, options.step, drowns, exits);
        position = position_moved(rules, position, piece, target, options.step);
        games->mine[i] = position.board.mine;
        games->theirs[i] = position.board.theirs;
        games->turn[i] = position.turn;
        games->plies_left[i] -= games->plies_left[i] != 0;
        games->throws[i] >>= 4;
    }
}

static void start_game(const Match *match, size_t index, Columns *games, int i, Stream *stream) {
    Position start = match->setup.start;
    games->mine[i] = start.board.mine;
    games->theirs[i] = start.board.theirs;
    games->turn[i] = start.turn;
    games->plies_left[i] = match->setup.max_plies;
    games->luck[i] =
        stream_open(stream, (StreamPlace){.key = match->key, .game = match->first_game + index});
}

static bool has_ended(Match *match, const Columns *games, int i, uint64_t game) {
    Position position = {{games->mine[i], games->theirs[i]}, (Side)games->turn[i]};
    Outcome outcome =
        outcome_of(&match->setup, position, match->setup.max_plies - games->plies_left[i]);
    if (outcome != IN_PLAY) match_score(match, game, winner_of(outcome, position));
    return outcome != IN_PLAY;
}

bool playout_suits(const Match *match) {
    return match->players[0]->is_random && match->players[1]->is_random && !match->logs &&
           !match->setup.by_throw && cpu_kernel() >= KERNEL_AVX2;
}

TARGET_AVX2 Status playout_match(Match *match, Stop *stop) {
    Columns games = {0};
    Stream streams[WIDTH];
    bool busy[WIDTH] = {0};
    size_t started = 0;
    for (unsigned round = 1; match->finished < match->count; round++) {
        for (int i = 0; i < WIDTH; i++) {
            if (!busy[i] || has_ended(match, &games, i, streams[i].place.game)) {
                busy[i] = started < match->count;
                if (!busy[i]) continue;
                start_game(match, started++, &games, i, &streams[i]);
            }
            games.throws[i] = nibble_counts(stream_eight_faces(&streams[i]));
        }
        for (int ply = 0; ply < ROUND_PLIES; ply++) play_ply(match->setup.rules, &games);
        if (round % ROUNDS_BETWEEN_STOPS == 0 && stop_requested(stop)) return STATUS_STOPPED;
    }
    return STATUS_OK;
}
