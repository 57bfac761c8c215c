/* Games. Each call that changes one answers with its state. */
#include <stdlib.h>

#include "engine/game/game.h"
#include "reply.h"

typedef struct {
    Game game;
    Rules rules;
} OwnedGame;

static const char *const OUTCOMES[] = {"", "home", "resign", "ply_cap", "count"};

static const char *reply_state(const Game *game, bool had_memory) {
    if (!had_memory) return reply_error("out of memory");
    return reply("{\"roll\":%d,\"faces\":%d,\"outcome\":\"%s\",\"winner\":%d}", game->roll,
                 game->faces, OUTCOMES[game->outcome], game->winner);
}

/* With no seed, `seed_size` is 0. A start by throw needs a seed, or a 1 in the script. */
OwnedGame *ENTRY(game_new)(const RuleFields *fields, const char *start, bool by_throw,
                           uint32_t max_plies, const uint8_t *seed, size_t seed_size,
                           const uint8_t *script, size_t script_size) {
    OwnedGame *owned = calloc(1, sizeof *owned);
    if (!owned) abort();
    Game *game = &owned->game;
    owned->rules = rules_compile(*fields);
    game->setup = (Setup){&owned->rules, position_from(&owned->rules, start), by_throw, max_plies};
    game->seeded = seed_size > 0;
    game->sticks = sticks_from_seed(seed, seed_size);
    if (!list_append(&game->script, script, script_size) || !game_begin(game)) abort();
    return owned;
}

void ENTRY(game_free)(OwnedGame *owned) {
    game_free(&owned->game);
    free(owned);
}

/* Of a new game: its start, and how many throws its contest took, with the move that ended it. */
const char *ENTRY(game_opening)(const Game *game) {
    reply("{\"start\":");
    reply_position(game->setup.rules, game_start(game));
    if (game->setup.by_throw)
        reply_more("\"throws\":%zu,\"source\":%d", game->opening_misses + 1,
                   game_plies(game)[0].move.source);
    return reply_close('}');
}

/* The roll and the faces of a throw; the faces are -1 unless the seed's sticks gave it. */
const char *ENTRY(game_throw)(const Game *game, size_t number) {
    bool has_faces =
        game->seeded && number >= game->script.size && game->setup.rules->dice != DICE_D4;
    return reply("[%d,%d]", game_roll_at(game, number),
                 has_faces ? (int)sticks_faces(&game->sticks, number) : NO_FACES);
}

const char *ENTRY(game_state)(const Game *game) { return reply_state(game, true); }

/* Each of these four must be allowed as the game stands. */
const char *ENTRY(game_play)(Game *game, House source) {
    Move move = move_of(game->setup.rules, game->position.board, game->options, source);
    return reply_state(game, game_play(game, move));
}

const char *ENTRY(game_set_roll)(Game *game, Roll roll) {
    return reply_state(game, game_set_roll(game, roll));
}

const char *ENTRY(game_resign)(Game *game, Side side) {
    game_resign(game, side);
    return reply_state(game, true);
}

const char *ENTRY(game_undo)(Game *game) { return reply_state(game, game_undo(game)); }
