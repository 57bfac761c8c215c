#include "objects.h"

#include "engine/text/rulebook.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/pickling.h"
#include "text_convert.h"

static bool to_listed_number(const State *state, const FieldInfo *info, PyObject *object,
                             uint32_t *out) {
    char choices[64] = "", *end = choices;
    int count = field_value_count(info);
    for (int i = 0; i < count; i++)
        end += snprintf(end, sizeof choices - (size_t)(end - choices), "%s%s",
                        joint(i, count, " or "), info->values[i].spelling);
    if (!is_whole(state, object)) return wrong_type(info->name, choices, object);
    Py_ssize_t number = PyNumber_AsSsize_t(object, NULL);
    for (int i = 0; i < count; i++) {
        *out = info->values[i].value;
        if (number == (Py_ssize_t)*out) return true;
    }
    return !PyErr_Occurred() && fail(PyExc_ValueError, "%s must be %s", info->name, choices);
}

static bool to_listed_word(const FieldInfo *info, PyObject *object, uint32_t *out) {
    const char *words[MAX_FIELD_VALUES];
    for (int i = 0; i < MAX_FIELD_VALUES; i++) words[i] = info->values[i].spelling;
    int choice = to_choice(object, info->name, words, field_value_count(info));
    if (choice >= 0) *out = info->values[choice].value;
    return choice >= 0;
}

static bool to_field(const State *state, const FieldInfo *info, PyObject *object, uint32_t *out) {
    bool flag = false, ok = false;
    int count = 0;
    switch (info->kind) {
    case KIND_HOUSES: return to_houses(state, object, info->name, out);
    case KIND_ROLLS: return to_rolls(state, object, info->name, out);
    case KIND_NUMBER: return to_listed_number(state, info, object, out);
    case KIND_WORD: return to_listed_word(info, object, out);
    case KIND_COUNT:
        ok = to_int(state, object, info->name, 1, (int)info->most, &count);
        *out = (uint32_t)count;
        return ok;
    default:
        ok = to_flag(state, object, info->name, &flag);
        *out = flag;
        return ok;
    }
}

PyObject *field_value_new(const State *state, const FieldInfo *info, uint32_t value) {
    if (info->kind == KIND_HOUSES || info->kind == KIND_ROLLS) return houses_new(state, value);
    if (info->kind == KIND_FLAG) return PyBool_FromLong(value);
    if (info->kind != KIND_WORD) return PyLong_FromLong(value);
    return PyUnicode_FromString(field_spelling(info, value));
}

static PyObject *get_field(RulesObject *self, void *field) {
    return field_value_new(self->state, &FIELDS[(intptr_t)field],
                           self->rules.fields.of[(intptr_t)field]);
}

/* Each value that the field may have, with its label; none for a flag or a set. */
static PyObject *choices_new(const State *state, const FieldInfo *info) {
    bool counts = info->kind == KIND_COUNT;
    PyObject *choices = PyTuple_New(counts ? (int)info->most : field_value_count(info));
    for (int i = 0; choices && i < PyTuple_Size(choices); i++) {
        PyObject *pair =
            counts ? Py_BuildValue("iN", i + 1, PyUnicode_FromFormat("%d", i + 1))
                   : Py_BuildValue("Ns", field_value_new(state, info, info->values[i].value),
                                   info->values[i].label);
        if (!pair || PyTuple_SetItem(choices, i, pair) < 0) Py_CLEAR(choices);
    }
    return choices;
}

PyObject *fields_new(const State *state) {
    PyObject *fields = PyTuple_New(FIELD_COUNT);
    for (int field = 0; fields && field < FIELD_COUNT; field++) {
        const FieldInfo *info = &FIELDS[field];
        PyObject *row = Py_BuildValue(
            "ssNNsss", info->name, KIND_NAMES[info->kind], choices_new(state, info),
            field_value_new(state, info, info->standard), info->label, info->help, info->group);
        if (!row || PyTuple_SetItem(fields, field, row) < 0) Py_CLEAR(fields);
    }
    return fields;
}

RulesObject *rules_new(State *state, RuleFields fields) {
    RulesObject *self = object_new(state->types[TYPE_RULES]);
    if (!self) return NULL;
    self->state = state;
    self->rules = rules_compile(fields);
    return self;
}

