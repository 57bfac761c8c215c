#include "objects.h"

#include "convert.h"
#include "errors.h"
#include "pickling.h"

static const char *const FIELD_NAMES[FIELD_COUNT] = {
    "pieces",   "protection",       "blockade",     "safe",
    "backward", "backward_from_26", "overshoot",    "end_houses",
    "exit_30",  "clear_first_row",  "end_blockade", "throw_after_pass",
};

/* The fields whose values are words. The others, but for pieces, blockade and safe, are flags. */
static const char *const FIELD_WORDS[FIELD_COUNT][2] = {
    [FIELD_OVERSHOOT] = {"forbidden", "water"},
    [FIELD_END_HOUSES] = {"wait", "advance"},
    [FIELD_EXIT_30] = {"exact", "any"},
};

static bool to_field(const State *state, Field field, PyObject *object, uint32_t *out) {
    const char *name = FIELD_NAMES[field];
    if (field == FIELD_SAFE) return to_houses(state, object, name, out);
    int number = -1;
    bool flag;
    if (field == FIELD_PIECES) {
        to_int(state, object, name, 1, MAX_PIECES, &number);
    } else if (field == FIELD_BLOCKADE) {
        if (!is_whole(state, object)) return wrong_type(name, "0 (off), 2 or 3", object);
        Py_ssize_t length = PyNumber_AsSsize_t(object, NULL);
        if (length == 0 || length == 2 || length == 3) number = (int)length;
        else if (!PyErr_Occurred())
            return fail(PyExc_ValueError, "blockade must be 0 (off), 2 or 3");
    } else if (FIELD_WORDS[field][0]) {
        number = to_choice(object, name, FIELD_WORDS[field], 2);
    } else if (to_flag(state, object, name, &flag)) {
        number = flag;
    }
    *out = (uint32_t)number;
    return number >= 0;
}

static PyObject *get_field(RulesObject *self, void *closure) {
    Field field = (Field)(intptr_t)closure;
    uint32_t value = self->rules.fields.of[field];
    if (field == FIELD_SAFE) return houses_new(value);
    if (field == FIELD_PIECES || field == FIELD_BLOCKADE) return PyLong_FromLong(value);
    return FIELD_WORDS[field][0] ? PyUnicode_FromString(FIELD_WORDS[field][value])
                                 : PyBool_FromLong(value);
}

RulesObject *rules_new(State *state, RuleFields fields) {
    RulesObject *self = object_new(state->types[TYPE_RULES]);
    if (!self) return NULL;
    self->state = state;
    self->rules = rules_compile(fields);
    return self;
}

RulesObject *to_rules(State *state, PyObject *object) {
    int set = 0;
    if (is_given(object)) {
        if (is_a(state, object, TYPE_RULES)) return new_ref(object);
        if (!PyUnicode_Check(object)) {
            raise_wrong_type("rules", "a senet.Rules or a rule set's name", object);
            return NULL;
        }
        const char *names[RULE_SET_COUNT];
        for (int i = 0; i < RULE_SET_COUNT; i++) names[i] = RULE_SETS[i].name;
        set = to_choice(object, "rule set", names, RULE_SET_COUNT);
    }
    return set < 0 ? NULL : new_ref(PyTuple_GetItem(state->kept[KEPT_RULE_SETS], set));
}

/* `base` with the fields of a dict changed. The key "base" is passed over. */
static PyObject *with_changes(State *state, PyObject *base, PyObject *changes) {
    RulesObject *rules = to_rules(state, base);
    if (!rules || !changes) return (PyObject *)rules;
    RuleFields fields = rules->rules.fields;
    Py_DECREF(rules);

    PyObject *items = PyDict_Items(changes);
    for (Py_ssize_t i = 0; items && i < PyList_Size(items); i++) {
        PyObject *name, *value;
        bool ok = PyArg_ParseTuple(PyList_GetItem(items, i), "UO", &name, &value);
        if (ok && PyUnicode_CompareWithASCIIString(name, "base") == 0) continue;
        int field = 0;
        while (ok && field < FIELD_COUNT &&
               PyUnicode_CompareWithASCIIString(name, FIELD_NAMES[field]))
            field++;
        if (field == FIELD_COUNT)
            unknown_word(PyExc_TypeError, "rule field", name, FIELD_NAMES, FIELD_COUNT);
        if (!ok || field == FIELD_COUNT || !to_field(state, field, value, &fields.of[field]))
            Py_CLEAR(items);
    }
    if (!items) return NULL;
    Py_DECREF(items);
    return (PyObject *)rules_new(state, fields);
}

static PyObject *rules_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    PyObject *base = kwargs ? PyDict_GetItemString(kwargs, "base") : NULL;
    if (!PyArg_UnpackTuple(args, "Rules", 0, !base, &base)) return NULL;
    return with_changes(state_of(type), base, kwargs);
}

/* The nearest set's name, and a dict of the fields that differ from it. */
static PyObject *rules_changes(RulesObject *self, PyObject *unused) {
    const RuleSet *set = rules_nearest_set(&self->rules);
    PyObject *changes = PyDict_New();
    for (intptr_t field = 0; changes && field < FIELD_COUNT; field++) {
        if (self->rules.fields.of[field] == set->fields.of[field]) continue;
        PyObject *value = get_field(self, (void *)field);
        if (!value || PyDict_SetItemString(changes, FIELD_NAMES[field], value) < 0)
            Py_CLEAR(changes);
        Py_XDECREF(value);
    }
    return changes ? Py_BuildValue("sN", set->name, changes) : NULL;
}

