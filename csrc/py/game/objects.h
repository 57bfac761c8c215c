/* The Python types of the game. A function that returns a pointer gives a new
 * reference, or NULL with an exception set. */
#ifndef SENET_PY_OBJECTS_H
#define SENET_PY_OBJECTS_H

#include "py/support/state.h"

#include "engine/game/game.h"

typedef struct {
    PyObject_HEAD
    State *state;
    Rules rules;
} RulesObject;

typedef struct {
    PyObject_HEAD
    RulesObject *rules;
    Position position;
    PyObject *turn, *is_over; /* borrowed members */
} PositionObject;

typedef struct {
    PyObject_HEAD
    Move move;
    PyObject *source, *target, *roll; /* borrowed members, as are the flags */
    PyObject *is_hit, *is_swap, *is_backward, *is_water, *is_off, *is_pass;
} MoveObject;

typedef struct {
    PyObject_HEAD
    PyObject *seed;
    Sticks sticks;
} SticksObject;

typedef struct {
    PyObject_HEAD
    State *state;
    RulesObject *rules;   /* NULL until __init__ has run */
    SticksObject *sticks; /* NULL without a seed */
    Game game;
} GameObject;

RulesObject *rules_new(State *state, RuleFields fields);

/* Makes the attributes of Rules. To be called before the type is made. */
void rules_prepare(void);

/* FIELDS, as Python's senet._records.rules_text.Field takes them. */
PyObject *fields_new(const State *state);

PyObject *field_value_new(const State *state, const FieldInfo *info, uint32_t value);

/* A Rules, a set's name, or None (or NULL) for `standard`. */
RulesObject *to_rules(State *state, PyObject *object);

PyObject *position_new(RulesObject *rules, Position position);

/* A borrowed Position. */
PositionObject *to_position(const State *state, PyObject *object);

/* Takes only a Move, and only one of this position's. */
bool to_move_of(PositionObject *position, PyObject *object, Move *move);

/* The _repr_svg_ of a Position or a Game: a plain str. */
PyObject *svg_of(PyObject *self, PyObject *unused);

PyObject *move_new(const State *state, Move move);
PyObject *moves_new(const State *state, const Rules *rules, Board board, Options options);

/* Fills KEPT_MOVES, once the numbers are kept. */
bool keep_moves(State *state);

/* For a seed, or a fresh one for None (or NULL). */
SticksObject *sticks_new(PyTypeObject *type, PyObject *seed);
PyObject *faces_new(Faces faces);

/* Checks the arguments that say how a game starts, any of which may be NULL. Returns the rules,
 * which `setup` points into. */
RulesObject *to_setup(State *state, PyObject *rules, PyObject *first, PyObject *position,
                      PyObject *max_plies, Setup *setup);

/* The same for a Setup as Python holds it: (position, by_throw, max_plies). */
RulesObject *unpack_setup(State *state, PyObject *tuple, Setup *setup);

#endif
