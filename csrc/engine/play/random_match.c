#include "random_match.h"

#include "engine/base/dispatch.h"
#include "engine/search/chance.h"

/* A round is as many plies as a 32-bit word of a stream has throws. */
enum { WIDTH = 32, ROUND_PLIES = 8, ROUNDS_BETWEEN_STOPS = 64 };

/* A column for each game in progress. One that has ended goes on, with no change to its
 * result, until the round is over. */
typedef struct {
    Houses mine[WIDTH], theirs[WIDTH];
    uint32_t plies_left[WIDTH];
    TurnState turn_state[WIDTH];
    uint32_t throws[WIDTH]; /* the round's, four bits each */
    uint32_t draws[WIDTH];  /* the upper half of the ply's random word */
    uint64_t luck[WIDTH];
} RandomGames;

/* The random word of each game's next ply. A loop apart, as some vectors cannot multiply these. */
INLINE void draw_words(RandomGames *games) {
    for (int i = 0; i < WIDTH; i++) {
        games->luck[i] += LUCK_STEP;
        games->draws[i] = (uint32_t)(scramble(games->luck[i]) >> 32);
    }
}

/* Inlined on purpose: where GCC 12 does not vectorise this loop, it can take the function for one
 * without effects, and drop the call. */
INLINE void play_ply(Mode mode, const Rules *restrict rules, RandomGames *restrict games) {
    Family family = mode.family;
    for (int i = 0; i < WIDTH; i++) {
        Roll roll = first_roll(family, rules, games->throws[i]);
        Position position = {{games->mine[i], games->theirs[i]}, (Side)games->turn_state[i]};
        if (family == GENERAL) position = position_with(position.board, games->turn_state[i]);
        Options options = options_in(mode, rules, position.board, roll);

        Houses piece = first_piece(family, from_drawn(family, options.sources, games->draws[i]));
        piece = houses_if(games->plies_left[i], piece);

        position = position_after_in(mode, rules, position, piece, (Stride){roll, options.step});
        games->mine[i] = position.board.mine;
        games->theirs[i] = position.board.theirs;
        games->turn_state[i] = turn_state_of(position);
        games->plies_left[i] -= games->plies_left[i] != 0;
        games->throws[i] >>= 4;
    }
}

static void start_game(const Match *match, size_t index, RandomGames *games, int i,
                       Stream *stream) {
    Position start = match->setup.start;
    games->mine[i] = start.board.mine;
    games->theirs[i] = start.board.theirs;
    games->turn_state[i] = turn_state_of(start);
    games->plies_left[i] = match->setup.max_plies;
    games->luck[i] =
        stream_open(stream, (StreamPlace){.key = match->key, .game = match->first_game + index});
}

INLINE bool has_ended(Family family, Match *match, const RandomGames *games, int i, uint64_t game) {
    Board board = {games->mine[i], games->theirs[i]};
    Outcome outcome =
        outcome_in(family, &match->setup, board, match->setup.max_plies - games->plies_left[i]);
    if (outcome != IN_PLAY)
        match_score(
            match, game, outcome,
            position_winner(match->setup.rules, position_with(board, games->turn_state[i])));
    return outcome != IN_PLAY;
}

bool is_random_match(const Match *match) {
    return match->players[0]->is_random && match->players[1]->is_random && !match->logs &&
           !match->setup.by_throw;
}

INLINE Status random_match_play_body(Kernel kernel, Family family, Match *match, Stop *stop) {
    RandomGames games = {0};
    Stream streams[WIDTH];
    bool busy[WIDTH] = {0};
    size_t started = 0;
    for (unsigned round = 1; match->finished < match->count; round++) {
        for (int i = 0; i < WIDTH; i++) {
            if (!busy[i] || has_ended(family, match, &games, i, streams[i].place.game)) {
                busy[i] = started < match->count;
                if (!busy[i]) continue;
                start_game(match, started++, &games, i, &streams[i]);
            }
            games.throws[i] = throws_of_faces(family, match->setup.rules,
                                              (uint32_t)stream_take(&streams[i], ROUND_PLIES));
        }
        for (int ply = 0; ply < ROUND_PLIES; ply++) {
            draw_words(&games);
            play_ply(for_many(kernel, family), match->setup.rules, &games);
        }
        if (round % ROUNDS_BETWEEN_STOPS == 0 && stop_requested(stop)) return STATUS_STOPPED;
    }
    return STATUS_OK;
}

DISPATCHED_WIDE_BY(match->setup.rules->family, Status, random_match_play,
                   (Match * match, Stop *stop), match, stop);
