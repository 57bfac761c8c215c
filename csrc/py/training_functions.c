/* What senet.training asks of C. Boards are uint32 arrays of shape (count, 2). */
#include "objects.h"

#include "buffers.h"
#include "engine/index.h"
#include "engine/learning.h"
#include "engine/selfplay.h"
#include "errors.h"
#include "interrupt.h"

enum { MAX_PASS = 1 << 16, MAX_KEYED = 1 << 27 };

static bool check_count(Py_ssize_t count, Py_ssize_t most) {
    return (count >= 0 && count <= most) ||
           fail(PyExc_ValueError, "expected 0 to %zd boards", most);
}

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

static PyObject *function_self_play(PyObject *module, PyObject *args) {
    const State *state = PyModule_GetState(module);
    EvaluatorObject *net;
    RulesObject *rules;
    int deepen;
    unsigned long long luck;
    Py_ssize_t size;
    PyObject *boards, *values, *marks;
    if (!PyArg_ParseTuple(args, "O!O!pKnOOO", state->types[TYPE_NET], &net,
                          state->types[TYPE_RULES], &rules, &deepen, &luck, &size, &boards, &values,
                          &marks) ||
        !check_count(size, MAX_KEYED))
        return NULL;
    Buffers buffers = {0};
    Examples examples = {.count = (size_t)size};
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
    return ok ? new_ref(Py_None) : NULL;
}

static PyObject *table_keys(PyObject *module, PyObject *args) {
    Py_ssize_t count;
    PyObject *board_array, *key_array;
    if (!PyArg_ParseTuple(args, "nOO", &count, &board_array, &key_array) ||
        !check_count(count, MAX_KEYED))
        return NULL;
    Buffers buffers = {0};
    const Board *boards = boards_to_read(&buffers, board_array, (size_t)count);
    uint16_t *keys = buffer_to_write(&buffers, key_array, (size_t)count, sizeof *keys);
    bool ok = !buffers.failed;
    for (Py_ssize_t i = 0; ok && i < count; i++) {
        Board board = boards[i];
        if (!(ok = check_board(board, MAX_SOLVED_PIECES))) break;
        int layer = (house_count(board.mine) - 1) * MAX_SOLVED_PIECES + house_count(board.theirs);
        keys[i] = (uint16_t)((unsigned)layer << 11 | board_index(board) >> 23);
    }
    buffers_release(&buffers);
    return ok ? new_ref(Py_None) : NULL;
}

/* Reads (rules, count, boards, rows, sums). */
static bool to_pass(const State *state, PyObject *tuple, Buffers *buffers, Pass *pass) {
    RulesObject *rules;
    Py_ssize_t count;
    PyObject *boards, *rows, *sums;
    if (!PyArg_ParseTuple(tuple, "O!nOOO", state->types[TYPE_RULES], &rules, &count, &boards, &rows,
                          &sums) ||
        !check_count(count, MAX_PASS))
        return false;
    *pass = (Pass){.rules = &rules->rules, .count = (size_t)count};
    pass->boards = boards_to_read(buffers, boards, pass->count);
    pass->rows = buffer_to_write(buffers, rows, NETWORK_ROWS * NETWORK_WIDTH, sizeof(int16_t));
    pass->sums = buffer_to_write(buffers, sums, pass->count * NETWORK_WIDTH, sizeof(int16_t));
    bool ok = !buffers->failed;
    for (size_t i = 0; ok && i < pass->count; i++) ok = check_board(pass->boards[i], MAX_PIECES);
    return ok;
}

static PyObject *first_layer_forward(PyObject *module, PyObject *args) {
    PyObject *tuple, *array;
    if (!PyArg_ParseTuple(args, "O!O", &PyTuple_Type, &tuple, &array)) return NULL;
    Buffers buffers = {0};
    Pass pass;
    float *outputs = to_pass(PyModule_GetState(module), tuple, &buffers, &pass)
                         ? floats(&buffers, array, pass.count * HALF_WIDTH)
                         : NULL;
    if (outputs)
        network_first_layer(pass.rows, pass.rules, pass.boards, pass.count, pass.sums, outputs);
    buffers_release(&buffers);
    return PyErr_Occurred() ? NULL : new_ref(Py_None);
}

static PyObject *first_layer_learn(PyObject *module, PyObject *args) {
    PyObject *tuple, *gradient_array, *exact_array, *moment_array;
    float rate;
    if (!PyArg_ParseTuple(args, "O!OOOf", &PyTuple_Type, &tuple, &gradient_array, &exact_array,
                          &moment_array, &rate))
        return NULL;
    Buffers buffers = {0};
    Pass pass;
    if (to_pass(PyModule_GetState(module), tuple, &buffers, &pass)) {
        const float *gradient = floats(&buffers, gradient_array, pass.count * HALF_WIDTH);
        float *exact = floats(&buffers, exact_array, NETWORK_ROWS * NETWORK_WIDTH);
        Moment *moments = (Moment *)floats(&buffers, moment_array, 2 * NETWORK_ROWS);
        if (!buffers.failed && !pass_learn(&pass, gradient, exact, moments, rate)) PyErr_NoMemory();
    }
    buffers_release(&buffers);
    return PyErr_Occurred() ? NULL : new_ref(Py_None);
}

PyMethodDef training_functions[] = {
    {"self_play", function_self_play, METH_VARARGS,
     "self_play($module, net, rules, search, luck, count, boards, values, marks, /)\n--\n\n"
     "Fill the arrays from the net's games against itself, at depth 1 with `search`, else 0."},
    {"table_keys", table_keys, METH_VARARGS,
     "table_keys($module, count, boards, keys, /)\n--\n\n"
     "Fill a uint16 array with the stretch of a table, of 16 MiB, in which each board stands."},
    {"first_layer_forward", first_layer_forward, METH_VARARGS,
     "first_layer_forward($module, batch, outputs, /)\n--\n\n"
     "Fill in the outputs and the sums of a batch: (rules, count, boards, rows, sums)."},
    {"first_layer_learn", first_layer_learn, METH_VARARGS,
     "first_layer_learn($module, batch, gradient, exact, moments, rate, /)\n--\n\n"
     "Move the exact rows against the outputs' gradient, and round them into the batch's."},
    {NULL},
};
