#include "selfplay.h"

#include "engine/game/position.h"
#include "engine/game/rng.h"

enum {
    MOST_PLIES = 1000, /* under some rules a game never ends */
    SMALL_GAME_ODDS = 10,
};

static const float LAMBDA = 0.8F;
static const float PULL_TO_DRAW = 0.02F;

typedef struct {
    size_t first, count; /* its examples */
    float sign;          /* 1 if light is to throw in them, else -1 */
    float correction;    /* the search's value less the evaluator's, after the best move */
    bool strayed;        /* another move was played, so the rest of the game says nothing of that */
} Ply;

typedef struct {
    const Search *search;
    int depth;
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

/* Adds the boards after a fresh roll's moves, as many as fit; none if one of them wins. */
static Ply add_ply(Games *games, Position position, Side *turn) {
    const Rules *rules = games->search->rules;
    const Examples *examples = games->examples;
    Options options = legal_options(rules, position.board, roll_of_faces(draw(games, 16)));
    Ply ply = {.first = games->filled};
    Houses sources = options.sources;
    do {
        Position after = position_after(rules, position, rear_only(sources), options.step);
        if (position_is_over(after)) return (Ply){0};
        examples->marks[ply.first + ply.count] = 0;
        examples->boards[ply.first + ply.count++] = after.board;
        *turn = after.turn;
        sources = drop_rear(sources);
    } while (sources && ply.first + ply.count < examples->count);
    examples->marks[ply.first] = *turn == position.turn ? 1 : -1;
    ply.sign = *turn == LIGHT ? 1 : -1;
    games->filled += ply.count;
    return ply;
}

static void pass_corrections_back(const Examples *examples, const Ply *plies, size_t count) {
    float later = 0; /* for light */
    while (count--) {
        const Ply *ply = &plies[count];
        if (ply->strayed) later = 0;
        float *values = examples->values + ply->first;
        for (size_t i = 0; i < ply->count; i++) values[i] += ply->sign * later;
        later = LAMBDA * (later + ply->sign * ply->correction);
    }
}

/* Where a side can wait for ever, as behind a wall under `strict`, waiting is worth whatever the
 * network says it is, so its search never corrects it. But endless play is a draw: the second half
 * of a game that does not end is valued a little nearer to that, until the side ahead plays on. */
static void pull_toward_a_draw(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] += PULL_TO_DRAW * (0.5F - values[i]);
}

static Status play_game(Games *games) {
    const Examples *examples = games->examples;
    Position position = draw_start(games);
    uint32_t random_percent = draw(games, draw(games, 2) ? 5 : 25);
    Ply plies[MOST_PLIES];
    size_t count = 0;
    while (count < MOST_PLIES && games->filled < examples->count) {
        Side turn = position.turn;
        Ply ply = add_ply(games, position, &turn);
        if (!ply.count) break;
        const Board *boards = examples->boards + ply.first;
        float *values = examples->values + ply.first;
        Status status = search_boards(games->search, boards, NULL, ply.count, games->depth, values);
        if (status != STATUS_OK) return status;

        size_t best = 0;
        for (size_t i = 1; i < ply.count; i++)
            if (turn == position.turn ? values[i] > values[best] : values[i] < values[best])
                best = i;
        float own = values[best];
        if (games->depth) status = search_boards(games->search, boards + best, NULL, 1, 0, &own);
        if (status != STATUS_OK) return status;
        ply.correction = values[best] - own;

        size_t played = draw(games, 100) < random_percent ? draw(games, (uint32_t)ply.count) : best;
        ply.strayed = played != best;
        position = (Position){boards[played], turn};
        plies[count++] = ply;
    }
    pass_corrections_back(examples, plies, count);
    if (count == MOST_PLIES) {
        size_t half = plies[count / 2].first;
        pull_toward_a_draw(examples->values + half, games->filled - half);
    }
    return STATUS_OK;
}

Status self_play(const Search *search, int depth, uint64_t luck, const Examples *examples) {
    Games games = {search, depth, luck, examples, 0};
    Status status = STATUS_OK;
    while (status == STATUS_OK && games.filled < examples->count)
        status = stop_requested(search->stop) ? STATUS_STOPPED : play_game(&games);
    return status;
}
