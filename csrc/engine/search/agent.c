#include "agent.h"

#include <math.h>
#include <stdlib.h>

#include "chance.h"
#include "greedy.h"
#include "pruning.h"
#include "selective.h"
#include "standoff.h"

/* Stops at a set time, or when the caller's Stop does. */
typedef struct {
    Stop stop;
    Stop *outer;
    double end;
    bool expired;
} Deadline;

static bool deadline_requested(Stop *self) {
    Deadline *deadline = (Deadline *)self;
    if (stop_requested(deadline->outer)) return true;
    deadline->expired = clock_seconds() >= deadline->end;
    return deadline->expired;
}

/* Hands a costly evaluator only as many boards at a time as it can value before the deadline. */
typedef struct {
    Evaluator evaluator;
    const Evaluator *inner;
    Deadline *deadline; /* NULL while the search must finish */
    double grace;       /* how long after the deadline a call may end */
    size_t last_count;
    double last_seconds, least_seconds;
} Paced;

/* 0 if not even the quickest call would end in time. */
static size_t boards_that_fit(const Paced *paced, size_t count) {
    if (!paced->deadline) return count;
    double left = paced->deadline->end - clock_seconds();
    if (left <= 0 || paced->least_seconds > left + paced->grace) return 0;
    if (!paced->last_count) return 1;
    /* Half of the time, and no leap in size, as a model's pace is not steady. */
    double fit = (double)paced->last_count * fmin(8, left / 2 / paced->last_seconds) + 1;
    return fit < (double)count ? (size_t)fit : count;
}

static bool paced_evaluate(const Evaluator *self, const Rules *rules, const Board *boards,
                           const TurnState *turn_states, size_t count, float *values) {
    Paced *paced = (Paced *)self;
    for (size_t done = 0, size; done < count; done += size) {
        if (!(size = boards_that_fit(paced, count - done))) {
            paced->deadline->expired = true;
            return false;
        }
        double began = clock_seconds();
        if (!paced->inner->evaluate(paced->inner, rules, boards + done,
                                    turn_states_from(turn_states, done), size, values + done))
            return false;
        paced->last_seconds = clock_seconds() - began;
        if (!paced->last_count || paced->last_seconds < paced->least_seconds)
            paced->least_seconds = paced->last_seconds;
        paced->last_count = size;
    }
    return true;
}

/* Values a choice's moves, or with no options its board, which goes to values[0]. */
static Status look(const Search *search, Choice *choice, int depth) {
    if (choice->options.step) return search_choices(search, choice, 1, depth);
    TurnState turn_state = turn_state_of(choice->position);
    return search_boards(search, &choice->position.board, &turn_state, 1, depth, choice->values);
}

/* As `look`, as deep as the agent's depth and time allow. */
static Status think(const Agent *agent, const Rules *rules, Choice *choice, Stop *stop) {
    Search search = {rules, agent->evaluator, stop};
    if (!agent->time_limit) return look(&search, choice, agent->depth);

    Deadline deadline = {{deadline_requested}, stop, clock_seconds() + agent->time_limit, false};
    Paced paced = {*agent->evaluator, agent->evaluator, .grace = agent->time_limit / 8};
    paced.evaluator.evaluate = paced_evaluate;
    if (agent->evaluator->costly) search.evaluator = &paced.evaluator;
    Status status = look(&search, choice, 0);
    search.stop = &deadline.stop;
    paced.deadline = &deadline;
    for (int depth = 1; status == STATUS_OK && depth <= agent->depth; depth++) {
        Choice deeper = *choice;
        status = look(&search, &deeper, depth);
        if (status == STATUS_OK) *choice = deeper;
    }
    return deadline.expired ? STATUS_OK : status;
}

/* Whether passing changes nothing for ever: the side cannot bear off, and the other cannot move. */
static bool is_deadlock(const Rules *rules, Board board) {
    for (int place = 1; place <= place_count(GENERAL, rules); place++) {
        Roll roll = roll_at_place(GENERAL, rules, place);
        if (!has_choice(legal_options(rules, board, roll)) ||
            legal_options(rules, board_flipped(board), roll).sources)
            return false;
    }
    return true;
}

/* The classic sets have no standoffs, and games that have them are too slow to solve. */
static bool leaves_standoffs(const Agent *agent) {
    return agent->racer && agent->evaluator->is_rough;
}

/* A pass that leads back to the same choice is worth as much as the rescue that it puts off, but
 * endless play is a draw. So the side that is ahead leaves the water unless waiting gains. An
 * agent that leaves standoffs leaves a deadlock even if it is behind. */
