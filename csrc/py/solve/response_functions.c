/* The steps of a best response. senet/_judging/best_response.py brings the memory and the threads.
 */
#include "py/bots/agent_lifecycle.h"

#include "engine/play/plies.h"
#include "engine/solve/response/agent_survey.h"
#include "engine/solve/response/response.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

/* Some of a game's positions, by their numbers. */
typedef struct {
    RulesObject *rules; /* borrowed */
    Numbering numbering;
    uint32_t first;
    size_t count;
} Span;

static bool to_numbering(const State *state, PyObject *rules, Span *span) {
    if (!(span->rules = to_instance(state->types[TYPE_RULES], rules, "rules"))) return false;
    if (span->rules->rules.pieces > MAX_NUMBERED_PIECES) {
        fail(PyExc_ValueError, "only games of up to %d pieces are numbered", MAX_NUMBERED_PIECES);
        return false;
    }
    numbering_init(&span->numbering, &span->rules->rules);
    return true;
}

static bool to_span(const State *state, PyObject *tuple, Span *span) {
    UNPACK_TUPLE("the positions", tuple, "rules", "first", "count");
    size_t first;
    if (!to_numbering(state, argument[0], span)) return false;
    size_t total = position_count(&span->numbering);
    if (!to_size(state, argument[1], "first", total, &first)) return false;
    span->first = (uint32_t)first;
    return to_size(state, argument[2], "count", total - first, &span->count);
}

static void begin(Interrupt *interrupt, PyObject *poll, const size_t *progress) {
    interrupt_begin(interrupt, true);
    interrupt->poll = is_given(poll) ? poll : NULL;
    interrupt->progress = progress;
}

static PyObject *stage_starts(PyObject *module, ARGUMENTS) {
    UNPACK("stage_starts", 1, "rules");
    Span span;
    if (!to_numbering(PyModule_GetState(module), argument[0], &span)) return NULL;
    const uint32_t *starts = span.numbering.starts;
    return PyBytes_FromStringAndSize((const char *)starts, sizeof span.numbering.starts);
}

static PyObject *number_plies(PyObject *module, ARGUMENTS) {
    UNPACK("number_plies", 4, "rules", "count", "rows", "out");
    const State *state = PyModule_GetState(module);
    Span span;
    size_t count;
    if (!to_numbering(state, argument[0], &span) ||
        !to_size(state, argument[1], "count", UINT32_MAX, &count))
        return NULL;
    Buffers buffers = {0};
    const PlyRow *rows = buffer_to_read(&buffers, argument[2], count * sizeof *rows / 4, 4);
    uint32_t *out = buffer_to_write(&buffers, argument[3], 2 * count, sizeof *out);
    bool ok = rows && out;
    for (size_t i = 0; ok && i < count; i++) {
        PlyRow row = rows[i];
        Turn turn;
        ok = (turn_of_ply(&span.rules->rules, &row, &turn) && !position_is_over(turn.position)) ||
             fail(PyExc_ValueError, "a row is no position with a roll in hand");
        if (!ok) break;
        out[2 * i] = number_of(&span.numbering, turn.position);
        out[2 * i + 1] = legal_actions(turn.options);
    }
    buffers_release(&buffers);
    return none_if(ok);
}

static PyObject *real_choices(PyObject *module, ARGUMENTS) {
    UNPACK("real_choices", 2, "positions", "turn");
    const State *state = PyModule_GetState(module);
    Span span;
    Side side;
    if (!to_span(state, argument[0], &span) || !to_side(state, argument[1], "turn", &side))
        return NULL;
    const Rules *rules = &span.rules->rules;
    Position *positions = malloc((span.count + 1) * sizeof *positions);
    PlyRow *rows = malloc((span.count * ROLL_PLACES + 1) * sizeof *rows), *end = rows;
    if (positions && rows) positions_from(&span.numbering, span.first, span.count, side, positions);
    for (size_t i = 0; positions && rows && i < span.count; i++) {
        for (int place = 0; place < place_count(GENERAL, rules); place++) {
            Turn turn = turn_of(rules, positions[i], roll_at_place(GENERAL, rules, place + 1));
            if (!has_choice(turn.options)) continue;
            *end = ply_of_turn(&turn);
            end++->game = (uint32_t)(i * ROLL_PLACES + (size_t)place);
        }
    }
    PyObject *bytes = positions && rows ? PyByteArray_FromStringAndSize((const char *)rows,
                                                                        (char *)end - (char *)rows)
                                        : PyErr_NoMemory();
    free(positions);
    free(rows);
    return bytes;
}

static bool run_survey(const Span *span, const Agent *agent, PyObject *table, PyObject *out,
                       bool of_actions, PyObject *poll) {
    if (agent->time_limit || agent->evaluator->by_colour)
        return fail(PyExc_ValueError, "this agent's values cannot be tabulated");
    Buffers buffers = {0};
    Survey survey = {&span->rules->rules, &span->numbering, agent, NULL, span->first, span->count};
    if (is_given(table))
        survey.table = buffer_to_read(&buffers, table, position_count(&span->numbering), 4);
    void *memory = of_actions ? buffer_to_write(&buffers, out, span->count * ROLL_PLACES, 1)
                              : buffer_to_write(&buffers, out, span->count, sizeof(float));
    bool ok = memory != NULL;
    if (ok) {
        Interrupt interrupt;
        begin(&interrupt, poll, &(size_t){0});
        ok =
            interrupt_end(&interrupt, of_actions ? survey_actions(&survey, memory, &interrupt.stop)
                                                 : survey_values(&survey, memory, &interrupt.stop));
    }
    buffers_release(&buffers);
    return ok;
}

