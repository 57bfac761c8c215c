#include "objects.h"

#include "engine/game/rng.h"
#include "engine/game/tactics.h"
#include "engine/search/search.h"
#include "engine/text/input.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"
#include "py/support/pickling.h"
#include "referee.h"
#include "text_convert.h"

PyObject *position_new(RulesObject *rules, Position position) {
    /* Not by object_new: a bot makes one for each move, and the type is final. */
    PositionObject *self = PyObject_New(PositionObject, rules->state->types[TYPE_POSITION]);
    if (!self) return NULL;
    self->rules = new_ref(rules);
    self->position = position;
    self->turn = kept_side(rules->state, position.turn);
    self->is_over = kept_flag(position_is_over(position));
    return (PyObject *)self;
}

PositionObject *to_position(const State *state, PyObject *object) {
    if (is_a(state, object, TYPE_POSITION)) return (PositionObject *)object;
    const char *expected = "a senet.Position";
    if (PyUnicode_Check(object)) expected = "a senet.Position (see Position.parse)";
    if (is_a(state, object, TYPE_GAME)) expected = "a senet.Position (such as game.position)";
    raise_wrong_type("a position", expected, object);
    return NULL;
}

/* Takes over `rules`, which is NULL if making them failed. */
static PyObject *checked_position(RulesObject *rules, Position position) {
    if (!rules) return NULL;
    Text fault = {0};
    PyObject *self = check_position(&rules->rules, &position, &fault)
                         ? position_new(rules, position)
                         : raise_fault(&fault);
    Py_DECREF(rules);
    return self;
}

static bool to_captured(const State *state, PyObject *object, uint32_t *captured) {
    PyObject *pair = to_tuple(object, "captured", 2);
    bool ok =
        pair && (PyTuple_Size(pair) == 2 ||
                 fail(PyExc_ValueError, "captured must be two numbers: light's losses and dark's"));
    for (Side side = LIGHT; ok && side <= DARK; side++) {
        int count = 0;
        ok = to_int(state, PyTuple_GetItem(pair, side), "a side's captured pieces", 0, MAX_PIECES,
                    &count);
        *captured |= losses(side, (uint32_t)count);
    }
    Py_XDECREF(pair);
    return ok;
}

/* From light, dark, turn, rules and captured, of which the last three may be NULL. */
static PyObject *from_houses(State *state, PyObject *const *parts) {
    Houses houses[2];
    Side side = LIGHT;
    if (!to_houses(state, parts[0], "light", &houses[LIGHT]) ||
        !to_houses(state, parts[1], "dark", &houses[DARK]) ||
        (parts[2] && !to_side(state, parts[2], "turn", &side)))
        return NULL;
    Position position = position_of(houses[LIGHT], houses[DARK], side);
    if (is_given(parts[4]) && !to_captured(state, parts[4], &position.captured)) return NULL;
    return checked_position(to_rules(state, parts[3]), position);
}

static PyObject *position_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Position", 2, 5, "light", "dark", "turn", "rules", "captured");
    return from_houses(state_of(type), argument);
}

