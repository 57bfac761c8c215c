#include "state.h"

State *state_of(PyTypeObject *type) {
    for (;; type = PyType_GetSlot(type, Py_tp_base)) {
        /* Classes made in Python are never immutable, and have no module to ask. */
        if (!(PyType_GetFlags(type) & Py_TPFLAGS_IMMUTABLETYPE)) continue;
        PyObject *module = PyType_GetModule(type);
        const PyModuleDef *definition = module ? PyModule_GetDef(module) : NULL;
        if (definition && definition->m_free == state_free) return PyModule_GetState(module);
        PyErr_Clear();
    }
}

PyObject *kept_so_far(State *state, Kept which) {
    PyObject *object;
    LOCK(state->module);
    object = state->kept[which];
    UNLOCK();
    return object;
}

PyObject *keep(State *state, Kept which, PyObject *made) {
    if (!made) return NULL;
    LOCK(state->module);
    if (!state->kept[which]) state->kept[which] = new_ref(made);
    UNLOCK();
    Py_DECREF(made);
    return kept_so_far(state, which);
}

int state_traverse(PyObject *module, visitproc visit, void *arg) {
    State *state = PyModule_GetState(module);
    for (int i = 0; i < TYPE_COUNT; i++) Py_VISIT(state->types[i]);
    for (int i = 0; i < KEPT_COUNT; i++) Py_VISIT(state->kept[i]);
    return 0;
}

void state_free(void *module) {
    State *state = PyModule_GetState(module);
    for (int i = 0; i < KEPT_COUNT; i++) Py_CLEAR(state->kept[i]);
    for (int i = 0; i < TYPE_COUNT; i++) Py_CLEAR(state->types[i]);
}

PyObject *str_new(Text *text) {
    PyObject *str =
        text->is_out_of_memory
            ? PyErr_NoMemory()
            : PyUnicode_DecodeUTF8(text_string(text), (Py_ssize_t)text->size, "replace");
    text_free(text);
    return str;
}

PyObject *words_new(const char *const *words, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *word = PyUnicode_FromString(words[i]);
        if (!word || PyTuple_SetItem(tuple, i, word) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}
