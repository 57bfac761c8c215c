#include "agent_survey.h"

#include <stdlib.h>

enum { GROUP_SIZE = 1024 };

/* Stands in for the agent's evaluator. */
typedef struct {
    Evaluator evaluator;
    const Survey *survey;
} Tabulated;

static bool look_up(const Evaluator *self, const Rules *rules, const Board *boards,
                    const TurnState *turn_states, size_t count, float *values) {
    const Survey *survey = ((const Tabulated *)self)->survey;
    for (size_t i = 0; i < count; i++)
        values[i] =
            survey->table[number_of(survey->numbering, position_at(boards, turn_states, i))];
    return true;
}

static Tabulated tabulated(const Survey *survey) {
    Tabulated stand_in = {*survey->agent->evaluator, survey};
    stand_in.evaluator.evaluate = look_up;
    stand_in.evaluator.batch_size = GROUP_SIZE;
    stand_in.evaluator.costly = false;
    return stand_in;
}

typedef struct {
    Position positions[GROUP_SIZE];
    Board boards[GROUP_SIZE];
    TurnState turn_states[GROUP_SIZE];
    Turn turns[GROUP_SIZE], *listed[GROUP_SIZE];
    uint8_t actions[GROUP_SIZE];
} Group;

/* Fills in the positions that follow the first `done`, and returns how many. */
static size_t next_group(const Survey *survey, size_t done, Group *group) {
    size_t size = survey->count - done < GROUP_SIZE ? survey->count - done : GROUP_SIZE;
    positions_from(survey->numbering, survey->first + (uint32_t)done, size, LIGHT,
                   group->positions);
    return size;
}

Status survey_values(const Survey *survey, float *values, Stop *stop) {
    Tabulated stand_in = tabulated(survey);
    Search search = {survey->rules, survey->table ? &stand_in.evaluator : survey->agent->evaluator,
                     stop};
    Group *group = malloc(sizeof *group);
    Status status = group ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t done = 0, size; status == STATUS_OK && done < survey->count; done += size) {
        size = next_group(survey, done, group);
        for (size_t i = 0; i < size; i++) {
            group->boards[i] = group->positions[i].board;
            group->turn_states[i] = turn_state_of(group->positions[i]);
        }
        status = stop_requested(stop) ? STATUS_STOPPED
                                      : search_boards(&search, group->boards, group->turn_states,
                                                      size, survey->table != NULL, values + done);
    }
    free(group);
    return status;
}

Status survey_actions(const Survey *survey, uint8_t (*actions)[ROLL_PLACES], Stop *stop) {
    const Rules *rules = survey->rules;
    Tabulated stand_in = tabulated(survey);
    Agent agent = *survey->agent;
    agent.randomness = RANDOM_NEVER;
    if (survey->table) agent.evaluator = &stand_in.evaluator;
    if (survey->table && !agent.selective) agent.depth = 0;

    Group *group = malloc(sizeof *group);
    Status status = group ? STATUS_OK : STATUS_NO_MEMORY;
    for (size_t done = 0, size; status == STATUS_OK && done < survey->count; done += size) {
        size = next_group(survey, done, group);
        for (int place = 0; status == STATUS_OK && place < place_count(GENERAL, rules); place++) {
            Roll roll = roll_at_place(GENERAL, rules, place + 1);
            for (size_t i = 0; i < size; i++) {
                group->turns[i] = turn_of(rules, group->positions[i], roll);
                group->listed[i] = &group->turns[i];
            }
            status = stop_requested(stop)
                         ? STATUS_STOPPED
                         : agent_choose(&agent, rules, group->listed, size, group->actions, stop);
            for (size_t i = 0; status == STATUS_OK && i < size; i++)
                actions[done + i][place] = group->actions[i];
        }
    }
    free(group);
    return status;
}
