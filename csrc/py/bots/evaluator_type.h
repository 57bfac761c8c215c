#ifndef SENET_PY_EVALUATOR_TYPE_H
#define SENET_PY_EVALUATOR_TYPE_H

#include "py/game/objects.h"

/* The base of every evaluator that is written in C. Neither member changes once it is set. Its
 * `evaluate` runs without the GIL, and takes it (PyGILState_Ensure) to raise. */
typedef struct EvaluatorObject {
    PyObject_HEAD
    const Evaluator *evaluator; /* NULL until the object is ready */

    /* Whether it can value the games that go on from `start` under these rules; if not, an
     * exception says why. */
    bool (*accepts)(struct EvaluatorObject *self, RulesObject *rules, Board start);
} EvaluatorObject;

/* Raises ValueError unless a network of this family can read these rules. */
bool check_network_reads(Family family, RulesObject *rules);

#endif
