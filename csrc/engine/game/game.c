#include "game.h"

#include <string.h>

const char *const OUTCOME_NAMES[] = {[IN_PLAY] = "",
                                     [OUTCOME_HOME] = "home",
                                     [OUTCOME_RESIGN] = "resign",
                                     [OUTCOME_PLY_CAP] = "ply_cap",
                                     [OUTCOME_COUNT] = "count"};

static Roll throw_at(const Game *game, size_t number, int *faces) {
    *faces = NO_FACES;
    if (number < game->script.size) return game->script.bytes[number];
    if (!game->seeded) return NO_ROLL;
    Faces thrown = sticks_faces(&game->sticks, number);
    if (game->setup.rules->dice != DICE_D4) *faces = (int)thrown;
    return rules_roll(game->setup.rules, thrown);
}

Roll game_roll_at(const Game *game, size_t throw_number) {
    int faces;
    return throw_at(game, throw_number, &faces);
}

int game_faces_at(const Game *game, size_t throw_number) {
    int faces;
    throw_at(game, throw_number, &faces);
    return faces;
}

bool game_was_chosen(const Game *game, size_t index) {
    Ply ply = game_plies(game)[index];
    return (index || !game->setup.by_throw) &&
           has_choice(legal_options(game->setup.rules, ply.before.board, ply.move.roll));
}

static void end_game(Game *game, Outcome outcome, Side winner) {
    game->outcome = outcome;
    game->winner = winner;
    game->roll = NO_ROLL;
    game->faces = NO_FACES;
}

/* Makes `position` the present one, and throws for it. */
static void arrive(Game *game, Position position) {
    Outcome outcome = outcome_in(GENERAL, &game->setup, position.board, game_ply_count(game));
    game->position = position;
    end_game(game, outcome, position_winner(game->setup.rules, position));
    if (outcome == IN_PLAY) game->roll = throw_at(game, game_throw_number(game), &game->faces);
    if (game->roll) game->options = legal_options(game->setup.rules, position.board, game->roll);
}

static void rewind_to(Game *game, size_t ply_count) {
    Position position = game->position;
    if (ply_count < game_ply_count(game)) position = game_plies(game)[ply_count].before;
    game->plies.size = ply_count * sizeof(Ply);
    arrive(game, position);
}

static bool push(Game *game, Move move) {
    Ply ply = {game->position, move};
    if (!list_append(&game->plies, &ply, sizeof ply)) return false;
    arrive(game, position_play(game->setup.rules, game->position, move));
    return true;
}

/* Plays the forced plies if the game skips them. If that fails, goes back to `ply_count`. */
static bool run_on(Game *game, size_t ply_count) {
    for (int action;
         game->skip_forced && game->roll && (action = forced_action(game->options)) != NO_ACTION;) {
        if (!push(game, move_of(game->setup.rules, game->position.board, game->options, action))) {
            rewind_to(game, ply_count);
            return false;
        }
    }
    return true;
}

static Roll contest_roll(void *game, size_t number) { return game_roll_at(game, number); }

bool game_can_begin(const Game *game) {
    return !game->setup.by_throw || game->seeded ||
           (game->script.size && memchr(game->script.bytes, OPENING_ROLL, game->script.size));
}

bool game_begin(Game *game) {
    if (!game->setup.by_throw) {
        arrive(game, game->setup.start);
        return run_on(game, 0);
    }
    Opening opening = opening_contest(&game->setup, contest_roll, game);
    game->opening_misses = opening.misses;
    arrive(game, opening.position);
    return push(game, opening.move) && run_on(game, 1);
}

void game_free(Game *game) {
    list_free(&game->script);
    list_free(&game->plies);
}

/* A copy with an empty script. */
static bool copy_past(const Game *game, Game *copy) {
    *copy = *game;
    copy->script = copy->plies = (List){0};
    return list_append(&copy->plies, game->plies.bytes, game->plies.size);
}

static bool script_roll(Game *game, Roll roll) {
    return list_append(&game->script, &(uint8_t){(uint8_t)roll}, 1);
}

bool game_copy(const Game *game, Game *copy) {
    return copy_past(game, copy) &&
           list_append(&copy->script, game->script.bytes, game->script.size);
}

bool game_fork(const Game *game, const Sticks *sticks, Game *fork) {
    bool ok = copy_past(game, fork);
    for (size_t number = 0; ok && number < game->opening_misses; number++)
        ok = script_roll(fork, game_roll_at(game, number));
    for (size_t ply = 0; ok && ply < game_ply_count(game); ply++)
        ok = script_roll(fork, game_plies(game)[ply].move.roll);
    if (!ok || (game->roll && !script_roll(fork, game->roll))) return false;

    fork->seeded = true;
    fork->sticks = *sticks;
    if (game->outcome != IN_PLAY) return true;
    arrive(fork, fork->position);
    return run_on(fork, game_ply_count(fork));
}

bool game_play(Game *game, Move move) {
    size_t ply_count = game_ply_count(game);
    return push(game, move) && run_on(game, ply_count);
}

bool game_set_roll(Game *game, Roll roll) {
    if (!script_roll(game, roll)) return false;
    arrive(game, game->position);
    if (run_on(game, game_ply_count(game))) return true;
    game->script.size--;
    arrive(game, game->position);
    return false;
}

bool game_skip_forced(Game *game) {
    game->skip_forced = true;
    game->skip_forced = run_on(game, game_ply_count(game));
    return game->skip_forced;
}

void game_resign(Game *game, Side side) { end_game(game, OUTCOME_RESIGN, other_side(side)); }

bool game_undo(Game *game) {
    if (game->outcome == OUTCOME_RESIGN) {
        arrive(game, game->position);
        (void)run_on(game,
                     game_ply_count(game)); /* a forced ply that is not skipped is still legal */
        return true;
    }
    size_t fixed = game->setup.by_throw; /* the opening move was nobody's choice */
    for (size_t count = game_ply_count(game); count > fixed; count--) {
        if (!game->skip_forced || game_was_chosen(game, count - 1)) {
            rewind_to(game, count - 1);
            return true;
        }
    }
    return false;
}
