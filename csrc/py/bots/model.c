#include "model.h"

#include "engine/game/encode.h"
#include "engine/game/notation.h"
#include "py/support/buffers.h"
#include "py/support/delegate.h"

enum { MODEL_BATCH_SIZE = 1 << 14 };

static bool check_values(Model *model, const Board *boards, size_t count, const float *values) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] >= 0 && values[i] <= 1) continue;
        char board[POSITION_TEXT_SIZE], value[32];
        write_position((Position){boards[i], LIGHT}, model->rules->rules.pieces, board);
        snprintf(value, sizeof value, "%g", values[i]);
        PyErr_Format(PyExc_ValueError,
                     "the evaluator must give values from 0 to 1, never NaN, but gave %s for '%s'",
                     value, board);
        model->gave_bad_value = true;
        return false;
    }
    return true;
}

static bool call_model(Model *model, const Board *boards, size_t count, float *values) {
    float *rows;
    PyObject *features = bytearray_new(count * FEATURE_SIZE * sizeof *rows, (void **)&rows);
    if (!features) return false;
    for (size_t i = 0; i < count; i++)
        encode_features(&model->rules->rules, boards[i], rows + i * FEATURE_SIZE);
    PyObject *array = delegate("call_evaluator", "ON", model->callable, features);
    if (!array) return false;

    Buffers buffers = {0};
    const float *given = buffer_to_read(&buffers, array, count, sizeof *given);
    if (given) memcpy(values, given, count * sizeof *values);
    buffers_release(&buffers);
    Py_DECREF(array);
    return given && check_values(model, boards, count, values);
}

static bool evaluate(const Evaluator *self, const Rules *rules, const Board *boards, size_t count,
                     float *values) {
    PyGILState_STATE gil = PyGILState_Ensure();
    bool ok = call_model((Model *)self, boards, count, values);
    PyGILState_Release(gil);
    return ok;
}

Model model_of(PyObject *callable, RulesObject *rules) {
    return (Model){{evaluate, MODEL_BATCH_SIZE, .costly = true}, callable, rules, false};
}
