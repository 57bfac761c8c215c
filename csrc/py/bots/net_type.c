/* The C half of senet.Network: weights that are ready to value boards. */
#include "evaluator_type.h"

#include "engine/base/memory.h"
#include "engine/net/expert.h"
#include "engine/net/generalist.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

typedef struct {
    EvaluatorObject base;
    Network *network;
    PyObject *lender; /* the Net whose common rows it uses, or NULL */
} NetObject;

/* Its inputs come from the rules in play, so it has an opinion under any that it can read. */
static bool accepts(EvaluatorObject *self, RulesObject *rules, Board start) {
    return check_network_reads(rows_family(((NetObject *)self)->network->rows), rules);
}

static PyObject *net_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Net", 2, 3, "weights", "general", "lender");
    const State *state = state_of(type);
    bool general, borrows = is_given(argument[2]);
    if (!to_flag(state, argument[1], "general", &general)) return NULL;
    NetObject *lender = borrows ? (NetObject *)argument[2] : NULL;
    /* Only a plain Net, which can be in no cycle. */
    if (lender && (Py_TYPE(argument[2]) != state->types[TYPE_NET] || !general ||
                   rows_family(lender->network->rows) != GENERAL))
        return none_if(fail(PyExc_ValueError, "only general Nets lend and borrow rows"));
    size_t count = lender ? RULE_WEIGHTS : general ? GENERAL_WEIGHTS : CLASSIC_WEIGHTS;
    Buffers buffers = {0};
    const int16_t *weights = buffer_to_read(&buffers, argument[0], count, sizeof *weights);
    NetObject *self = weights ? object_new(type) : NULL;
    if (self)
        self->network = lender ? network_variant(lender->network, weights)
                               : network_new(general ? GENERAL : CLASSIC, weights);
    if (self && self->network) {
        self->lender = lender ? new_ref(argument[2]) : NULL;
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
    Py_XDECREF(self->lender);
    object_free(self);
}

static PyObject *method_evaluate(NetObject *self, ARGUMENTS) {
    UNPACK("evaluate", 1, "position");
    const PositionObject *position = to_position(state_of(Py_TYPE((PyObject *)self)), argument[0]);
    if (!position || !accepts(&self->base, position->rules, position->position.board)) return NULL;
    const Evaluator *evaluator = self->base.evaluator;
    const Rules *rules = &position->rules->rules;
    TurnState turn_state = turn_state_of(position->position);
    float value = position_score(rules, position->position, position->position.turn);
    if (!position_is_over(position->position))
        evaluator->evaluate(evaluator, rules, &position->position.board, &turn_state, 1, &value);
    return PyFloat_FromDouble(value);
}

static PyMethodDef methods[] = {
    {"evaluate", WITH_ARGUMENTS(method_evaluate),
     "evaluate($self, position)\n--\n\n"
     "The position's value, 0 to 1, for the side about to throw, with no search."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Net(weights, general, lender=None)\n--\n\nThe base of Network, from an int16 "
                "array. With a lender, that lacks the common rows."},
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

static PyObject *function_generalist_blend(PyObject *module, ARGUMENTS) {
    UNPACK("generalist_blend", 2, "weights", "rules");
    const State *state = PyModule_GetState(module);
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[1], "rules");
    if (!rules) return NULL;
    Buffers buffers = {0};
    const Generalist *generalist =
        buffer_to_read(&buffers, argument[0], GENERALIST_WEIGHTS, sizeof(int16_t));
    void *memory;
    PyObject *blend = generalist ? bytearray_new(RULE_WEIGHTS * sizeof(int16_t), &memory) : NULL;
    if (blend) generalist_blend(generalist, &rules->rules, memory);
    buffers_release(&buffers);
    return blend;
}

PyMethodDef net_functions[] = {
    {"generalist_blend", WITH_ARGUMENTS(function_generalist_blend),
     "generalist_blend($module, weights, rules, /)\n--\n\nFrom the generalist's weights, those "
     "that follow the common rows under these rules: a bytearray of int16."},
    {"expert_set", function_expert_set, METH_O,
     "expert_set($module, rules, /)\n--\n\nThe set whose network `expert` uses for these rules; "
     "None for house rules."},
    {NULL},
};
