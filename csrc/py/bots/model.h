/* A user's Python callable as the search's evaluator. */
#ifndef SENET_PY_MODEL_H
#define SENET_PY_MODEL_H

#include "evaluator_type.h"

#include "engine/search/agent.h"

/* What a callable gives for a lost game, and for a won one. */
typedef struct {
    double lost, won;
} Bounds;

typedef struct {
    Evaluator evaluator;
    PyObject *callable; /* borrowed, as are the rules */
    RulesObject *rules;
    bool is_heuristic; /* it takes one Position, and not rows of features */
    bool pad;          /* it gets only powers of two of rows */
    Bounds bounds;

    bool gave_bad_value; /* the exception that is set is about the value of `bad_position` */
    Position bad_position;
} Model;

/* It takes the GIL for each call, so each thread needs its own. */
Model model_of(PyObject *callable, RulesObject *rules, bool is_heuristic);

/* After a bad value, the first of the turns whose search meets that position; else NULL. It does
 * not call the model. */
const Turn *model_culprit(const Model *model, Agent agent, Turn *const *turns, size_t count);

#endif
