#include "interrupt.h"

static const double POLL_SECONDS = 0.02;

static bool poll_fails(const Interrupt *interrupt) {
    if (PyErr_CheckSignals() < 0) return true;
    if (!interrupt->poll) return false;
    PyObject *result =
        PyObject_CallFunction(interrupt->poll, "n", (Py_ssize_t)*interrupt->progress);
    Py_XDECREF(result);
    return !result;
}

static bool requested(Stop *self) {
    Interrupt *interrupt = (Interrupt *)self;
    double now = clock_seconds();
    if (!interrupt->next_poll) interrupt->next_poll = now + POLL_SECONDS;
    if (interrupt->fired || now < interrupt->next_poll) return interrupt->fired;

    PyGILState_STATE gil = PyGILState_Ensure();
    interrupt->fired = poll_fails(interrupt);
    PyGILState_Release(gil);
    interrupt->next_poll = clock_seconds() + POLL_SECONDS;
    return interrupt->fired;
}

void interrupt_begin(Interrupt *interrupt, bool release) {
    *interrupt = (Interrupt){.stop = {requested}, .released = release ? PyEval_SaveThread() : NULL};
}

bool interrupt_end(Interrupt *interrupt, Status status) {
    if (interrupt->released) PyEval_RestoreThread(interrupt->released);
    if (status == STATUS_NO_MEMORY) PyErr_NoMemory();
    return status == STATUS_OK && !interrupt->fired;
}