static void position_dealloc(PositionObject *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    Py_DECREF(self->rules);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *position_class_start(PyTypeObject *type, ARGUMENTS) {
    UNPACK("start", 0, "rules", "first");
    State *state = state_of(type);
    Side first = LIGHT;
    if (is_given(argument[1]) && !to_side(state, argument[1], "first", &first)) return NULL;
    RulesObject *rules = to_rules(state, argument[0]);
    return rules ? checked_position(rules, position_start(&rules->rules, first)) : NULL;
}

static PyObject *position_class_parse(PyTypeObject *type, ARGUMENTS) {
    UNPACK("parse", 1, "text", "rules");
    Slice text;
    if (!to_slice(argument[0], "a position's text", &text)) return NULL;
    RulesObject *owner = to_rules(state_of(type), argument[1]);
    if (!owner) return NULL;
    RuleFields fields = owner->rules.fields;
    Position position;
    Text fault = {0};
    if (!read_position_and_pieces(text, &fields, &position, &fault)) {
        Py_DECREF(owner);
        return raise_fault(&fault);
    }
    if (field_differences(&fields, &owner->rules.fields)) {
        Py_DECREF(owner);
        owner = rules_new(state_of(type), fields);
    }
    return checked_position(owner, position);
}

static Situation situation_of(const PositionObject *self, Roll roll) {
    return (Situation){&self->rules->rules, self->position, roll, position_is_over(self->position)};
}

static PyObject *position_legal_moves(PositionObject *self, ARGUMENTS) {
    UNPACK("legal_moves", 1, "roll");
    Roll roll;
    if (!to_roll(self->rules->state, self->rules->rules.dice, argument[0], &roll)) return NULL;
    if (position_is_over(self->position)) return PyTuple_New(0);
    const Rules *rules = &self->rules->rules;
    Board board = self->position.board;
    return moves_new(self->rules->state, rules, board, legal_options(rules, board, roll));
}

static PyObject *position_forced_move(PositionObject *self, ARGUMENTS) {
    UNPACK("_forced_move", 1, "roll");
    Roll roll;
    if (!to_roll(self->rules->state, self->rules->rules.dice, argument[0], &roll)) return NULL;
    const Rules *rules = &self->rules->rules;
    Options options = legal_options(rules, self->position.board, roll);
    int action = forced_action(options);
    if (action == NO_ACTION || position_is_over(self->position)) return new_ref(Py_None);
    return move_new(self->rules->state, move_of(rules, self->position.board, options, action));
}

static PyObject *position_move(PositionObject *self, ARGUMENTS) {
    UNPACK("move", 2, "roll", "move");
    const State *state = self->rules->state;
    Situation situation = situation_of(self, NO_ROLL);
    Move move;
    if (!to_roll(state, self->rules->rules.dice, argument[0], &situation.roll) ||
        !to_legal_move(state, &situation, argument[1], &move))
        return NULL;
    return move_new(state, move);
}

/* to_move_of, inlined for `after`. */
INLINE bool to_own_move(PositionObject *self, PyObject *object, Move *move) {
    const State *state = self->rules->state;
    const Rules *rules = &self->rules->rules;
    if (!is_a(state, object, TYPE_MOVE))
        return wrong_type("the move", "a Move, from legal_moves(roll) or move(roll, text)", object);
    *move = ((MoveObject *)object)->move;
    Board board = self->position.board;
    if (is_roll(rules, move->roll) && !position_is_over(self->position) &&
        is_among(rules, board, legal_options(rules, board, move->roll), *move))
        return true;
    Situation situation = situation_of(self, move->roll);
    return to_legal_move(state, &situation, object, move); /* which says why not */
}

bool to_move_of(PositionObject *position, PyObject *object, Move *move) {
    return to_own_move(position, object, move);
}

static PyObject *position_after_move(PositionObject *self, ARGUMENTS) {
    UNPACK("after", 1, "move");
    Move move;
    if (!to_own_move(self, argument[0], &move)) return NULL;
    return position_new(self->rules, position_play(&self->rules->rules, self->position, move));
}

static PyObject *position_aftermath(PositionObject *self, PyObject *object) {
    Move move;
    if (!to_own_move(self, object, &move)) return NULL;
    Aftermath aftermath = aftermath_of(&self->rules->rules, self->position.board, move);
    PyObject *returns = PyTuple_New(aftermath.return_count);
    for (int i = 0; returns && i < aftermath.return_count; i++) {
        PyObject *pair =
            Py_BuildValue("ii", aftermath.returns[i].source, aftermath.returns[i].target);
        if (!pair || PyTuple_SetItem(returns, i, pair) < 0) Py_CLEAR(returns);
    }
    return Py_BuildValue("iNN", aftermath.aim,
                         aftermath.refuge ? PyLong_FromLong(aftermath.refuge) : new_ref(Py_None),
                         returns);
}

/* Defines a method of one side, whose body sees `state`, `rules`, `position` and `side`. */
#define SIDE_METHOD(name)                                                                          \
    static PyObject *name##_of(const State *state, const Rules *rules, Position position,          \
                               Side side);                                                         \
    static PyObject *method_##name(PositionObject *self, ARGUMENTS) {                              \
        UNPACK(#name, 1, "side");                                                                  \
        Side side;                                                                                 \
        if (!to_side(self->rules->state, argument[0], "side", &side)) return NULL;                 \
        return name##_of(self->rules->state, &self->rules->rules, self->position, side);           \
    }                                                                                              \
    static PyObject *name##_of(const State *state, const Rules *rules, Position position, Side side)

SIDE_METHOD(houses) { return houses_new(state, position_side(position, side)); }

SIDE_METHOD(borne_off) { return PyLong_FromLong(position_borne_off(rules, position, side)); }

SIDE_METHOD(captured) { return PyLong_FromLong(position_captured(position, side)); }

SIDE_METHOD(protected) {
    return houses_new(state, protected_pieces(rules, position_side(position, side)));
}

SIDE_METHOD(blockades) {
    return houses_new(state, blockade_pieces(rules, position_side(position, side)));
}

SIDE_METHOD(threats) {
    int odds[LAST_HOUSE + 1];
    hit_odds(rules, board_flipped_if(side == position.turn, position.board), odds);
    PyObject *threats = PyDict_New();
    for (House house = 1; threats && house <= LAST_HOUSE; house++) {
        if (!odds[house]) continue;
        PyObject *key = PyLong_FromLong(house),
                 *chance = PyFloat_FromDouble((double)odds[house] / ROLL_ODDS_TOTAL);
        if (!key || !chance || PyDict_SetItem(threats, key, chance) < 0) Py_CLEAR(threats);
        Py_XDECREF(key);
        Py_XDECREF(chance);
    }
    return threats;
}

