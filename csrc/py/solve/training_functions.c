/* What senet.training asks of C. Boards are uint32 arrays of shape (count, 2). */
#include "py/bots/evaluator_type.h"

#include "engine/net/learning.h"
#include "engine/net/selfplay.h"
#include "engine/solve/index.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

enum { MAX_PASS = 1 << 16, MAX_KEYED = 1 << 27 };

static bool is_side(Houses side, int most) {
    return side && !(side & ~ALL_HOUSES) && house_count(side) <= most;
}

static bool check_board(Board board, int most) {
    return (is_side(board.mine, most) && is_side(board.theirs, most) &&
            !(board.mine & board.theirs)) ||
           fail(PyExc_ValueError, "expected boards of unfinished games");
}

static const Board *boards_to_read(Buffers *buffers, PyObject *array, size_t count) {
    return buffer_to_read(buffers, array, 2 * count, sizeof(Houses));
}

static float *floats(Buffers *buffers, PyObject *array, size_t count) {
    return buffer_to_write(buffers, array, count, sizeof(float));
}

static PyObject *function_self_play(PyObject *module, ARGUMENTS) {
    UNPACK("self_play", 11, "net", "rules", "search", "fade", "luck", "count", "room", "boards",
           "turn_states", "values", "marks");
    const State *state = PyModule_GetState(module);
    PyObject *boards = argument[7], *turn_states = argument[8], *values = argument[9],
             *marks = argument[10];
    float fade = (float)PyFloat_AsDouble(argument[3]);
    if (PyErr_Occurred()) return NULL;
    EvaluatorObject *net = to_instance(state->types[TYPE_NET], argument[0], "net");
    RulesObject *rules = net ? to_instance(state->types[TYPE_RULES], argument[1], "rules") : NULL;
    bool deepen;
    uint64_t luck;
    Examples examples = {0};
    if (!rules || !net->accepts(net, rules, (Board){0}) ||
        !to_flag(state, argument[2], "search", &deepen) ||
        !to_whole(state, argument[4], "luck", 0, UINT64_MAX, &luck) ||
        !to_size(state, argument[6], "room", MAX_KEYED, &examples.room) ||
        !to_size(state, argument[5], "count", examples.room, &examples.count))
        return NULL;
    Buffers buffers = {0};
    examples.boards = buffer_to_write(&buffers, boards, 2 * examples.room, sizeof(Houses));
    examples.turn_states = buffer_to_write(&buffers, turn_states, examples.room, sizeof(TurnState));
    examples.values = floats(&buffers, values, examples.room);
    examples.marks = buffer_to_write(&buffers, marks, examples.room, 1);
    size_t filled = 0;
    bool ok = !buffers.failed;
    if (ok) {
        Interrupt interrupt;
        interrupt_begin(&interrupt, true);
        Search search = {&rules->rules, net->evaluator, &interrupt.stop};
        ok = interrupt_end(&interrupt, self_play(&search, deepen, fade, luck, &examples, &filled));
    }
    buffers_release(&buffers);
    return ok ? PyLong_FromSize_t(filled) : NULL;
}

static PyObject *table_keys(PyObject *module, ARGUMENTS) {
    UNPACK("table_keys", 3, "count", "boards", "keys");
    size_t count;
    if (!to_size(PyModule_GetState(module), argument[0], "count", MAX_KEYED, &count)) return NULL;
    Buffers buffers = {0};
    const Board *boards = boards_to_read(&buffers, argument[1], count);
    uint16_t *keys = buffer_to_write(&buffers, argument[2], count, sizeof *keys);
    bool ok = !buffers.failed;
    for (size_t i = 0; ok && i < count; i++) {
        Board board = boards[i];
        if (!(ok = check_board(board, MAX_SOLVED_PIECES))) break;
        int layer = (house_count(board.mine) - 1) * MAX_SOLVED_PIECES + house_count(board.theirs);
        keys[i] = (uint16_t)((unsigned)layer << 11 | board_index(board) >> 23);
    }
    buffers_release(&buffers);
    return none_if(ok);
}

static bool read_parts(const State *state, PyObject *tuple, Pass *pass) {
    if (!to_instance(&PyTuple_Type, tuple, "rules")) return false;
    pass->parts = (size_t)PyTuple_Size(tuple);
    if (!pass->count || !pass->parts || pass->parts > MAX_PARTS || pass->count % pass->parts)
        return fail(PyExc_ValueError, "expected 1 to %d equal parts", MAX_PARTS);
    for (size_t i = 0; i < pass->parts; i++) {
        RulesObject *rules =
            to_instance(state->types[TYPE_RULES], PyTuple_GetItem(tuple, (Py_ssize_t)i), "rules");
        if (!rules || !check_network_reads(pass->family, rules)) return false;
        pass->rules[i] = &rules->rules;
    }
    return true;
}

