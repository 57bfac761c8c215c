#include "state_values.h"

#include <math.h>
#include <stdlib.h>

#include "engine/base/dispatch.h"
#include "engine/game/encode.h"

/* The unfinished games among some rows. */
typedef struct {
    size_t count;
    size_t *rows;
    Choice *choices; /* for rows with rolls; and for those without: */
    Board *boards;
    TurnState *turn_states;
    float *values;
} Open;

/* Values the finished games and notes the others. Returns the rows before an impossible one. */
INLINE size_t sort_out_body(Kernel kernel, Family family, const StateRows *rows, Open *open,
                            float *values) {
    Turn turn;
    size_t i = 0, count = 0, width = rows->rolls ? ACTION_COUNT : 1;
    for (size_t each = 0; each < rows->count * width; each++) values[each] = NAN;
    for (; i < rows->count && state_rows_turn(family, rows, i, &turn); i++) {
        if (UNLIKELY(position_is_over(turn.position))) {
            values[i * width] = position_score(rows->rules, turn.position, turn.position.turn);
            continue;
        }
        if (rows->rolls) {
            open->choices[count].position = turn.position;
            open->choices[count].options = turn.options;
        } else {
            open->boards[count] = turn.position.board;
            open->turn_states[count] = turn_state_of(turn.position);
        }
        open->rows[count++] = i;
    }
    open->count = count;
    return i;
}

static DISPATCHED_BY(rows->rules->family, size_t, sort_out,
                     (const StateRows *rows, Open *open, float *values), rows, open, values);

static Status value_actions(const Agent *agent, const Rules *rules, const Open *open, float *values,
                            Stop *stop) {
    Status status = agent_rank_all(agent, rules, open->choices, open->count, stop);
    for (size_t i = 0; status == STATUS_OK && i < open->count; i++) {
        const float *value = open->choices[i].values;
        float *row = values + open->rows[i] * ACTION_COUNT;
        for (Houses left = legal_actions(open->choices[i].options); left; left = drop_rear(left))
            row[rear_house(left)] = *value++;
    }
    return status;
}

/* An agent with a time limit is given one board. */
static Status value_boards(const Agent *agent, const Rules *rules, const Open *open, float *values,
                           Stop *stop) {
    Status status =
        agent->time_limit
            ? agent_evaluate(agent, rules, position_at(open->boards, open->turn_states, 0),
                             open->values, stop)
            : search_boards(&(Search){rules, agent->evaluator, stop}, open->boards,
                            open->turn_states, open->count, agent->depth, open->values);
    for (size_t i = 0; status == STATUS_OK && i < open->count; i++)
        values[open->rows[i]] = open->values[i];
    return status;
}

Status states_value(const Agent *agent, const StateRows *rows, float *values, size_t *done,
                    Stop *stop) {
    size_t room = agent->time_limit ? 1 : agent->evaluator->batch_size;
    if (room > rows->count) room = rows->count + 1;
    Open open = {.rows = malloc(room * sizeof *open.rows),
                 .choices = malloc(room * sizeof *open.choices),
                 .boards = malloc(room * sizeof *open.boards),
                 .turn_states = malloc(room * sizeof *open.turn_states),
                 .values = malloc(room * sizeof *open.values)};
    bool has_room = open.rows && open.choices && open.boards && open.turn_states && open.values;
    Status status = has_room ? STATUS_OK : STATUS_NO_MEMORY;
    for (*done = 0; status == STATUS_OK && *done < rows->count;) {
        StateRows part = state_rows_from(*rows, *done, room);
        float *out = values + *done * (rows->rolls ? ACTION_COUNT : 1);
        size_t possible = sort_out(&part, &open, out);
        if (possible == part.count && open.count)
            status =
                (rows->rolls ? value_actions : value_boards)(agent, rows->rules, &open, out, stop);
        *done += possible;
        if (possible < part.count) break;
        if (status == STATUS_OK && stop_requested(stop)) status = STATUS_STOPPED;
    }
    free(open.rows);
    free(open.choices);
    free(open.boards);
    free(open.turn_states);
    free(open.values);
    return status;
}
