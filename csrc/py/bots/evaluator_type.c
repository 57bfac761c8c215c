#include "evaluator_type.h"

static PyType_Slot slots[] = {
    {Py_tp_doc, "The base of the evaluators that an Agent's search calls without leaving C."},
    {Py_tp_dealloc, object_free},
    {0, NULL},
};

PyType_Spec evaluator_spec = {"senet._core.Evaluator", sizeof(EvaluatorObject), 0,
                              BASE_TYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
