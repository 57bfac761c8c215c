#include "endless.h"

#include "engine/game/rng.h"

enum { TRIAL_GAMES = 48, PLIES_BETWEEN_STOPS = 1024 };

/* They take turns to play a trial game against themselves, with no look-ahead. */
static const AgentLevel TRIAL_LEVELS[] = {LEVEL_NORMAL, LEVEL_RANDOM, LEVEL_HARD};

static Status play_on(const Agent *agent, const Rules *rules, Position *position, uint32_t plies,
                      uint64_t luck, Stop *stop) {
    for (; plies && !position_is_over(*position); plies--) {
        if (plies % PLIES_BETWEEN_STOPS == 0 && stop_requested(stop)) return STATUS_STOPPED;
        uint64_t word = scramble(luck += LUCK_STEP);
        Turn turn = turn_of(rules, *position, rules_roll(rules, word & 15));
        turn.luck = word;
        uint8_t action = (uint8_t)forced_action(turn.options);
        if (action == NO_ACTION) {
            Status status = agent_choose(agent, rules, &(Turn *){&turn}, 1, &action, stop);
            if (status != STATUS_OK) return status;
        }
        Move move = move_of(rules, position->board, turn.options, action);
        *position = position_play(rules, *position, move);
    }
    return STATUS_OK;
}

Status find_if_endless(const Baselines *baselines, const Setup *setup, bool *is_endless,
                       Stop *stop) {
    uint32_t plies = setup->max_plies > DEFAULT_MAX_PLIES ? setup->max_plies : DEFAULT_MAX_PLIES;
    Status status = STATUS_OK;
    *is_endless = true;
    for (size_t game = 0; game < TRIAL_GAMES && *is_endless && status == STATUS_OK; game++) {
        AgentLevel level = TRIAL_LEVELS[game % (sizeof TRIAL_LEVELS / sizeof *TRIAL_LEVELS)];
        Agent agent = level_agent(baselines, setup->rules, level, 0, 0);
        Position position = setup->start;
        status = play_on(&agent, setup->rules, &position, plies, scramble(game), stop);
        *is_endless = !position_is_over(position);
    }
    return status;
}