static PyObject *method_at(PositionObject *self, ARGUMENTS) {
    UNPACK("at", 1, "house");
    House house;
    if (!to_int(self->rules->state, argument[0], "house", 1, LAST_HOUSE, &house)) return NULL;
    Side side = LIGHT;
    while (side != NOBODY && !(position_side(self->position, side) & HOUSE(house))) side++;
    return side_new(self->rules->state, side);
}

static PyObject *position_diagram(PositionObject *self, PyObject *unused) {
    char text[DIAGRAM_SIZE];
    write_diagram(&self->rules->rules, self->position, text);
    return PyUnicode_FromString(text);
}

PyObject *svg_of(PyObject *self, PyObject *unused) {
    PyObject *picture = delegate("draw_board", "(O)", self);
    PyObject *text = picture ? PyUnicode_FromObject(picture) : NULL;
    Py_XDECREF(picture);
    return text;
}

static PyObject *position_str(PositionObject *self) {
    char text[POSITION_TEXT_SIZE];
    write_position(&self->rules->rules, self->position, text);
    return PyUnicode_FromString(text);
}

static PyObject *position_repr(PositionObject *self) {
    Rules standard = rules_compile(rule_set_fields(STANDARD_SET));
    if (rules_play_alike(&self->rules->rules, &standard))
        return PyUnicode_FromFormat("Position.parse('%S')", self);
    return PyUnicode_FromFormat("Position.parse('%S', %R)", self, self->rules);
}

static Py_hash_t position_hash(PositionObject *self) {
    Position position = self->position;
    return (Py_hash_t)((size_t)scramble(((uint64_t)position.board.mine << 32 |
                                         position.board.theirs | position.turn) +
                                        position.captured * LUCK_STEP) >>
                       1);
}

static PyObject *position_compare(PositionObject *self, PyObject *object, int op) {
    if (!is_a(self->rules->state, object, TYPE_POSITION) || (op != Py_EQ && op != Py_NE))
        return new_ref(Py_NotImplemented);
    const PositionObject *other = (PositionObject *)object;
    bool equal = position_equal(self->position, other->position) &&
                 rules_equal(&self->rules->rules, &other->rules->rules);
    return PyBool_FromLong(equal == (op == Py_EQ));
}

static PyObject *get_houses(PositionObject *self, void *side) {
    return houses_new(self->rules->state, position_side(self->position, (Side)(intptr_t)side));
}

static PyObject *get_winner(PositionObject *self, void *unused) {
    return side_new(self->rules->state, position_winner(&self->rules->rules, self->position));
}

/* The last item is there only if a piece has been captured. */
static PyObject *position_reduce(PositionObject *self, PyObject *unused) {
    Position position = self->position;
    PyObject *saved = Py_BuildValue(position.captured ? "iNNiO(II)" : "iNNiO", PICKLE_VERSION,
                                    get_houses(self, (void *)LIGHT), get_houses(self, (void *)DARK),
                                    position.turn, self->rules, position_captured(position, LIGHT),
                                    position_captured(position, DARK));
    return reduce_to_function(self->rules->state, "restore_position", saved);
}

static PyObject *restore_position(PyObject *module, PyObject *saved) {
    if (!check_saved(saved, "Position")) return NULL;
    DECLARE_ARGUMENTS("a pickled Position", 5, 6, "version", "light", "dark", "turn", "rules",
                      "captured");
    if (!unpack_tuple(&signature, saved, NULL, argument)) return NULL;
    return from_houses(PyModule_GetState(module), argument + 1);
}

static PyObject *module_perft(PyObject *module, ARGUMENTS) {
    UNPACK("perft", 2, "position", "depth");
    const State *state = PyModule_GetState(module);
    const PositionObject *start = to_position(state, argument[0]);
    int depth;
    if (!start || !to_int(state, argument[1], "depth", 0, MAX_DEPTH, &depth)) return NULL;
    Interrupt interrupt;
    interrupt_begin(&interrupt, true);
    uint64_t lines = perft(&start->rules->rules, start->position, depth, &interrupt.stop);
    return interrupt_end(&interrupt, STATUS_OK) ? PyLong_FromUnsignedLongLong(lines) : NULL;
}

PyMethodDef position_functions[] = {
    {"perft", WITH_ARGUMENTS(module_perft), "perft($module, position, depth)\n--\n\n"},
    {"restore_position", restore_position, METH_VARARGS, NULL},
    {NULL},
};

static PyMemberDef members[] = {
    MEMBER(PositionObject, turn,
           "The side to throw; in a finished game, the winner, or light after a draw."),
    MEMBER(PositionObject, rules, "The Rules."),
    MEMBER(PositionObject, is_over, "Whether a side has no piece left on the board."),
    {NULL},
};

