#include "objects.h"

#include "engine/game/notation.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/pickling.h"

/* A source and a roll allow a kind of move for each mix of the flags, in which the water's place
 * marks a stop on 26; and a fall, or from 27 a rescue, for each house where that may end. */
enum { STOPPED = MOVE_WATER, DRY_KINDS = MOVE_KINDS - WATER };

INLINE int kind_of(Move move) {
    if (move.flags & MOVE_WATER) return DRY_KINDS + move.target - 1;
    if (move.source < BEAUTY - 1) return move.flags;
    if (move.source == WATER && move.target < WATER) return DRY_KINDS + move.target - 1;
    return move.flags | (move.target == BEAUTY && move.roll > 1 ? STOPPED : 0);
}

INLINE Py_ssize_t index_of(Move move) {
    return (move.source * MAX_ROLL + move.roll - 1) * MOVE_KINDS + kind_of(move);
}

/* Writes the move with this index, if some rules may have one. */
static bool move_at(int index, Move *move) {
    int kind = index % MOVE_KINDS, roll = index / MOVE_KINDS % MAX_ROLL + 1,
        source = index / MOVE_KINDS / MAX_ROLL;
    int target = source + roll, flags = kind & ~STOPPED;
    bool exists = true;
    if (source == NO_HOUSE) {
        target = NO_HOUSE;
        exists = kind == 0;
    } else if (kind >= DRY_KINDS) {
        target = kind - DRY_KINDS + 1;
        flags = source == WATER ? 0 : MOVE_WATER;
        exists = source + roll > BEAUTY && (source <= WATER || source + roll < OFF) &&
                 (target <= 2 * MAX_PIECES || (target == WATER && source != WATER));
    } else if ((kind & MOVE_HIT) == MOVE_HIT) {
        exists = false;
    } else if (kind & MOVE_BACKWARD) {
        target = source - roll;
        exists = target >= 1 && source <= BEAUTY && !(kind & STOPPED);
    } else if (kind & STOPPED) {
        target = BEAUTY;
        exists = source == BEAUTY - 1 && roll > 1;
    } else if (target >= OFF) {
        target = OFF;
        exists = kind == 0;
    }
    *move = (Move){(uint8_t)source, (uint8_t)target, (uint8_t)roll, (uint8_t)flags};
    return exists;
}

bool keep_moves(State *state) {
    for (int index = 0; index < MOVE_COUNT; index++) {
        Move move;
        if (!move_at(index, &move)) continue;
        MoveObject *self = object_new(state->types[TYPE_MOVE]);
        if (!self) return false;
        self->move = move;
        self->source = kept_number(state, move.source);
        self->target = kept_number(state, move.target);
        self->roll = kept_number(state, move.roll);
        self->is_hit = kept_flag(move.flags & MOVE_HIT);
        self->is_swap = kept_flag(move.flags & MOVE_SWAP);
        self->is_backward = kept_flag(move.flags & MOVE_BACKWARD);
        self->is_water = kept_flag(move.flags & MOVE_WATER);
        self->is_off = kept_flag(move.target == OFF);
        self->is_pass = kept_flag(move.target == NO_HOUSE);
        state->kept[KEPT_MOVES + index] = (PyObject *)self;
    }
    return true;
}

PyObject *move_new(const State *state, Move move) {
    return new_ref(state->kept[KEPT_MOVES + index_of(move)]);
}

PyObject *moves_new(const State *state, const Rules *rules, Board board, Options options) {
    Move moves[MAX_PIECES];
    int count = legal_moves(rules, board, options, moves);
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) PyTuple_SetItem(tuple, i, move_new(state, moves[i]));
    return tuple;
}

static PyObject *move_str(MoveObject *self) {
    char text[MOVE_TEXT_SIZE];
    write_move(name_of(self->move), text);
    return PyUnicode_FromString(text);
}

static PyObject *move_repr(MoveObject *self) {
    Move move = self->move;
    if (move.source == NO_HOUSE) return PyUnicode_FromFormat("<Move: pass with a %d>", move.roll);
    const char *note = "";
    if (move.flags & MOVE_HIT) note = move.flags & MOVE_SWAP ? ", a swap" : ", a hit";
    if (move.flags & MOVE_WATER)
        note = move.target == WATER ? ", into the water" : ", by the water";
    return PyUnicode_FromFormat("<Move: %S%s>", self, note);
}

/* There is one object for each move, so equality is identity. The hash is the same in every run. */
static Py_hash_t move_hash(MoveObject *self) { return index_of(self->move); }

static PyObject *move_reduce(MoveObject *self, PyObject *unused) {
    Move move = self->move;
    PyObject *saved =
        Py_BuildValue("iiiii", PICKLE_VERSION, move.source, move.target, move.roll, move.flags);
    return reduce_to_function(state_of(Py_TYPE((PyObject *)self)), "restore_move", saved);
}

static PyObject *restore_move(PyObject *module, PyObject *saved) {
    if (!check_saved(saved, "Move")) return NULL;
    UNPACK_TUPLE("a pickled Move", saved, "version", "source", "target", "roll", "flags");
    int parts[4];
    for (int i = 0; i < 4; i++)
        if (!to_int(PyModule_GetState(module), argument[1 + i], names[1 + i], 0, UINT8_MAX,
                    &parts[i]))
            return NULL;
    Move move = {(uint8_t)parts[0], (uint8_t)parts[1], (uint8_t)parts[2], (uint8_t)parts[3]}, known;
    Py_ssize_t index = index_of(move);
    if (index >= 0 && index < MOVE_COUNT && move_at((int)index, &known) && move_equal(move, known))
        return move_new(PyModule_GetState(module), move);
    return PyErr_Format(PyExc_ValueError, "this pickled Move is damaged");
}

static PyObject *move_action(MoveObject *self) { return new_ref(self->source); }

static PyMemberDef members[] = {
    MEMBER(MoveObject, source, "The house that the piece leaves; 0 for a pass."),
    MEMBER(MoveObject, target, "The house where the piece ends, or OFF; 0 for a pass."),
    MEMBER(MoveObject, roll, "The roll."),
    MEMBER(MoveObject, is_hit, "Whether it lands on an enemy piece that must give way."),
    MEMBER(MoveObject, is_swap, "Whether it changes places with an enemy piece."),
    MEMBER(MoveObject, is_backward, "Whether it goes backward by the roll."),
    MEMBER(MoveObject, is_water, "Whether it falls into the water."),
    MEMBER(MoveObject, is_off, "Whether it bears a piece off."),
    MEMBER(MoveObject, is_pass, "Whether it is a pass."),
    {NULL},
};

static PyMethodDef methods[] = {{"__reduce__", NO_ARGUMENTS(move_reduce), NULL}, {NULL}};

PyMethodDef move_functions[] = {{"restore_move", restore_move, METH_VARARGS, NULL}, {NULL}};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "A move or a pass. Get one from `legal_moves` or from `Position.move`.\n\n"
     "str(move) is its text, as in '12-15'. int(move) is its action: the source house, or 0\n"
     "for a pass. Moves are immutable, and equal when their fields are."},
    {Py_tp_dealloc, object_free},
    {Py_tp_str, move_str},
    {Py_tp_repr, move_repr},
    {Py_tp_hash, move_hash},
    {Py_nb_int, move_action},
    {Py_tp_members, members},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec move_spec = {"senet.Move", sizeof(MoveObject), 0,
                         FINAL_TYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
