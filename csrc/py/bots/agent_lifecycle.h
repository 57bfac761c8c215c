/* An Agent's settings, and the engine's agent that they give for some rules. */
#ifndef SENET_PY_AGENT_LIFECYCLE_H
#define SENET_PY_AGENT_LIFECYCLE_H

#include "model.h"

typedef struct {
    PyObject *seed;      /* NULL until __init__ has run */
    PyObject *evaluator; /* NULL with a level */
    bool is_heuristic;   /* whether that was given as heuristic= */
    bool pad;            /* whether a model gets only powers of two of rows */
    bool learn;          /* whether the expert learns rules that no shipped network knows */
    Bounds bounds;       /* of a heuristic or a model */
    AgentLevel level;
    int depth; /* NO_DEPTH if the time limit decides it, or else the expert itself */
    double time_limit;
    uint64_t luck;  /* from the seed */
    uint64_t draws; /* calls so far that may have chosen at random */
} Settings;

typedef struct {
    PyObject_HEAD
    State *state;
    Settings settings;
} AgentObject;

/* An Agent at work under some rules, in one thread. It may not be moved. */
typedef struct {
    Agent agent;
    PyObject *evaluator; /* keeps agent.evaluator alive */
    Model model;         /* its callable is NULL unless the evaluator is a user's */
} BoundAgent;

/* With `own_luck` its random choices come from the Agent's seed, and move that on; without, from
 * the turns alone. The caller keeps `rules` alive. It is refused if its evaluator cannot follow a
 * game from `start`; an empty board asks nothing. The expert may first have to learn the rules. */
bool bound_agent_open(BoundAgent *bound, AgentObject *self, RulesObject *rules, Board start,
                      bool own_luck);
void bound_agent_close(BoundAgent *bound);

/* Whether one choice takes long enough to be worth giving up the GIL. */
INLINE bool bound_agent_is_slow(const BoundAgent *bound) { return bound->agent.depth > 1; }

/* Whether calling the object is calling `type`'s own __call__: a subclass may have put in its own.
 */
bool calls_as(PyObject *object, PyObject *type);

/* bot(position, roll) */
PyObject *call_bot(PyObject *bot, RulesObject *rules, Position position, Roll roll);

PyObject *agent_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs);
int agent_tp_init(AgentObject *self, PyObject *args, PyObject *kwargs);
int agent_traverse(AgentObject *self, visitproc visit, void *arg);
int agent_clear(AgentObject *self);
void agent_dealloc(AgentObject *self);

/* A dict of the arguments that would make this Agent anew: with either `evaluator` or `heuristic`.
 */
PyObject *agent_arguments(AgentObject *self);

/* (version, arguments, draws, attributes) */
PyObject *agent_getstate(AgentObject *self, PyObject *unused);
PyObject *agent_setstate(AgentObject *self, PyObject *saved);

#endif