static PyGetSetDef getset[] = {
    {"light", (getter)get_houses, NULL, "The houses of light's pieces, in rising order.",
     (void *)LIGHT},
    {"dark", (getter)get_houses, NULL, "The houses of dark's pieces, in rising order.",
     (void *)DARK},
    {"winner", (getter)get_winner, NULL,
     "The side that has won; None in play, and after a draw by count.", NULL},
    {NULL},
};

static PyMethodDef methods[] = {
    {"start", WITH_ARGUMENTS(position_class_start) | METH_CLASS,
     "start($type, rules=None, first=None)\n--\n\n"
     "The position at the start of a game. `first` is the side to throw, by default light."},
    {"parse", WITH_ARGUMENTS(position_class_parse) | METH_CLASS,
     "parse($type, text, rules=None)\n--\n\n"
     "Read text such as 'dldldldldl/........../.......... l 5': houses 1-30, the side to throw,\n"
     "and the pieces that each side began with, which replaces `rules.pieces`. Under hit='remove'\n"
     "the pieces that light and dark have lost may follow."},
    {"legal_moves", WITH_ARGUMENTS(position_legal_moves),
     "legal_moves($self, roll)\n--\n\n"
     "The Moves for a roll, in rising order of source; a pass by choice comes first.\n\n"
     "If nothing can move, there is one pass. So it is empty only when the game is over."},
    {"move", WITH_ARGUMENTS(position_move),
     "move($self, roll, move)\n--\n\n"
     "The legal Move that text or an action means, or IllegalMoveError with the rule that bars "
     "it."},
    {"after", WITH_ARGUMENTS(position_after_move),
     "after($self, move)\n--\n\nThe Position after one of this position's legal Moves."},
    {"houses", WITH_ARGUMENTS(method_houses),
     "houses($self, side)\n--\n\nThe houses of the side's pieces, in rising order."},
    {"at", WITH_ARGUMENTS(method_at),
     "at($self, house)\n--\n\nThe Side whose piece is on a house from 1 to 30, or None."},
    {"borne_off", WITH_ARGUMENTS(method_borne_off),
     "borne_off($self, side)\n--\n\nHow many of the side's pieces have been borne off."},
    {"captured", WITH_ARGUMENTS(method_captured),
     "captured($self, side)\n--\n\nHow many pieces the side has lost, under hit='remove'."},
    {"_aftermath", (PyCFunction)position_aftermath, METH_O,
     "_aftermath($self, move, /)\n--\n\n"
     "What a legal Move does that it does not tell: (aim, refuge, returns).\n\n"
     "aim: for a fall, 27 or the taken house that the piece headed for; else the move's target.\n"
     "refuge: where the piece that is hit goes; None if none is, or if it is captured.\n"
     "returns: (source, target) for each piece that then goes back from 28-30, in order."},
    {"protected", WITH_ARGUMENTS(method_protected),
     "protected($self, side)\n--\n\nThe houses of the side's pieces that a neighbour protects."},
    {"blockades", WITH_ARGUMENTS(method_blockades),
     "blockades($self, side)\n--\n\nThe houses of the side's pieces that stand in a blockade."},
    {"threats", WITH_ARGUMENTS(method_threats),
     "threats($self, side)\n--\n\n"
     "For each of the side's pieces that is at risk, by house: the chance that the enemy's next\n"
     "throw allows a hit on it, forward or backward."},
    {"diagram", NO_ARGUMENTS(position_diagram),
     "diagram($self)\n--\n\nThe board as text. Empty, house 15 shows as +, 26 as * and the water "
     "as ~."},
    {"_forced_move", WITH_ARGUMENTS(position_forced_move),
     "_forced_move($self, roll)\n--\n\nThe Move that `skip_forced` would play, or None."},
    {"_repr_svg_", NO_ARGUMENTS(svg_of), NULL},
    {"__reduce__", NO_ARGUMENTS(position_reduce), NULL},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Position(light, dark, turn=0, rules=None, captured=None)\n--\n\n"
     "Each side's houses, the side to throw (by default light) and the rules.\n"
     "Under hit='remove', `captured` is the pieces that light and dark have lost.\n\n"
     "Positions are immutable, and equal when all of these are. `parse` reads str(position)."},
    {Py_tp_new, position_tp_new},
    {Py_tp_dealloc, position_dealloc},
    {Py_tp_str, position_str},
    {Py_tp_repr, position_repr},
    {Py_tp_hash, position_hash},
    {Py_tp_richcompare, position_compare},
    {Py_tp_members, members},
    {Py_tp_getset, getset},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec position_spec = {"senet.Position", sizeof(PositionObject), 0, FINAL_TYPE, slots};
