/* A review's sums and grades. senet/_judging/review.py is the Python half. */
#include "game_lifecycle.h"

#include "engine/game/review.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"

static bool to_double(PyObject *object, double *out) {
    *out = PyFloat_AsDouble(object);
    return !PyErr_Occurred();
}

/* Takes a Verdict for each ply, and fills `out` with a ReviewedPly for each. Gives the start's
 * value, the end's, and each side's totals. */
static PyObject *review_of(const Game *game, double start_value, PyObject *given, PyObject *out) {
    Buffers buffers = {0};
    size_t count = game_ply_count(game), size = sizeof(double);
    const Verdict *verdicts =
        buffer_to_read(&buffers, given, count * sizeof *verdicts / size, size);
    ReviewedPly *plies = buffer_to_write(&buffers, out, count * sizeof *plies / size, size);
    Review review = buffers.failed ? (Review){0} : review_game(game, start_value, verdicts, plies);
    bool failed = buffers.failed;
    buffers_release(&buffers);
    if (failed) return NULL;
    ReviewTotals light = review.totals[LIGHT], dark = review.totals[DARK];
    return Py_BuildValue("dd((ddi)(ddi))", review.start_value, review.end_value, light.luck,
                         light.error, light.choices, dark.luck, dark.error, dark.choices);
}

static PyObject *module_review(PyObject *module, ARGUMENTS) {
    UNPACK("review", 4, "game", "start_value", "verdicts", "out");
    GameObject *given = to_game(PyModule_GetState(module), argument[0]);
    double start_value;
    if (!given || !to_double(argument[1], &start_value)) return NULL;
    /* Asking for a buffer can run Python code, which must not reach the game. */
    GameObject *copy;
    LOCK(given);
    copy = (GameObject *)game_duplicate(given, NULL);
    UNLOCK();
    PyObject *result = copy ? review_of(&copy->game, start_value, argument[2], argument[3]) : NULL;
    Py_XDECREF((PyObject *)copy);
    return result;
}

static PyObject *module_grade_of(PyObject *module, PyObject *object) {
    double error;
    return to_double(object, &error) ? Py_BuildValue("z", grade_of(error)) : NULL;
}

static PyObject *module_rating_of(PyObject *module, ARGUMENTS) {
    UNPACK("rating_of", 2, "error", "choices");
    double error;
    int choices;
    if (!to_double(argument[0], &error) ||
        !to_int(PyModule_GetState(module), argument[1], "choices", 0, INT_MAX, &choices))
        return NULL;
    return Py_BuildValue("z", rating_of(error, choices));
}

PyMethodDef review_functions[] = {
    {"review", WITH_ARGUMENTS(module_review), NULL},
    {"grade_of", module_grade_of, METH_O, NULL},
    {"rating_of", WITH_ARGUMENTS(module_rating_of), NULL},
    {NULL},
};
