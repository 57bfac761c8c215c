/* Agent.playout. */
#ifndef SENET_PY_PLAYOUT_METHOD_H
#define SENET_PY_PLAYOUT_METHOD_H

#include "agent_lifecycle.h"

PyObject *agent_playout(AgentObject *self, ARGUMENTS);

#endif
