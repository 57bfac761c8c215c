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
    return side && !(side & ~DRY_HOUSES) && house_count(side) <= most;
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
    UNPACK("self_play", 8, "net", "rules", "search", "luck", "count", "boards", "values", "marks");
    const State *state = PyModule_GetState(module);
    PyObject *boards = argument[5], *values = argument[6], *marks = argument[7];
    EvaluatorObject *net = to_instance(state->types[TYPE_NET], argument[0], "net");
    RulesObject *rules = net ? to_instance(state->types[TYPE_RULES], argument[1], "rules") : NULL;
    bool deepen;
    uint64_t luck;
    Examples examples = {0};
    if (!rules || !check_network_reads(rules) || !to_flag(state, argument[2], "search", &deepen) ||
        !to_whole(state, argument[3], "luck", 0, UINT64_MAX, &luck) ||
        !to_size(state, argument[4], "count", MAX_KEYED, &examples.count))
        return NULL;
    Buffers buffers = {0};
    examples.boards = buffer_to_write(&buffers, boards, 2 * examples.count, sizeof(Houses));
    examples.values = floats(&buffers, values, examples.count);
    examples.marks = buffer_to_write(&buffers, marks, examples.count, 1);
    bool ok = !buffers.failed;
    if (ok) {
        Interrupt interrupt;
        interrupt_begin(&interrupt, true);
        Search search = {&rules->rules, net->evaluator, &interrupt.stop};
        ok = interrupt_end(&interrupt, self_play(&search, deepen, luck, &examples));
    }
    buffers_release(&buffers);
    return none_if(ok);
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

/* Reads (rules, count, boards, rows, sums). */
static bool to_pass(const State *state, PyObject *tuple, Buffers *buffers, Pass *pass) {
    UNPACK_TUPLE("a pass", tuple, "rules", "count", "boards", "rows", "sums");
    PyObject *boards = argument[2], *rows = argument[3], *sums = argument[4];
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    if (!rules || !check_network_reads(rules) ||
        !to_size(state, argument[1], "count", MAX_PASS, &pass->count))
        return false;
    pass->rules = &rules->rules;
    pass->boards = boards_to_read(buffers, boards, pass->count);
    pass->rows = buffer_to_write(buffers, rows, NETWORK_ROWS * NETWORK_WIDTH, sizeof(int16_t));
    pass->sums = buffer_to_write(buffers, sums, pass->count * NETWORK_WIDTH, sizeof(int16_t));
    bool ok = !buffers->failed;
    for (size_t i = 0; ok && i < pass->count; i++)
        ok = check_board(pass->boards[i], CLASSIC_PIECES);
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
    if (outputs)
        network_first_layer(pass.rows, pass.rules, pass.boards, pass.count, pass.sums, outputs);
    buffers_release(&buffers);
    return none_if(!PyErr_Occurred());
}

static PyObject *first_layer_learn(PyObject *module, ARGUMENTS) {
    UNPACK("first_layer_learn", 5, "batch", "gradient", "exact", "moments", "rate");
    PyObject *tuple = argument[0], *gradient_array = argument[1], *exact_array = argument[2],
             *moment_array = argument[3];
    float rate = (float)PyFloat_AsDouble(argument[4]);
    if (PyErr_Occurred()) return NULL;
    Buffers buffers = {0};
    Pass pass;
    if (to_pass(PyModule_GetState(module), tuple, &buffers, &pass)) {
        const float *gradient = floats(&buffers, gradient_array, pass.count * HALF_WIDTH);
        float *exact = floats(&buffers, exact_array, NETWORK_ROWS * NETWORK_WIDTH);
        Moment *moments = (Moment *)floats(&buffers, moment_array, 2 * NETWORK_ROWS);
        if (!buffers.failed && !pass_learn(&pass, gradient, exact, moments, rate)) PyErr_NoMemory();
    }
    buffers_release(&buffers);
    return none_if(!PyErr_Occurred());
}

PyMethodDef training_functions[] = {
    {"self_play", WITH_ARGUMENTS(function_self_play),
     "self_play($module, net, rules, search, luck, count, boards, values, marks, /)\n--\n\n"
     "Fill the arrays from the net's games against itself, at depth 1 with `search`, else 0."},
    {"table_keys", WITH_ARGUMENTS(table_keys),
     "table_keys($module, count, boards, keys, /)\n--\n\n"
     "Fill a uint16 array with the stretch of a table, of 16 MiB, in which each board stands."},
    {"first_layer_forward", WITH_ARGUMENTS(first_layer_forward),
     "first_layer_forward($module, batch, outputs, /)\n--\n\n"
     "Fill in the outputs and the sums of a batch: (rules, count, boards, rows, sums)."},
    {"first_layer_learn", WITH_ARGUMENTS(first_layer_learn),
     "first_layer_learn($module, batch, gradient, exact, moments, rate, /)\n--\n\n"
     "Move the exact rows against the outputs' gradient, and round them into the batch's."},
    {NULL},
};
