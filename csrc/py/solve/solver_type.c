/* The solver of one pair of layers. senet/_exact/solving.py brings the memory and the threads. */
#include "py/game/objects.h"

#include "engine/solve/solver.h"
#include "images.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

typedef struct {
    Stop stop;
    atomic_bool cancelled;
} Cancel;

typedef struct {
    PyObject_HEAD
    Solver *solver;
    Images images;
    Cancel cancel;
    atomic_int workers; /* -1 while a wave is being chosen */
} SolverObject;

static bool is_cancelled(Stop *self) { return ((Cancel *)self)->cancelled; }

static bool hold_side(Images *images, PyObject *dict, int mine, int theirs) {
    return images_hold(images, dict, mine, theirs, true) &&
           (mine == 1 || (images_hold(images, dict, mine - 1, theirs, false) &&
                          images_hold(images, dict, theirs, mine - 1, false)));
}

static PyObject *solver_type_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Solver", 3, 3, "rules", "layer", "images");
    const State *state = state_of(type);
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    PyObject *dict = argument[2];
    int mine, theirs;
    if (!rules || !to_layer(state, shape_of(&rules->rules), argument[1], &mine, &theirs))
        return NULL;
    SolverObject *self = object_new(type);
    if (!self) return NULL;
    self->images.layers.shape = shape_of(&rules->rules);
    self->cancel.stop.requested = is_cancelled;
    if (hold_side(&self->images, dict, mine, theirs) &&
        hold_side(&self->images, dict, theirs, mine)) {
        PyThreadState *released = PyEval_SaveThread();
        self->solver = solver_new(&rules->rules, mine, theirs, &self->images.layers);
        PyEval_RestoreThread(released);
        if (self->solver) return (PyObject *)self;
        PyErr_NoMemory();
    }
    Py_DECREF(self);
    return NULL;
}

static void dealloc(SolverObject *self) {
    solver_free(self->solver);
    images_release(&self->images);
    object_free(self);
}

static PyObject *in_use(void) { return PyErr_Format(PyExc_RuntimeError, "the solver is in use"); }

static PyObject *next_wave(SolverObject *self, PyObject *unused) {
    if (!atomic_compare_exchange_strong(&self->workers, &(int){0}, -1)) return in_use();
    PyThreadState *released = PyEval_SaveThread();
    uint32_t rows = solver_next_wave(self->solver);
    PyEval_RestoreThread(released);
    self->workers = 0;
    return PyLong_FromUnsignedLong(rows);
}

static PyObject *work(SolverObject *self, PyObject *unused) {
    int others = self->workers;
    do {
        if (others < 0) return in_use();
    } while (!atomic_compare_exchange_weak(&self->workers, &others, others + 1));
    PyThreadState *released = PyEval_SaveThread();
    bool starved = solver_work(self->solver, &self->cancel.stop) == STATUS_NO_MEMORY;
    if (starved) self->cancel.cancelled = true;
    PyEval_RestoreThread(released);
    self->workers--;
    if (starved) return PyErr_Format(PyExc_MemoryError, "no memory for the moves of a layer");
    return new_ref(Py_None);
}

static PyObject *cancel(SolverObject *self, PyObject *unused) {
    self->cancel.cancelled = true;
    return new_ref(Py_None);
}

static PyObject *band(SolverObject *self, PyObject *unused) {
    return PyLong_FromLong(solver_band(self->solver));
}

static PyObject *progress(SolverObject *self, PyObject *unused) {
    return PyFloat_FromDouble(solver_progress(self->solver));
}

static PyObject *residual(SolverObject *self, PyObject *unused) {
    return PyFloat_FromDouble(solver_residual(self->solver));
}

static PyMethodDef methods[] = {
    {"next_wave", NO_ARGUMENTS(next_wave),
     "next_wave($self, /)\n--\n\nThe number of rows in the next wave; 0 once all is solved."},
    {"work", NO_ARGUMENTS(work),
     "work($self, /)\n--\n\nTake part in the wave until it is done. Any threads may call at once."},
    {"cancel", NO_ARGUMENTS(cancel), "cancel($self, /)\n--\n\nStop all work, for good."},
    {"band", NO_ARGUMENTS(band),
     "band($self, /)\n--\n\nThe wave's band. Each band reads its own stretch of the smaller "
     "layers."},
    {"progress", NO_ARGUMENTS(progress),
     "progress($self, /)\n--\n\nThe work so far, in sweeps of the whole layer."},
    {"residual", NO_ARGUMENTS(residual),
     "residual($self, /)\n--\n\nOnce solved, a bound on what one more step would change."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Solver(rules, layer, images, /)\n--\n\nSolves a layer and its reverse in place."},
    {Py_tp_new, solver_type_new},
    {Py_tp_dealloc, dealloc},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec solver_spec = {"senet._core.Solver", sizeof(SolverObject), 0, FINAL_TYPE, slots};
