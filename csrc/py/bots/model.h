/* A user's Python callable as the search's evaluator. */
#ifndef SENET_PY_MODEL_H
#define SENET_PY_MODEL_H

#include "evaluator_type.h"

typedef struct {
    Evaluator evaluator;
    PyObject *callable; /* borrowed, as are the rules */
    RulesObject *rules;
    bool gave_bad_value; /* the exception that is set is about one board's value */
} Model;

/* It takes the GIL for each call, so each thread needs its own. */
Model model_of(PyObject *callable, RulesObject *rules);

#endif