static bool to_pass(const State *state, PyObject *tuple, Buffers *buffers, Pass *pass) {
    UNPACK_TUPLE("a pass", tuple, "general", "rules", "count", "boards", "turn_states", "rows",
                 "sums");
    PyObject *boards = argument[3], *turn_states = argument[4], *rows = argument[5],
             *sums = argument[6];
    bool general;
    if (!to_flag(state, argument[0], "general", &general) ||
        !to_size(state, argument[2], "count", MAX_PASS, &pass->count))
        return false;
    pass->family = general ? GENERAL : CLASSIC;
    if (!read_parts(state, argument[1], pass)) return false;
    pass->boards = boards_to_read(buffers, boards, pass->count);
    pass->turn_states = buffer_to_read(buffers, turn_states, pass->count, sizeof(TurnState));
    pass->rows = buffer_to_write(buffers, rows, pass_rows(pass) * NETWORK_WIDTH, sizeof(int16_t));
    pass->sums = buffer_to_write(buffers, sums, pass->count * NETWORK_WIDTH, sizeof(int16_t));
    bool ok = !buffers->failed;
    for (size_t i = 0; ok && i < pass->count; i++) ok = check_board(pass->boards[i], MAX_PIECES);
    return ok;
}

static PyObject *first_layer_forward(PyObject *module, ARGUMENTS) {
    UNPACK("first_layer_forward", 2, "batch", "outputs");
    PyObject *tuple = argument[0], *array = argument[1];
    Buffers buffers = {0};
    Pass pass;
    float *outputs = to_pass(PyModule_GetState(module), tuple, &buffers, &pass)
                         ? floats(&buffers, array, pass.count * HALF_WIDTH)
                         : NULL;
    if (outputs) pass_forward(&pass, outputs);
    buffers_release(&buffers);
    return none_if(!PyErr_Occurred());
}

static PyObject *first_layer_learn(PyObject *module, ARGUMENTS) {
    UNPACK("first_layer_learn", 7, "batch", "gradient", "count", "exact", "moments", "rate",
           "slopes");
    const State *state = PyModule_GetState(module);
    PyObject *tuple = argument[0], *gradient_array = argument[1], *exact = argument[3],
             *moments = argument[4], *slope_array = argument[6];
    Lesson lesson = {.rate = (float)PyFloat_AsDouble(argument[5])};
    if (PyErr_Occurred()) return NULL;
    Buffers buffers = {0};
    Pass pass;
    if (to_pass(state, tuple, &buffers, &pass) &&
        to_size(state, argument[2], "count", pass_rows(&pass), &lesson.count)) {
        const float *gradient = floats(&buffers, gradient_array, pass.count * HALF_WIDTH);
        lesson.exact = floats(&buffers, exact, lesson.count * NETWORK_WIDTH);
        lesson.moments = (Moment *)floats(&buffers, moments, 2 * lesson.count);
        float *slopes =
            floats(&buffers, slope_array, (pass_rows(&pass) - lesson.count) * NETWORK_WIDTH);
        if (!buffers.failed && !pass_learn(&pass, gradient, &lesson, slopes)) PyErr_NoMemory();
    }
    buffers_release(&buffers);
    return none_if(!PyErr_Occurred());
}

PyMethodDef training_functions[] = {
    {"self_play", WITH_ARGUMENTS(function_self_play),
     "self_play($module, net, rules, search, fade, luck, count, room, boards, turn_states, values, "
     "marks, /)\n--\n\n"
     "Fill the arrays from the net's games against itself, at depth 1 with `search`, else 0.\n"
     "No game begins after `count` examples, and none goes on after `room`. Tells how many."},
    {"table_keys", WITH_ARGUMENTS(table_keys),
     "table_keys($module, count, boards, keys, /)\n--\n\n"
     "Fill a uint16 array with the stretch of a table, of 16 MiB, in which each board stands.\n"
     "Beyond the classic rules that is only roughly so."},
    {"first_layer_forward", WITH_ARGUMENTS(first_layer_forward),
     "first_layer_forward($module, batch, outputs, /)\n--\n\n"
     "Fill in the outputs and the sums of a batch: (general, the rules of each part, count, "
     "boards, turn_states, rows, sums)."},
    {"first_layer_learn", WITH_ARGUMENTS(first_layer_learn),
     "first_layer_learn($module, batch, gradient, count, exact, moments, rate, slopes, /)\n--\n\n"
     "Move `count` exact rows against the outputs' gradient, and round them into the batch's.\n"
     "The gradients of its later rows go to `slopes`."},
    {NULL},
};
