#include "evaluator_type.h"

#include "py/support/errors.h"

bool check_network_reads(Family family, RulesObject *rules) {
    return family == GENERAL || rules->rules.family == CLASSIC ||
           fail(PyExc_ValueError,
                "this network cannot read %R: it knows only the classic family of rules, with up "
                "to %d pieces. Network.shipped(rules) gives one that can",
                rules, CLASSIC_PIECES);
}

static PyType_Slot slots[] = {
    {Py_tp_doc, "The base of the evaluators that an Agent's search calls without leaving C."},
    {Py_tp_dealloc, object_free},
    {0, NULL},
};

PyType_Spec evaluator_spec = {"senet._core.Evaluator", sizeof(EvaluatorObject), 0,
                              BASE_TYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
