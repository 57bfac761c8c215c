#include "playout.h"

#include "engine/base/dispatch.h"
#include "match.h"

/* Fewer games than FEWEST_ABREAST are quicker one by one than in a match's lanes. */
enum { FEWEST_ABREAST = 10, MOST_ABREAST = 4096, PLIES_BETWEEN_STOPS = 64 };

/* One of the sources, evenly. A look-up has no branch to mispredict, and is a short chain. */
INLINE Houses random_source(Family family, Houses sources, uint64_t word) {
    Houses from[MAX_PIECES], left = sources;
#pragma GCC unroll 10
    for (int i = 0; i < most_pieces(family); i++, left = drop_rear(left)) from[i] = left;
    return first_piece(family, from[random_below(word, (uint32_t)house_count(sources))]);
}

INLINE Position random_game_body(Kernel kernel, Family family, const Setup *setup, uint64_t luck) {
    const Rules *rules = setup->rules;
    Position position = setup->start;
    for (uint32_t left = setup->max_plies; left && !is_over_in(family, position.board); left--) {
        uint64_t word = scramble(luck += LUCK_STEP);
        Roll roll = roll_in(family, rules, word & 15);
        Options options = options_in(for_one(family), rules, position.board, roll);
        position = position_after_in(for_one(family), rules, position,
                                     random_source(family, options.sources, word),
                                     (Stride){roll, options.step});
    }
    return position;
}

static DISPATCHED_BY(setup->rules->family, Position, random_game,
                     (const Setup *setup, uint64_t luck), setup, luck);

static Status play_game(const Setup *setup, Player *player, uint64_t luck, Position *position,
                        Stop *stop) {
    const Rules *rules = setup->rules;
    *position = player->is_random ? random_game(setup, luck) : setup->start;
    if (player->is_random) return STATUS_OK;
    for (uint32_t ply = 1; ply <= setup->max_plies && !position_is_over(*position); ply++) {
        uint64_t word = scramble(luck += LUCK_STEP);
        Turn turn = turn_of(rules, *position, rules_roll(rules, word & 15));
        turn.luck = word;
        uint8_t action = (uint8_t)forced_action(turn.options);
        if (action == NO_ACTION) {
            Status status = player->choose(player, rules, &(Turn *){&turn}, 1, &action, stop);
            if (status != STATUS_OK) return status;
        }
        *position = position_after(rules, *position, piece_of(action), turn.options.step);
        if (ply % PLIES_BETWEEN_STOPS == 0 && stop_requested(stop)) return STATUS_STOPPED;
    }
    return STATUS_OK;
}

static Status add_one_by_one(const Setup *setup, Player *player, uint64_t luck, size_t games,
                             double *sum, Stop *stop) {
    for (size_t game = 0; game < games; game++) {
        Position end;
        Status status = play_game(setup, player, scramble(luck + game * LUCK_STEP), &end, stop);
        if (status != STATUS_OK) return status;
        *sum += position_score(setup->rules, end, setup->start.turn);
    }
    return STATUS_OK;
}

static Status add_abreast(const Setup *setup, Player *player, uint64_t luck, size_t games,
                          double *sum, Stop *stop) {
    uint8_t scores[MOST_ABREAST];
    for (size_t done = 0; done < games; done += MOST_ABREAST) {
        Match match = {*setup, .players = {player, player}, .first_game = done,
                       .count = games - done < MOST_ABREAST ? games - done : MOST_ABREAST,
                       .scores = scores};
        memcpy(match.key.bytes, &luck, sizeof luck);
        Status status = done && stop_requested(stop) ? STATUS_STOPPED : match_play(&match, stop);
        if (status != STATUS_OK) return status;
        for (size_t i = 0; i < match.count; i++) {
            double for_a = scores[i] == SCORE_CAPPED ? 0.5 : scores[i] / 2.0;
            *sum += i % 2 == setup->start.turn ? for_a : 1 - for_a;
        }
    }
    return STATUS_OK;
}

Status mean_score(const Setup *setup, Player *player, uint64_t luck, size_t games, double *mean,
                  Stop *stop) {
    double sum = 0;
    Status status = (games < FEWEST_ABREAST ? add_one_by_one : add_abreast)(setup, player, luck,
                                                                            games, &sum, stop);
    *mean = sum / (double)games;
    return status;
}
