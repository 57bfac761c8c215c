/* The games of a rollout, and what they come to. */
#include "py/bots/bots.h"

#include "engine/analysis/rollout.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

static PyObject *run(Rollout *rollout, Bot *bot, PyObject *poll, PyObject *blame) {
    PyObject *scores = bytearray_new(rollout->count * sizeof(double), (void **)&rollout->scores);
    if (!scores) return NULL;
    Interrupt interrupt;
    interrupt_begin(&interrupt, true);
    interrupt.poll = is_given(poll) ? poll : NULL;
    interrupt.progress = &rollout->finished;
    if (interrupt_end(&interrupt, rollout_play(rollout, &interrupt.stop)))
        return Py_BuildValue("Nn", scores, (Py_ssize_t)rollout->capped);
    if (bot_is_to_blame(bot, &interrupt)) {
        PyObject *error = take_error();
        raise_instance(PyObject_CallFunction(blame, "NNi", error,
                                             position_new(bot->rules, rollout->culprit.position),
                                             rollout->culprit.roll));
    }
    Py_DECREF(scores);
    return NULL;
}

static PyObject *roll_out(PyObject *module, ARGUMENTS) {
    UNPACK("roll_out", 10, "position", "side", "max_plies", "player", "judge", "seed", "first",
           "count", "poll", "blame");
    const State *state = PyModule_GetState(module);
    const PositionObject *start = to_position(state, argument[0]);
    Rollout rollout = {0};
    AgentObject *judge;
    const uint8_t *seed;
    size_t seed_size;
    int max_plies;
    if (!start || !to_side(state, argument[1], "side", &rollout.side) ||
        !to_int(state, argument[2], "max_plies", 1, MAX_PLIES_LIMIT, &max_plies) ||
        !(judge = to_instance(state->types[TYPE_AGENT], argument[4], "judge")) ||
        !(seed = to_bytes(argument[5], "seed", &seed_size)) ||
        !to_whole(state, argument[6], "first", 0, INT64_MAX, &rollout.first_game) ||
        !to_size(state, argument[7], "count", INT_MAX / sizeof(double), &rollout.count))
        return NULL;

    Bot bot;
    BoundAgent bound = {0};
    rollout.setup = (Setup){&start->rules->rules, start->position, false, (uint32_t)max_plies};
    rollout.player = &bot.player;
    rollout.judge = &bound.agent;
    rollout.key = rollout_key(seed, seed_size);
    bool ok = bot_open(&bot, argument[3], start->rules, start->position.board, false) &&
              bound_agent_open(&bound, judge, start->rules, start->position.board, false);
    rollout.asks_every_roll = !bot.ask && !bot.bound.agent.depth;
    PyObject *result = ok ? run(&rollout, &bot, argument[8], argument[9]) : NULL;
    bound_agent_close(&bound);
    bot_close(&bot);
    return result;
}

static PyObject *estimate(PyObject *module, ARGUMENTS) {
    UNPACK("estimate", 3, "scores", "count", "are_differences");
    const State *state = PyModule_GetState(module);
    int count;
    bool are_differences;
    if (!to_int(state, argument[1], "count", 1, INT_MAX, &count) ||
        !to_flag(state, argument[2], "are_differences", &are_differences))
        return NULL;
    Buffers buffers = {0};
    const double *scores = buffer_to_read(&buffers, argument[0], (size_t)count, sizeof *scores);
    Estimate found =
        scores ? rollout_estimate(scores, (size_t)count, -are_differences) : (Estimate){0};
    buffers_release(&buffers);
    return scores ? Py_BuildValue("d(dd)", found.mean, found.low, found.high) : NULL;
}

PyMethodDef rollout_functions[] = {
    {"roll_out", WITH_ARGUMENTS(roll_out),
     "roll_out($module, position, side, max_plies, player, judge, seed, first, count, poll, blame, "
     "/)\n--\n\n"
     "A range of a rollout's games: the side's scores as float64, and how many were capped.\n\n"
     "poll(games finished) is called now and then. The player's failure is raised as\n"
     "blame(error, position, roll)."},
    {"estimate", WITH_ARGUMENTS(estimate),
     "estimate($module, scores, count, are_differences, /)\n--\n\n"
     "The mean of a rollout's scores, and its 95% interval."},
    {NULL},
};