RulesObject *to_rules(State *state, PyObject *object) {
    int set = STANDARD_SET;
    if (is_given(object)) {
        if (is_a(state, object, TYPE_RULES)) return new_ref(object);
        if (!PyUnicode_Check(object)) {
            raise_wrong_type("rules", "a senet.Rules or a rule set's name", object);
            return NULL;
        }
        const char *names[RULE_SET_COUNT];
        for (int i = 0; i < RULE_SET_COUNT; i++) names[i] = rule_set_name(i);
        set = to_choice(object, "rule set", names, RULE_SET_COUNT);
    }
    return set < 0 ? NULL : new_ref(PyTuple_GetItem(state->kept[KEPT_RULE_SETS], set));
}

static bool change_field(const State *state, RuleFields *fields, PyObject *name, PyObject *value) {
    const char *names[FIELD_COUNT];
    if (!to_text(name, "a field's name", NULL)) return false;
    if (PyUnicode_CompareWithASCIIString(name, "base") == 0) return true;
    for (int field = 0; field < FIELD_COUNT; field++) {
        names[field] = FIELDS[field].name;
        if (PyUnicode_CompareWithASCIIString(name, names[field]) == 0)
            return to_field(state, &FIELDS[field], value, &fields->of[field]);
    }
    unknown_word(PyExc_TypeError, "rule field", name, names, FIELD_COUNT);
    return false;
}

/* `base` with the fields of a dict changed. The key "base" is passed over. */
static PyObject *with_changes(State *state, PyObject *base, PyObject *changes) {
    RulesObject *rules = to_rules(state, base);
    if (!rules || !changes) return (PyObject *)rules;
    RuleFields fields = rules->rules.fields;
    Py_DECREF(rules);

    PyObject *copy = PyDict_Copy(changes), *name, *value; /* reading a value can run Python code */
    bool ok = copy != NULL;
    for (Py_ssize_t at = 0; ok && PyDict_Next(copy, &at, &name, &value);)
        ok = change_field(state, &fields, name, value);
    Py_XDECREF(copy);
    if (!ok) return NULL;
    const char *fault = fields_settle(&fields);
    return fault ? PyErr_Format(PyExc_ValueError, "%s", fault)
                 : (PyObject *)rules_new(state, fields);
}

static PyObject *rules_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    PyObject *named = kwargs ? PyDict_GetItemString(kwargs, "base") : NULL;
    DECLARE_ARGUMENTS("Rules", 0, 1, "base");
    if (!unpack_tuple(&signature, args, NULL, argument)) return NULL;
    if (named && argument[0]) return PyErr_Format(PyExc_TypeError, "Rules() got 'base' twice");
    return with_changes(state_of(type), named ? named : argument[0], kwargs);
}

/* The nearest set's name, and a dict of the fields that differ from it. */
static PyObject *rules_changes(RulesObject *self, PyObject *unused) {
    int set = nearest_rule_set(&self->rules.fields);
    RuleFields published = rule_set_fields(set);
    PyObject *changes = PyDict_New();
    for (intptr_t field = 0; changes && field < FIELD_COUNT; field++) {
        if (self->rules.fields.of[field] == published.of[field]) continue;
        PyObject *value = get_field(self, (void *)field);
        if (!value || PyDict_SetItemString(changes, FIELDS[field].name, value) < 0)
            Py_CLEAR(changes);
        Py_XDECREF(value);
    }
    return changes ? Py_BuildValue("sN", rule_set_name(set), changes) : NULL;
}

static PyObject *rules_repr(RulesObject *self) {
    PyObject *pair = rules_changes(self, NULL), *name, *value;
    PyObject *text = pair ? PyUnicode_FromFormat("Rules(%R", PyTuple_GetItem(pair, 0)) : NULL;
    for (Py_ssize_t at = 0; text && PyDict_Next(PyTuple_GetItem(pair, 1), &at, &name, &value);)
        PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat(", %U=%R", name, value));
    if (text) PyUnicode_AppendAndDel(&text, PyUnicode_FromString(")"));
    Py_XDECREF(pair);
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
        return new_ref(Py_NotImplemented);
    return PyBool_FromLong(rules_equal(&self->rules, &((RulesObject *)other)->rules) ==
                           (op == Py_EQ));
}