static House chosen_action(const Agent *agent, const Rules *rules, const Choice *choice) {
    House best = best_action(choice);
    float margin = agent->evaluator->pass_margin;
    if (best != NO_HOUSE || !margin) return best;
    float pass = choice->values[0], rescue = choice->values[1];
    bool is_ahead = rescue > 0.5F;
    if (is_deadlock(rules, choice->position.board))
        return is_ahead || leaves_standoffs(agent) ? WATER : NO_HOUSE;
    return is_ahead && pass - rescue <= margin ? WATER : NO_HOUSE;
}

Status agent_rank(const Agent *agent, const Rules *rules, Choice *choice, Stop *stop) {
    return think(agent, rules, choice, stop);
}

Status agent_rank_all(const Agent *agent, const Rules *rules, Choice *choices, size_t count,
                      Stop *stop) {
    if (!agent->time_limit)
        return search_choices(&(Search){rules, agent->evaluator, stop}, choices, count,
                              agent->depth);
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < count; i++)
        status =
            stop_requested(stop) ? STATUS_STOPPED : agent_rank(agent, rules, &choices[i], stop);
    return status;
}

Status agent_evaluate(const Agent *agent, const Rules *rules, Position position, float *value,
                      Stop *stop) {
    Choice choice = {.position = position};
    Status status = think(agent, rules, &choice, stop);
    *value = choice.values[0];
    return status;
}

INLINE uint64_t random_word(const Agent *agent, const Turn *turn) {
    return scramble(turn->luck + agent->salt);
}

static bool needs_thought(const Agent *agent, const Turn *turn) {
    return has_choice(turn->options) &&
           (agent->randomness == RANDOM_NEVER || random_word(agent, turn) & 1);
}

/* A costly evaluator gains more from large batches and transpositions. With a pass margin, the
 * value of the second best move matters too. */
static bool suits_pruning(const Evaluator *evaluator) {
    return !evaluator->costly && !evaluator->pass_margin;
}

/* Puts the best action in place of each one that needs thought. */
static Status improve(const Agent *agent, const Rules *rules, Turn *const *turns, size_t count,
                      uint8_t *actions, Choice *choices, Stop *stop) {
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        choices[open].position = turns[i]->position;
        choices[open].options = turns[i]->options;
        open += needs_thought(agent, turns[i]);
    }
    Status status = STATUS_OK;
    Search search = {rules, agent->evaluator, stop};
    if (agent->time_limit) {
        for (size_t i = 0; status == STATUS_OK && i < open; i++)
            status = think(agent, rules, &choices[i], stop);
    } else if (agent->selective) {
        status = search_selectively(&search, choices, open);
    } else if (agent->depth >= LEAST_PRUNED_DEPTH && suits_pruning(agent->evaluator)) {
        status = search_with_pruning(&search, choices, open, agent->depth);
    } else {
        status = search_choices(&search, choices, open, agent->depth);
    }
    int depth = agent->time_limit || agent->selective ? 0 : agent->depth;
    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        if (!needs_thought(agent, turns[i])) continue;
        House action = chosen_action(agent, rules, choices);
        if (leaves_standoffs(agent))
            status = leave_standoff(&search, depth, agent->racer, choices, &action);
        actions[i] = (uint8_t)action;
        choices++;
    }
    return status;
}

Status agent_choose(const Agent *agent, const Rules *rules, Turn *const *turns, size_t count,
                    uint8_t *actions, Stop *stop) {
    bool is_greedy = agent->randomness == RANDOM_NEVER && !agent->depth && !agent->selective;
    bool weighs_passes = rules->freezes && agent->evaluator->pass_margin;
    if (is_greedy && !weighs_passes && !leaves_standoffs(agent) && greedy_suits(agent->evaluator))
        return greedy_choose(agent->evaluator, rules, turns, count, actions, stop);
    choose_by_chance(rules, agent->salt, turns, count, actions); /* and so the forced plies */
    if (agent->randomness == RANDOM_ALWAYS || !count) return STATUS_OK;

    size_t room = count < agent->evaluator->batch_size ? count : agent->evaluator->batch_size;
    Choice *choices = malloc(room * sizeof *choices);
    if (!choices) return STATUS_NO_MEMORY;
    Status status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && done < count; done += room) {
        size_t taken = count - done < room ? count - done : room;
        if (done && stop_requested(stop)) status = STATUS_STOPPED;
        else status = improve(agent, rules, turns + done, taken, actions + done, choices, stop);
    }
    free(choices);
    return status;
}
