/* The methods of Lanes that only read the games. */
#ifndef SENET_PY_LANES_VIEWS_H
#define SENET_PY_LANES_VIEWS_H

#include "lanes_lifecycle.h"

/* The views with a row for each lane: the name, the form, and whether the lanes must be settled.
 * Each method takes `out`, which may be None, and returns the array. */
#define LANES_VIEWS(VIEW)                                                                          \
    VIEW(features, FORM_FEATURES, true)                                                            \
    VIEW(observe, FORM_OBSERVATIONS, false)                                                        \
    VIEW(action_mask, FORM_MASKS, false)                                                           \
    VIEW(turns, FORM_NUMBERS, true)                                                                \
    VIEW(rolls, FORM_NUMBERS, true)                                                                \
    VIEW(is_over, FORM_FLAGS, true)                                                                \
    VIEW(states, FORM_STATES, true)                                                                \
    VIEW(plies, FORM_NUMBERS, true)                                                                \
    VIEW(rules_index, FORM_NUMBERS, false)                                                         \
    VIEW(opponent_index, FORM_NUMBERS, false)                                                      \
    VIEW(save, FORM_SAVED, true)

#define DECLARE_VIEW(name, ...) PyObject *lanes_##name(LanesObject *self, ARGUMENTS);
LANES_VIEWS(DECLARE_VIEW)

PyObject *lanes_afterstates(LanesObject *self, ARGUMENTS);
PyObject *lanes_positions(LanesObject *self, ARGUMENTS);
PyObject *lanes_choose(LanesObject *self, ARGUMENTS);

#endif