static PyObject *rules_reduce(RulesObject *self, PyObject *unused) {
    return reduce_to_function(self->state, "restore_rules",
                              Py_BuildValue("iN", PICKLE_VERSION, rules_changes(self, NULL)));
}

static PyObject *restore_changes(State *state, PyObject *pair) {
    UNPACK_TUPLE("a pickled Rules", pair, "set", "changes");
    if (!to_instance(&PyDict_Type, argument[1], "the changes")) return NULL;
    return with_changes(state, argument[0], argument[1]);
}

static PyObject *restore_rules(PyObject *module, PyObject *saved) {
    if (!check_saved(saved, "Rules")) return NULL;
    UNPACK_TUPLE("a pickled Rules", saved, "version", "fields");
    return restore_changes(PyModule_GetState(module), argument[1]);
}

static PyObject *get_rolls(RulesObject *self, void *closure) {
    const Rules *rules = &self->rules;
    PyObject *rolls = PyTuple_New(place_count(GENERAL, rules));
    for (int place = 1; rolls && place <= place_count(GENERAL, rules); place++) {
        Roll roll = roll_at_place(GENERAL, rules, place);
        PyObject *pair = Py_BuildValue("id", roll, (double)rules->odds[roll] / ROLL_ODDS_TOTAL);
        if (!pair || PyTuple_SetItem(rolls, place - 1, pair) < 0) Py_CLEAR(rolls);
    }
    return rolls;
}

static PyObject *get_is_classic(RulesObject *self, void *closure) {
    return PyBool_FromLong(self->rules.family == CLASSIC);
}

static PyObject *get_most_moves(RulesObject *self, void *closure) {
    return PyLong_FromLong(self->rules.most_moves);
}

static PyObject *rules_faces(RulesObject *self, PyObject *object) {
    Roll roll;
    if (!to_roll(self->state, self->rules.dice, object, &roll)) return NULL;
    if (self->rules.dice == DICE_D4) return new_ref(Py_None);
    return faces_new(roll == self->rules.blank ? 0 : (1U << roll) - 1);
}

static PyObject *rules_describe(RulesObject *self, PyObject *unused) {
    Text text = {0};
    describe_rules(&text, &self->rules);
    return str_new(&text);
}

enum { OTHER_ATTRIBUTES = 3 };

static PyGetSetDef getset[OTHER_ATTRIBUTES + FIELD_COUNT + 1] = {
    {"rolls", (getter)get_rolls, NULL, "Each roll of the dice with its chance.", NULL},
    {"_is_classic", (getter)get_is_classic, NULL, "Whether they are of the classic family.", NULL},
    {"_most_moves", (getter)get_most_moves, NULL, "The most legal moves that a roll can have.",
     NULL},
};

void rules_prepare(void) {
    for (intptr_t field = 0; field < FIELD_COUNT; field++)
        getset[OTHER_ATTRIBUTES + field] = (PyGetSetDef){FIELDS[field].name, (getter)get_field,
                                                         NULL, FIELDS[field].help, (void *)field};
}

static PyMethodDef methods[] = {
    {"describe", NO_ARGUMENTS(rules_describe),
     "describe($self)\n--\n\nThe rules in words, with a line for each topic and each special "
     "house."},
    {"_changes", NO_ARGUMENTS(rules_changes), NULL},
    {"_faces", (PyCFunction)rules_faces, METH_O,
     "_faces($self, roll, /)\n--\n\nFour sticks that give this roll, the light ones first; None "
     "for a die."},
    {"__reduce__", NO_ARGUMENTS(rules_reduce), NULL},
    {NULL},
};

PyMethodDef rules_functions[] = {{"restore_rules", restore_rules, METH_VARARGS, NULL}, {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Rules(base='standard', **fields)\n--\n\n"
     "The rules of a game: a set from RULE_SETS, or other Rules, with any fields changed.\n\n"
     "Rules are immutable, and equal when their fields are."},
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
