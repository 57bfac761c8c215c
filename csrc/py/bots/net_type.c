/* The C half of senet.Network: weights that are ready to value boards. */
#include "evaluator_type.h"

#include "engine/base/memory.h"
#include "engine/net/expert.h"
#include "engine/net/network.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

typedef struct {
    EvaluatorObject base;
    Network *network;
} NetObject;

/* Its inputs come from the rules in play, so it has an opinion under any that it can read. */
static bool accepts(EvaluatorObject *self, RulesObject *rules, Board start) {
    return check_network_reads(rules);
}

static PyObject *net_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Net", 1, 1, "weights");
    Buffers buffers = {0};
    const int16_t *weights =
        buffer_to_read(&buffers, argument[0], NETWORK_WEIGHTS, sizeof *weights);
    NetObject *self = weights ? object_new(type) : NULL;
    if (self && (self->network = network_new(weights))) {
        self->base.evaluator = &self->network->evaluator;
        self->base.accepts = accepts;
    } else if (self) {
        Py_CLEAR(self);
        PyErr_NoMemory();
    }
    buffers_release(&buffers);
    return (PyObject *)self;
}

static void net_dealloc(NetObject *self) {
    aligned_free(self->network);
    object_free(self);
}

static PyObject *method_evaluate(NetObject *self, ARGUMENTS) {
    UNPACK("evaluate", 1, "position");
    const PositionObject *position = to_position(state_of(Py_TYPE((PyObject *)self)), argument[0]);
    if (!position || !check_network_reads(position->rules)) return NULL;
    const Evaluator *evaluator = self->base.evaluator;
    float value = 1;
    if (!position_is_over(position->position))
        evaluator->evaluate(evaluator, &position->rules->rules, &position->position.board, NULL, 1,
                            &value);
    return PyFloat_FromDouble(value);
}

static PyMethodDef methods[] = {
    {"evaluate", WITH_ARGUMENTS(method_evaluate),
     "evaluate($self, position)\n--\n\n"
     "The position's value, 0 to 1, for the side about to throw, with no search."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Net(weights, /)\n--\n\nThe base of Network, from an int16 array."},
    {Py_tp_new, net_new},
    {Py_tp_dealloc, net_dealloc},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec net_spec = {"senet._core.Net", sizeof(NetObject), 0, BASE_TYPE, slots};

static PyObject *function_expert_set(PyObject *module, PyObject *object) {
    RulesObject *rules = to_rules(PyModule_GetState(module), object);
    if (!rules) return NULL;
    int set = expert_set(&rules->rules);
    Py_DECREF(rules);
    return Py_BuildValue("z", set == NO_SET ? NULL : rule_set_name(set));
}

static PyObject *function_check_network_reads(PyObject *module, PyObject *object) {
    RulesObject *rules = to_rules(PyModule_GetState(module), object);
    bool ok = rules && check_network_reads(rules);
    Py_XDECREF((PyObject *)rules);
    return none_if(ok);
}

PyMethodDef net_functions[] = {
    {"expert_set", function_expert_set, METH_O,
     "expert_set($module, rules, /)\n--\n\nThe set whose network `expert` uses for these rules; "
     "None if none can read them."},
    {"check_network_reads", function_check_network_reads, METH_O,
     "check_network_reads($module, rules, /)\n--\n\nRefuse rules that no network can read."},
    {NULL},
};
