/* What an agent makes of arrays of states. */
#ifndef SENET_STATE_VALUES_H
#define SENET_STATE_VALUES_H

#include "engine/search/agent.h"
#include "state_rows.h"

/* With no rolls, writes each row's value as agent_evaluate gives it. With rolls, ACTION_COUNT
 * values for each row as agent_rank gives them, and NaN for an illegal action. A finished game is
 * worth its result, which is also the value of its action 0.
 *
 * `done` counts the rows as they are finished. It stops short at an impossible one. */
Status states_value(const Agent *agent, const StateRows *rows, float *values, size_t *done,
                    Stop *stop);

#endif
