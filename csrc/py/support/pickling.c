#include "pickling.h"

#include "delegate.h"

bool check_saved(PyObject *saved, const char *what) {
    return succeeded(delegate("check_saved", "Osi", saved, what, PICKLE_VERSION));
}

PyObject *reduce_to_function(const State *state, const char *restore, PyObject *saved) {
    if (!saved) return NULL;
    return Py_BuildValue("NN", PyObject_GetAttrString(state->module, restore), saved);
}

PyObject *reduce_to_state(PyObject *self, PyObject *unused) {
    PyObject *saved = PyObject_CallMethod(self, "__getstate__", NULL);
    if (!saved) return NULL;
    return Py_BuildValue("N(O)N", lookup("__newobj__"), Py_TYPE(self), saved);
}

PyObject *get_attributes(PyObject *self) {
    return PyObject_CallMethod((PyObject *)&PyBaseObject_Type, "__getstate__", "(O)", self);
}

bool set_attributes(PyObject *self, PyObject *attributes) {
    return attributes == Py_None || succeeded(delegate("set_attributes", "OO", self, attributes));
}
