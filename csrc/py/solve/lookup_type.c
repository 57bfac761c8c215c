/* The half of senet.Table that is written in C: it looks values up. */
#include "py/bots/evaluator_type.h"

#include "images.h"
#include "py/support/convert.h"
#include "py/support/errors.h"

typedef struct {
    Evaluator evaluator;
    RulesObject *rules;
    PyObject *name; /* for messages: "the table in ..." */
    Table table;
} Lookup;

typedef struct {
    EvaluatorObject base;
    Lookup lookup;
    Images images;
} LookupObject;

static int larger_side(Board board) {
    int mine = house_count(board.mine), theirs = house_count(board.theirs);
    return mine > theirs ? mine : theirs;
}

/* Says why `board` has no value. */
static void raise_no_value(const Lookup *self, Board board, int margin) {
    int mine = house_count(board.mine), theirs = house_count(board.theirs);
    int most = larger_side(board), pieces = self->rules->rules.pieces;
    if (most > pieces) {
        PyErr_Format(PyExc_ValueError,
                     "%U holds positions with up to %d pieces a side, and this one has %d",
                     self->name, pieces, most);
    } else if (!holds_margin(self->table.layers.shape, mine, theirs, margin)) {
        PyErr_Format(PyExc_ValueError,
                     "%U holds the positions of a game with %d pieces a side, and in none of them "
                     "is a side with %d against %d %s by %d in captures",
                     self->name, pieces, mine, theirs, margin > 0 ? "ahead" : "behind",
                     abs(margin));
    } else {
        PyErr_Format(PyExc_ValueError,
                     "%U is damaged: a checksum in %d-%d.layer does not match. Delete that file, "
                     "and solving into the same folder makes it again",
                     self->name, mine, theirs);
    }
}

static bool evaluate_boards(const Evaluator *evaluator, const Rules *rules, const Board *boards,
                            const TurnState *turn_states, size_t count, float *values) {
    const Lookup *self = (const Lookup *)evaluator;
    size_t failed = table_values(&self->table, boards, turn_states, count, values);
    if (failed == count) return true;
    PyGILState_STATE gil = PyGILState_Ensure();
    raise_no_value(self, boards[failed], turn_states ? margin_of(turn_states[failed]) : 0);
    PyGILState_Release(gil);
    return false;
}

static bool plays_alike(const Lookup *self, RulesObject *rules) {
    return rules_play_alike(&self->rules->rules, &rules->rules) ||
           fail(PyExc_ValueError, "%U was made for other rules: %R, not %R", self->name,
                self->rules, rules);
}

/* A game with fewer pieces is the end of one with more. */
static bool accepts(EvaluatorObject *object, RulesObject *rules, Board start) {
    const Lookup *self = &((LookupObject *)object)->lookup;
    int pieces = self->rules->rules.pieces;
    return plays_alike(self, rules) &&
           (larger_side(start) <= pieces ||
            fail(PyExc_ValueError,
                 "%U was made for other rules: pieces=%d or fewer, not pieces=%d. It takes only "
                 "the end of such a game, with no more pieces left than its own",
                 self->name, pieces, rules->rules.pieces));
}

static PyObject *lookup_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Lookup", 4, 4, "rules", "key", "images", "name");
    const State *state = state_of(type);
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    PyObject *dict = argument[2], *name = argument[3];
    uint64_t key;
    if (!rules || !to_whole(state, argument[1], "key", 0, UINT64_MAX, &key) ||
        !to_instance(&PyUnicode_Type, name, "name"))
        return NULL;
    LookupObject *self = object_new(type);
    if (!self) return NULL;
    self->lookup.rules = new_ref(rules);
    self->lookup.name = new_ref(name);
    self->images.layers.shape = shape_of(&rules->rules);
    bool ok = true;
    for (int mine = 1; mine <= rules->rules.pieces; mine++)
        for (int theirs = 1; theirs <= rules->rules.pieces; theirs++)
            ok = ok && images_hold(&self->images, dict, mine, theirs, false);
    if (!ok || !(table_init(&self->lookup.table, &self->images.layers, key) || PyErr_NoMemory())) {
        Py_DECREF(self);
        return NULL;
    }
    /* Few at a time, as each may have to wait for the disk. The margin is above a table's error. */
    self->lookup.evaluator =
        (Evaluator){.evaluate = evaluate_boards, .batch_size = 256, .pass_margin = 3e-4F};
    self->base.evaluator = &self->lookup.evaluator;
    self->base.accepts = accepts;
    return (PyObject *)self;
}

static void dealloc(LookupObject *self) {
    table_free(&self->lookup.table);
    images_release(&self->images);
    Py_XDECREF((PyObject *)self->lookup.rules);
    Py_XDECREF(self->lookup.name);
    object_free(self);
}

static PyObject *evaluate(LookupObject *self, ARGUMENTS) {
    UNPACK("evaluate", 1, "position");
    const PositionObject *position = to_position(self->lookup.rules->state, argument[0]);
    float value;
    if (!position || !plays_alike(&self->lookup, position->rules)) return NULL;
    TurnState turn_state = turn_state_of(position->position);
    if (!evaluate_boards(&self->lookup.evaluator, NULL, &position->position.board, &turn_state, 1,
                         &value))
        return NULL;
    return PyFloat_FromDouble(value);
}

static PyObject *get_rules(LookupObject *self, void *unused) { return new_ref(self->lookup.rules); }

static PyMethodDef methods[] = {
    {"evaluate", WITH_ARGUMENTS(evaluate),
     "evaluate($self, /, position)\n--\n\n"
     "The value of a position under perfect play, 0 to 1, for the side about to throw.\n\n"
     "Its rules may differ from the table's in `pieces`, if no more than the table's are left."},
    {NULL},
};

static PyGetSetDef getters[] = {
    {"rules", (getter)get_rules, NULL, "The rules that were solved."},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Lookup(rules, key, images, name, /)\n--\n\nThe base of Table."},
    {Py_tp_new, lookup_new},
    {Py_tp_dealloc, dealloc},
    {Py_tp_methods, methods},
    {Py_tp_getset, getters},
    {0, NULL},
};

PyType_Spec lookup_spec = {"senet._core.Lookup", sizeof(LookupObject), 0, BASE_TYPE, slots};
