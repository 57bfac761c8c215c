/* Any bot as the engine's Player: an Agent, a Policy or a plain callable. */
#ifndef SENET_PY_BOTS_H
#define SENET_PY_BOTS_H

#include "agent_life.h"

#include "py/support/interrupt.h"

/* It serves one thread, which need not hold the GIL, and may not be moved. The Stop that its player
 * is given must be an Interrupt's. */
typedef struct {
    Player player;
    PyObject *object;
    RulesObject *rules;   /* borrowed */
    Thinker thinker;      /* for an Agent */
    bool culprit_is_sure; /* else many games failed together but none alone: this is the first */
} Bot;

/* See thinker_open for `own_luck`. The bot is to be closed even if this fails. */
bool bot_open(Bot *bot, PyObject *object, RulesObject *rules, bool own_luck);
void bot_close(Bot *bot);
int bot_traverse(const Bot *bot, visitproc visit, void *arg);

/* After a failure: whether the exception that is set is this bot's fault. It forgets the failure.
 */
bool bot_is_to_blame(Bot *bot, const Interrupt *interrupt);

#endif
