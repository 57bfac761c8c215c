#include "rollout.h"

#include <math.h>
#include <stdlib.h>

enum { STRATIFIED_THROWS = 3, ABREAST = 256, MOST_TURNS = ABREAST * ROLL_PLACES };

typedef struct {
    Position position;
    uint64_t number, luck; /* a ply's random word comes from the luck */
    double *score;
} Trial;

/* Games that began together. The first `count` are still in play. */
typedef struct {
    Trial trials[ABREAST];
    size_t count;

    /* For a ply: each game's turn with each roll, and which of those came. */
    Turn turns[MOST_TURNS], *asked[MOST_TURNS];
    Choice choices[MOST_TURNS];
    uint8_t actions[MOST_TURNS];
    size_t thrown[ABREAST];
} Trials;

Key rollout_key(const uint8_t *seed, size_t size) { return key_from_seed(seed, size, "rollout"); }

/* Throw n is the sum of the first n + 1 hexadecimal digits of the game's number. The key shifts it,
 * so that each game alone is fair, and any number of games gives an unbiased mean. */
static Faces stratified_faces(const Rollout *rollout, const Trial *trial, uint32_t ply) {
    uint64_t sum = rollout->key.bytes[sizeof trial->luck + ply];
    for (uint32_t digit = 0; digit <= ply; digit++) sum += trial->number >> 4 * digit;
    return sum & 15;
}

/* Scores the games that have ended, and drops them. */
static void retire(Rollout *rollout, Trials *games, bool is_at_cap) {
    size_t kept = 0;
    for (Trial *trial = games->trials; trial < games->trials + games->count; trial++) {
        if (!is_at_cap && !position_is_over(trial->position)) {
            games->trials[kept++] = *trial;
            continue;
        }
        *trial->score += position_score(rollout->setup.rules, trial->position, rollout->side);
        rollout->capped += !position_is_over(trial->position);
        rollout->finished++;
    }
    games->count = kept;
}

/* Throws in each game, lists the turns that every roll would give, and returns their number. */
static size_t list_turns(const Rollout *rollout, Trials *games, uint32_t ply) {
    const Rules *rules = rollout->setup.rules;
    size_t count = 0;
    for (size_t i = 0; i < games->count; i++) {
        Trial *trial = &games->trials[i];
        uint64_t word = scramble(trial->luck + ply * LUCK_STEP);
        Roll thrown = rules_roll(
            rules, ply < STRATIFIED_THROWS ? stratified_faces(rollout, trial, ply) : word & 15);
        for (Houses rolls = rules->rolls; rolls; rolls = drop_rear(rolls), count++) {
            Turn *turn = &games->turns[count];
            *turn = turn_of(rules, trial->position, rear_house(rolls));
            turn->luck = word;
            games->choices[count] = (Choice){turn->position, turn->options};
            if (turn->roll == thrown) games->thrown[i] = count;
        }
    }
    return count;
}

/* Gives the player's action for each game. If it is asked about every roll, its moves are left as
 * the only ones for the judge to value. */
static Status ask_player(Rollout *rollout, Trials *games, size_t turn_count, Stop *stop) {
    size_t count = rollout->asks_every_roll ? turn_count : games->count;
    for (size_t i = 0; i < count; i++)
        games->asked[i] = &games->turns[rollout->asks_every_roll ? i : games->thrown[i]];
    Status status = player_choose(rollout->player, rollout->setup.rules, games->asked, count,
                                  games->actions, stop);
    if (status != STATUS_OK) rollout->culprit = *rollout->player->culprit;
    if (status != STATUS_OK || !rollout->asks_every_roll) return status;
    for (size_t i = 0; i < count; i++)
        games->choices[i].options.sources &= HOUSE(games->actions[i]);
    for (size_t i = 0; i < games->count; i++) games->actions[i] = games->actions[games->thrown[i]];
    return STATUS_OK;
}

static Status play_ply(Rollout *rollout, Trials *games, uint32_t ply, Stop *stop) {
    const Rules *rules = rollout->setup.rules;
    size_t turn_count = list_turns(rollout, games, ply), rolls = turn_count / games->count;
    Status status = ask_player(rollout, games, turn_count, stop);
    if (status == STATUS_OK)
        status = agent_rank_all(rollout->judge, rules, games->choices, turn_count, stop);
    for (size_t i = 0; status == STATUS_OK && i < games->count; i++) {
        /* All the rolls are valued alike, so this has a mean of 0 however poor the judge. */
        double luck = best_value(&games->choices[games->thrown[i]]);
        for (size_t each = i * rolls; each < (i + 1) * rolls; each++)
            luck -= (double)best_value(&games->choices[each]) *
                    rules->odds[games->turns[each].roll] / ROLL_ODDS_TOTAL;
        Trial *trial = &games->trials[i];
        *trial->score -= trial->position.turn == rollout->side ? luck : -luck;
        trial->position = position_after(rules, trial->position, piece_of(games->actions[i]),
                                         games->turns[games->thrown[i]].options.step);
    }
    return status;
}

static void begin(const Rollout *rollout, Trials *games, size_t first) {
    games->count = rollout->count - first < ABREAST ? rollout->count - first : ABREAST;
    for (size_t i = 0; i < games->count; i++) {
        Trial *trial = &games->trials[i];
        trial->position = rollout->setup.start;
        trial->number = rollout->first_game + first + i;
        trial->luck = scramble(word_from_bytes(rollout->key.bytes) + trial->number * LUCK_STEP);
        trial->score = &rollout->scores[first + i];
        *trial->score = 0;
    }
}

Status rollout_play(Rollout *rollout, Stop *stop) {
    Trials *games = malloc(sizeof *games);
    Status status = games ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t first = 0; status == STATUS_OK && first < rollout->count; first += ABREAST) {
        begin(rollout, games, first);
        for (uint32_t ply = 0; status == STATUS_OK; ply++) {
            retire(rollout, games, ply == rollout->setup.max_plies);
            if (!games->count) break;
            status = stop_requested(stop) ? STATUS_STOPPED : play_ply(rollout, games, ply, stop);
        }
    }
    free(games);
    return status;
}

/* Student's interval, lengthened on the side of a skew as Johnson's is. What spread is left comes
 * from rare errors, which a few games may not hold, so it allows for one more of those. */
Estimate rollout_estimate(const double *scores, size_t count, double least) {
    static const double Z = 1.959963984540054, UNSEEN_ERROR = 0.1;
    double n = (double)count, mean = 0, squares = 0, cubes = 0;
    for (size_t i = 0; i < count; i++) mean += scores[i];
    mean /= n;
    for (size_t i = 0; i < count; i++) {
        double residual = scores[i] - mean;
        squares += residual * residual;
        cubes += residual * residual * residual;
    }
    mean = fmin(1, fmax(least, mean));
    if (count == 1) return (Estimate){mean, least, 1};

    double freedom = n - 1, variance = squares / freedom, z2 = Z * Z;
    double t =
        Z * (1 + (z2 + 1) / (4 * freedom) + ((5 * z2 + 16) * z2 + 3) / (96 * freedom * freedom));
    double margin = t * sqrt(variance / n), unseen = UNSEEN_ERROR / n;
    double lean = variance ? cubes / n / variance * (2 * z2 + 1) / (6 * n) : 0;
    double below = margin - fmin(lean, 0), above = margin + fmax(lean, 0);
    return (Estimate){mean, fmax(least, mean - sqrt(below * below + unseen * unseen)),
                      fmin(1, mean + sqrt(above * above + unseen * unseen))};
}