static PyObject *survey_agent(PyObject *module, ARGUMENTS) {
    UNPACK("survey_agent", 6, "agent", "positions", "table", "of_actions", "out", "poll");
    const State *state = PyModule_GetState(module);
    AgentObject *agent = to_instance(state->types[TYPE_AGENT], argument[0], "agent");
    Span span;
    BoundAgent bound = {0};
    bool of_actions;
    bool ok = agent && to_span(state, argument[1], &span) &&
              to_flag(state, argument[3], "of_actions", &of_actions) &&
              bound_agent_open(&bound, agent, span.rules, (Board){0}, false) &&
              run_survey(&span, &bound.agent, argument[2], argument[4], of_actions, argument[5]);
    bound_agent_close(&bound);
    return none_if(ok);
}

static PyObject *function_list_successors(PyObject *module, ARGUMENTS) {
    UNPACK("list_successors", 5, "positions", "actions", "random_halves", "out", "poll");
    const State *state = PyModule_GetState(module);
    Span span;
    int halves;
    if (!to_span(state, argument[0], &span) ||
        !to_int(state, argument[2], "random_halves", 0, 2, &halves))
        return NULL;
    Buffers buffers = {0};
    const void *actions = buffer_to_read(&buffers, argument[1], span.count * ROLL_PLACES, 1);
    Successors *out = buffer_to_write(&buffers, argument[3], span.count * sizeof *out / 4, 4);
    bool ok = actions && out;
    if (ok) {
        Interrupt interrupt;
        begin(&interrupt, argument[4], &(const size_t){0});
        ok = interrupt_end(&interrupt,
                           list_successors(&span.rules->rules, &span.numbering, span.first,
                                           span.count, actions, halves, out, &interrupt.stop));
    }
    buffers_release(&buffers);
    return none_if(ok);
}

static PyObject *function_solve_stage(PyObject *module, ARGUMENTS) {
    UNPACK("solve_stage", 6, "rules", "stage", "successors", "values", "ranks", "poll");
    const State *state = PyModule_GetState(module);
    Span span;
    int stage;
    if (!to_numbering(state, argument[0], &span) ||
        !to_int(state, argument[1], "stage", 0, LAST_STAGE, &stage))
        return NULL;
    size_t total = position_count(&span.numbering);
    size_t count = span.numbering.starts[stage + 1] - span.numbering.starts[stage];
    Buffers buffers = {0};
    StageSolve solve = {&span.rules->rules, &span.numbering, stage};
    solve.successors = buffer_to_read(&buffers, argument[2], count * sizeof(Successors) / 4, 4);
    solve.values = buffer_to_write(&buffers, argument[3], 2 * (total + RESULT_COUNT), 4);
    solve.ranks = buffer_to_write(&buffers, argument[4], total, 2);
    bool ok = !buffers.failed;
    if (ok) {
        Interrupt interrupt;
        begin(&interrupt, argument[5], &solve.sweeps);
        ok = interrupt_end(&interrupt, solve_stage(&solve, &interrupt.stop));
    }
    buffers_release(&buffers);
    return none_if(ok);
}

PyMethodDef response_functions[] = {
    {"stage_starts", WITH_ARGUMENTS(stage_starts),
     "stage_starts($module, rules, /)\n--\n\n"
     "As uint32: the first number of each stage's positions, and then the count of all."},
    {"number_plies", WITH_ARGUMENTS(number_plies),
     "number_plies($module, rules, count, rows, out, /)\n--\n\n"
     "Write for each ply its position's number, and its legal actions as bits."},
    {"real_choices", WITH_ARGUMENTS(real_choices),
     "real_choices($module, positions, turn, /)\n--\n\n"
     "The plies that leave a choice in `positions`: (rules, first, count).\n\n"
     "A row's `game` is its place in an array with five rolls for each of the positions."},
    {"survey_agent", WITH_ARGUMENTS(survey_agent),
     "survey_agent($module, agent, positions, table, of_actions, out, poll, /)\n--\n\n"
     "Write the agent's values or its actions, from a table of values or else its evaluator."},
    {"list_successors", WITH_ARGUMENTS(function_list_successors),
     "list_successors($module, positions, actions, random_halves, out, poll, /)\n--\n\n"
     "Write where the positions' moves lead, and how likely a bot is to play each."},
    {"solve_stage", WITH_ARGUMENTS(function_solve_stage),
     "solve_stage($module, rules, stage, successors, values, ranks, poll, /)\n--\n\n"
     "Fill in a stage's values and best moves. poll(sweeps done) is called now and then."},
    {NULL},
};