static PyObject *rules_repr(RulesObject *self) {
    const RuleSet *set = rules_nearest_set(&self->rules);
    PyObject *text = PyUnicode_FromFormat("Rules('%s'", set->name);
    for (intptr_t field = 0; text && field < FIELD_COUNT; field++) {
        if (self->rules.fields.of[field] == set->fields.of[field]) continue;
        PyObject *value = get_field(self, (void *)field);
        PyUnicode_AppendAndDel(
            &text, value ? PyUnicode_FromFormat(", %s=%R", FIELD_NAMES[field], value) : NULL);
        Py_XDECREF(value);
    }
    if (text) PyUnicode_AppendAndDel(&text, PyUnicode_FromString(")"));
    return text;
}

static Py_hash_t rules_hash(RulesObject *self) {
    size_t hash = 0;
    for (int field = 0; field < FIELD_COUNT; field++)
        hash = hash * 1000003 + self->rules.fields.of[field];
    return (Py_hash_t)(hash << 1 >> 1);
}

static PyObject *rules_compare(RulesObject *self, PyObject *other, int op) {
    if (!is_a(self->state, other, TYPE_RULES) || (op != Py_EQ && op != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong(rules_equal(&self->rules, &((RulesObject *)other)->rules) ==
                           (op == Py_EQ));
}

static PyObject *rules_reduce(RulesObject *self, PyObject *unused) {
    return reduce_to_function(self->state, "restore_rules",
                              Py_BuildValue("iN", PICKLE_VERSION, rules_changes(self, NULL)));
}

static PyObject *restore_rules(PyObject *module, PyObject *saved) {
    PyObject *version, *name, *changes;
    if (!check_saved(saved, "Rules") ||
        !PyArg_ParseTuple(saved, "O(UO!)", &version, &name, &PyDict_Type, &changes))
        return NULL;
    return with_changes(PyModule_GetState(module), name, changes);
}

static PyObject *get_rolls(RulesObject *self, void *closure) {
    PyObject *rolls = PyTuple_New(MAX_ROLL);
    for (Roll roll = 1; rolls && roll <= MAX_ROLL; roll++) {
        PyObject *pair = Py_BuildValue("id", roll, (double)ROLL_ODDS[roll] / ROLL_ODDS_TOTAL);
        if (!pair || PyTuple_SetItem(rolls, roll - 1, pair) < 0) Py_CLEAR(rolls);
    }
    return rolls;
}

#define FIELD(name, field, doc) {name, (getter)get_field, NULL, doc, (void *)(field)}

static PyGetSetDef getset[] = {
    FIELD("pieces", FIELD_PIECES, "The pieces that each side begins with, 1 to 7."),
    FIELD("protection", FIELD_PROTECTION,
          "Whether a piece next to one of its own side cannot be swapped."),
    FIELD("blockade", FIELD_BLOCKADE,
          "How many pieces in a row the enemy cannot pass: 2, 3, or 0 for no such rule."),
    FIELD("safe", FIELD_SAFE, "The houses on which no piece can be swapped."),
    FIELD("backward", FIELD_BACKWARD, "Whether a side with no forward move must go backward."),
    FIELD("backward_from_26", FIELD_BACKWARD_FROM_26, "Whether a piece on 26 may go backward too."),
    FIELD("overshoot", FIELD_OVERSHOOT, "A move past house 26: 'forbidden', or into the 'water'."),
    FIELD("end_houses", FIELD_END_HOUSES,
          "On 28-30, with too small a roll to bear off, pieces 'wait' or 'advance'."),
    FIELD("exit_30", FIELD_EXIT_30,
          "A piece on 30 bears off with an 'exact' 1, or with 'any' roll."),
    FIELD("clear_first_row", FIELD_CLEAR_FIRST_ROW,
          "Whether a piece on 1-10 keeps its side from bearing off."),
    FIELD("end_blockade", FIELD_END_BLOCKADE, "Whether pieces on 28-30 count toward a blockade."),
    FIELD("throw_after_pass", FIELD_THROW_AFTER_PASS,
          "Whether a passed 1, 4 or 5 still earns another throw."),
    {"rolls", (getter)get_rolls, NULL, "Each roll with its chance.", NULL},
    {NULL},
};

static PyMethodDef methods[] = {
    {"_changes", NO_ARGUMENTS(rules_changes), NULL},
    {"__reduce__", NO_ARGUMENTS(rules_reduce), NULL},
    {NULL},
};

PyMethodDef rules_functions[] = {{"restore_rules", restore_rules, METH_VARARGS, NULL}, {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Rules(base='standard', **fields)\n--\n\n"
     "The rules of a game: a set from RULE_SETS, or other Rules, with any fields changed.\n\n"
     "Immutable, and equal when their fields are."},
    {Py_tp_new, rules_tp_new},
    {Py_tp_dealloc, object_free},
    {Py_tp_repr, rules_repr},
    {Py_tp_hash, rules_hash},
    {Py_tp_richcompare, rules_compare},
    {Py_tp_getset, getset},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec rules_spec = {"senet.Rules", sizeof(RulesObject), 0, FINAL_TYPE, slots};
