#include "plies.h"

#include <stdlib.h>

#include "engine/base/dispatch.h"

PlyRow ply_of_turn(const Turn *turn) {
    return (PlyRow){.state = state_pack(turn->position),
                    .roll = (uint8_t)turn->roll,
                    .action = NO_ACTION,
                    .choices = (uint8_t)house_count(legal_actions(turn->options))};
}

bool turn_of_ply(const Rules *rules, const PlyRow *ply, Turn *turn) {
    Position position;
    if (!state_unpack(rules, ply->state, &position) || position_is_over(position) ||
        !is_roll(rules, ply->roll))
        return false;
    *turn = turn_of(rules, position, ply->roll);
    return true;
}

static Roll logged_roll(void *log, size_t number) {
    const Log *self = log;
    return number < self->size ? self->entries[number] >> LOG_ROLL_SHIFT : OPENING_ROLL;
}

INLINE bool plies_of_log_body(Kernel kernel, Family family, const Setup *setup, const uint8_t *log,
                              size_t size, uint32_t game, PlyRow *plies, size_t *count) {
    const Rules *rules = setup->rules;
    Opening opening = {.position = setup->start};
    if (setup->by_throw) opening = opening_contest(setup, logged_roll, &(Log){log, size});
    Position position = opening.position;
    *count = size - opening.misses;
    if (*count > setup->max_plies) return false;
    for (size_t i = 0, rows = *count; i < rows; i++) {
        uint8_t entry = log[opening.misses + i];
        Roll roll = entry >> LOG_ROLL_SHIFT;
        if (position_is_over(position) || !is_roll(rules, roll)) return false;
        Options options = options_in(for_one(family), rules, position.board, roll);
        bool is_opening = setup->by_throw && !i;
        uint8_t action = is_opening ? opening.move.source : entry % (1 << LOG_ROLL_SHIFT);
        plies[i] = (PlyRow){
            .state = state_pack(position),
            .game = game,
            .roll = (uint8_t)roll,
            .action = action,
            .choices = is_opening ? 1 : (uint8_t)house_count(legal_actions(options)),
            .is_opening = is_opening,
            .is_last = i + 1 == setup->max_plies,
        };
        if (action == NO_ACTION) return i + 1 == rows;
        if (!is_legal_action(options, action)) return false;
        position = position_after_in(for_one(family), rules, position, piece_of(action),
                                     (Stride){roll, options.step});
    }
    return true;
}

DISPATCHED_BY(setup->rules->family, bool, plies_of_log,
              (const Setup *setup, const uint8_t *log, size_t size, uint32_t game, PlyRow *plies,
               size_t *count),
              setup, log, size, game, plies, count);

/* The rolls that are searched for a ply, as a set. */
static Houses rolls_to_search(const Rules *rules, const PlyRow *ply, bool with_luck) {
    return with_luck && !ply->is_opening ? rules->rolls : HOUSE(ply->roll);
}

/* No search is needed where the game ends with this ply. */
static void value_last_ply(const Rules *rules, Position position, Choice *choice) {
    Move moves[MAX_PIECES];
    int count = legal_moves(rules, position.board, choice->options, moves);
    for (int i = 0; i < count; i++)
        choice->values[i] =
            position_score(rules, position_play(rules, position, moves[i]), position.turn);
}

/* Notes the best action and the played one's value, and returns the best value. */
static float weigh(const Choice *choice, PlyRow *ply) {
    const float *value = choice->values;
    ply->best_value = ply->value = -1;
    for (Houses left = legal_actions(choice->options); left; left = drop_rear(left), value++) {
        bool played = rear_house(left) == ply->action;
        if (played) ply->value = *value;
        if (ply->is_opening && !played) continue;
        if (*value > ply->best_value || (played && *value == ply->best_value)) {
            ply->best = (uint8_t)rear_house(left);
            ply->best_value = *value;
        }
    }
    if (ply->value < 0) ply->value = ply->best_value;
    return ply->best_value;
}

Status judge_plies(const Agent *judge, const Rules *rules, const Turn *turns, PlyRow *plies,
                   size_t count, bool with_luck, Stop *stop) {
    Choice *choices = malloc(JUDGED_AT_ONCE * ROLL_PLACES * sizeof *choices), *choice = choices;
    if (!choices) return STATUS_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        Position position = turns[i].position;
        for (Houses left = rolls_to_search(rules, &plies[i], with_luck); left;
             left = drop_rear(left))
            *choice++ = (Choice){position, legal_options(rules, position.board, rear_house(left))};
    }
    Status status = agent_rank_all(judge, rules, choices, (size_t)(choice - choices), stop);

    choice = choices;
    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        double sum = 0, odds = 0;
        for (Houses left = rolls_to_search(rules, &plies[i], with_luck); left;
             left = drop_rear(left)) {
            Roll roll = rear_house(left);
            if (plies[i].is_last) value_last_ply(rules, turns[i].position, choice);
            PlyRow other = {.action = NO_ACTION};
            sum += rules->odds[roll] *
                   (double)weigh(choice++, roll == plies[i].roll ? &plies[i] : &other);
            odds += rules->odds[roll];
        }
        plies[i].expected = (float)(sum / odds);
    }
    free(choices);
    return status;
}
