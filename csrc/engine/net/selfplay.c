#include "selfplay.h"

#include "engine/game/position.h"
#include "engine/game/rng.h"

enum {
    /* Under some rules a game never ends. Where hits send pieces far back, it is only long. */
    CLASSIC_PLIES = 1000,
    PLIES_A_PIECE = 300,
    MOST_PLIES = PLIES_A_PIECE * (MAX_PIECES + 1),
    SMALL_GAME_ODDS = 10,
};

static const float PULL_TO_DRAW = 0.02F;

typedef struct {
    size_t first, count; /* its examples */
    float correction; /* for light: the search's value less the evaluator's, after the best move */
    bool strayed;     /* another move was played, so the rest of the game says nothing of that */
} Ply;

typedef struct {
    const Search *search;
    int depth;
    float lambda;
    uint64_t luck;
    const Examples *examples;
    size_t filled;
} Games;

static uint32_t draw(Games *games, uint32_t count) {
    return random_below(scramble(games->luck += LUCK_STEP), count);
}

static Position draw_start(Games *games) {
    Rules rules = *games->search->rules;
    while (rules.pieces > 1 &&
           !draw(games, rules.pieces < games->search->rules->pieces ? 2 : SMALL_GAME_ODDS))
        rules.pieces--;
    return position_start(&rules, (Side)draw(games, 2));
}

/* 1 if light is to throw, else -1. */
static float sign_of(TurnState turn_state) { return turn_state & 1 ? -1 : 1; }

/* Adds the games in play after a fresh roll's moves, as many as fit; none if a move wins. */
static Ply add_ply(Games *games, Position position) {
    const Rules *rules = games->search->rules;
    const Examples *examples = games->examples;
    Options options = legal_options(rules, position.board, rules_roll(rules, draw(games, 16)));
    Ply ply = {.first = games->filled};
    for (Houses left = legal_actions(options); left && ply.first + ply.count < examples->room;
         left = drop_rear(left)) {
        Position after = position_after(rules, position, first_piece(GENERAL, left), options.step);
        if (position_winner(rules, after) == position.turn) return (Ply){0};
        if (position_is_over(after)) continue;
        size_t at = ply.first + ply.count++;
        examples->marks[at] = (int8_t)(at > ply.first ? 0 : after.turn == position.turn ? 1 : -1);
        examples->boards[at] = after.board;
        examples->turn_states[at] = turn_state_of(after);
    }
    games->filled += ply.count;
    return ply;
}

static void pass_corrections_back(const Examples *examples, const Ply *plies, size_t count,
                                  float lambda) {
    float later = 0; /* for light */
    while (count--) {
        const Ply *ply = &plies[count];
        if (ply->strayed) later = 0;
        for (size_t i = ply->first; i < ply->first + ply->count; i++)
            examples->values[i] += sign_of(examples->turn_states[i]) * later;
        later = lambda * (later + ply->correction);
    }
}

/* Where a side can wait for ever, as behind a wall under `strict`, waiting is worth whatever the
 * network says it is, so its search never corrects it. But endless play is a draw: the second half
 * of a game that does not end is valued a little nearer to that, until the side ahead plays on. */
static void pull_toward_a_draw(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] += PULL_TO_DRAW * (0.5F - values[i]);
}

static size_t best_for(Side mover, const TurnState *turn_states, const float *values,
                       size_t count) {
    size_t best = 0;
    double top = -1;
    for (size_t i = 0; i < count; i++) {
        double value = (turn_states[i] & 1) == mover ? values[i] : 1.0 - values[i];
        if (value <= top) continue;
        top = value;
        best = i;
    }
    return best;
}

static Status play_game(Games *games) {
    const Examples *examples = games->examples;
    Position position = draw_start(games);
    uint32_t random_percent = draw(games, draw(games, 2) ? 5 : 25);
    Ply plies[MOST_PLIES];
    const Rules *rules = games->search->rules;
    size_t most =
        rules->family == CLASSIC ? CLASSIC_PLIES : PLIES_A_PIECE * ((size_t)rules->pieces + 1);
    size_t count = 0;
    while (count < most && games->filled < examples->room) {
        Ply ply = add_ply(games, position);
        if (!ply.count) break;
        const Board *boards = examples->boards + ply.first;
        const TurnState *turn_states = examples->turn_states + ply.first;
        float *values = examples->values + ply.first;
        Status status =
            search_boards(games->search, boards, turn_states, ply.count, games->depth, values);
        if (status != STATUS_OK) return status;

        size_t best = best_for(position.turn, turn_states, values, ply.count);
        float own = values[best];
        if (games->depth)
            status = search_boards(games->search, boards + best, turn_states + best, 1, 0, &own);
        if (status != STATUS_OK) return status;
        ply.correction = sign_of(turn_states[best]) * (values[best] - own);

        size_t played = draw(games, 100) < random_percent ? draw(games, (uint32_t)ply.count) : best;
        ply.strayed = played != best;
        position = position_at(boards, turn_states, played);
        plies[count++] = ply;
    }
    pass_corrections_back(examples, plies, count, games->lambda);
    if (count && count == most) {
        size_t half = plies[count / 2].first;
        pull_toward_a_draw(examples->values + half, games->filled - half);
    }
    return STATUS_OK;
}

Status self_play(const Search *search, int depth, float lambda, uint64_t luck,
                 const Examples *examples, size_t *filled) {
    Games games = {search, depth, lambda, luck, examples, 0};
    Status status = STATUS_OK;
    while (status == STATUS_OK && games.filled < examples->count)
        status = stop_requested(search->stop) ? STATUS_STOPPED : play_game(&games);
    *filled = games.filled;
    return status;
}
