#include "model.h"

#include <math.h>

#include "engine/game/encode.h"
#include "engine/game/notation.h"
#include "py/support/buffers.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"

enum { MODEL_BATCH_SIZE = 1 << 14, HEURISTIC_BATCH_SIZE = 256 };

/* Puts what the callable gave on the search's scale, 0 to 1. */
static bool take_value(Model *model, Position position, double given, float *value) {
    Bounds bounds = model->bounds;
    if (given >= bounds.lost && given <= bounds.won) {
        *value = (float)((given - bounds.lost) / (bounds.won - bounds.lost));
        return true;
    }
    char text[POSITION_TEXT_SIZE], numbers[128];
    write_position(&model->rules->rules, position, text);
    snprintf(numbers, sizeof numbers, "%.15g to %.15g, never NaN, but gave %.*g", bounds.lost,
             bounds.won, model->is_heuristic ? 16 : 8, given);
    model->gave_bad_value = true;
    model->bad_position = position;
    return fail(PyExc_ValueError, "the %s must give values from %s for '%s'%s",
                model->is_heuristic ? "heuristic" : "evaluator", numbers, text,
                isfinite(given) ? ". For another scale, give the Agent bounds=(lost, won)" : "");
}

static bool call_heuristic(Model *model, const Board *boards, const TurnState *turn_states,
                           size_t count, float *values) {
    for (size_t i = 0; i < count; i++) {
        PyObject *answer = PyObject_CallFunction(
            model->callable, "N", position_new(model->rules, position_at(boards, turn_states, i)));
        bool ok = answer && (PyNumber_Check(answer) ||
                             wrong_type("the heuristic's value",
                                        "a number from 0 to 1, or within bounds=", answer));
        double value = ok ? PyFloat_AsDouble(answer) : 0;
        Py_XDECREF(answer);
        if (PyErr_Occurred() ||
            !take_value(model, position_at(boards, turn_states, i), value, &values[i]))
            return false;
    }
    return true;
}

static bool call_model(Model *model, const Board *boards, const TurnState *turn_states,
                       size_t count, float *values) {
    float *rows;
    PyObject *features = bytearray_new(count * FEATURE_SIZE * sizeof *rows, (void **)&rows);
    if (!features) return false;
    for (size_t i = 0; i < count; i++)
        encode_features(GENERAL, &model->rules->rules, position_at(boards, turn_states, i),
                        rows + i * FEATURE_SIZE);
    PyObject *array = delegate("call_evaluator", "ONi", model->callable, features, model->pad);
    if (!array) return false;

    Buffers buffers = {0};
    const float *given = buffer_to_read(&buffers, array, count, sizeof *given);
    if (given) memcpy(values, given, count * sizeof *values);
    buffers_release(&buffers);
    Py_DECREF(array);
    for (size_t i = 0; given && i < count; i++)
        if (!take_value(model, position_at(boards, turn_states, i), values[i], &values[i]))
            return false;
    return given != NULL;
}

static bool evaluate(const Evaluator *self, const Rules *rules, const Board *boards,
                     const TurnState *turn_states, size_t count, float *values) {
    PyGILState_STATE gil = PyGILState_Ensure();
    Model *model = (Model *)self;
    model->gave_bad_value = false;
    bool ok = (model->is_heuristic ? call_heuristic : call_model)(model, boards, turn_states, count,
                                                                  values);
    PyGILState_Release(gil);
    return ok;
}

Model model_of(PyObject *callable, RulesObject *rules, bool is_heuristic) {
    size_t batch_size = is_heuristic ? HEURISTIC_BATCH_SIZE : MODEL_BATCH_SIZE;
    return (Model){{evaluate, batch_size, .costly = true, .by_colour = is_heuristic},
                   callable,
                   rules,
                   is_heuristic};
}

/* Stands in for the model, and fails where that did. */
static bool avoid_bad_position(const Evaluator *self, const Rules *rules, const Board *boards,
                               const TurnState *turn_states, size_t count, float *values) {
    for (size_t i = 0; i < count; i++) {
        if (position_equal(position_at(boards, turn_states, i),
                           ((const Model *)self)->bad_position))
            return false;
        values[i] = 0.5F;
    }
    return true;
}

const Turn *model_culprit(const Model *model, Agent agent, Turn *const *turns, size_t count) {
    Model stand_in = *model;
    stand_in.evaluator.evaluate = avoid_bad_position;
    agent.evaluator = &stand_in.evaluator;
    uint8_t action;
    for (size_t i = 0; model->gave_bad_value && !agent.time_limit && i < count; i++)
        if (agent_choose(&agent, &model->rules->rules, turns + i, 1, &action, &NEVER_STOP) ==
            STATUS_STOPPED)
            return turns[i];
    return NULL;
}
