/* The Python types that more than one file handles. A function that returns a pointer gives a new
 * reference, or NULL with an exception set. */
#ifndef SENET_PY_OBJECTS_H
#define SENET_PY_OBJECTS_H

#include "state.h"

#include "engine/game.h"

typedef struct {
    PyObject_HEAD
    State *state;
    Rules rules;
} RulesObject;

typedef struct {
    PyObject_HEAD
    RulesObject *rules;
    Position position;
} PositionObject;

typedef struct {
    PyObject_HEAD
    Move move;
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

/* The base of every evaluator that is written in C. Neither member changes once it is set. Its
 * `evaluate` runs without the GIL, and takes it (PyGILState_Ensure) to raise. */
typedef struct EvaluatorObject {
    PyObject_HEAD
    const Evaluator *evaluator; /* NULL until the object is ready */

    /* Whether it can value positions of these rules; if not, an exception says why. */
    bool (*accepts)(struct EvaluatorObject *self, RulesObject *rules);
} EvaluatorObject;

extern PyType_Spec rules_spec, position_spec, move_spec, sticks_spec, game_spec, evaluator_spec,
    agent_spec, lanes_spec, solver_spec, lookup_spec, net_spec;

/* The module's functions, by the file that has them. */
extern PyMethodDef rules_functions[], position_functions[], move_functions[], check_functions[],
    array_functions[], match_functions[], image_functions[], net_functions[], training_functions[];

RulesObject *rules_new(State *state, RuleFields fields);

/* A Rules, a set's name, or None (or NULL) for `standard`. */
RulesObject *to_rules(State *state, PyObject *object);

PyObject *position_new(RulesObject *rules, Position position);

/* A borrowed Position. */
PositionObject *to_position(const State *state, PyObject *object);

PyObject *move_new(const State *state, Move move);
PyObject *moves_new(const State *state, const Rules *rules, Board board, Options options);
PyObject *all_moves_new(State *state);

/* For a seed, or a fresh one for None (or NULL). */
SticksObject *sticks_new(PyTypeObject *type, PyObject *seed);
PyObject *faces_new(Faces faces);

/* Checks the arguments that say how a game starts, any of which may be NULL. Returns the rules,
 * which `setup` points into. */
RulesObject *to_setup(State *state, PyObject *rules, PyObject *first, PyObject *position,
                      PyObject *max_plies, Setup *setup);

/* The same for a senet._setup.Setup: (position, by_throw, max_plies). */
RulesObject *unpack_setup(State *state, PyObject *tuple, Setup *setup);

#endif
