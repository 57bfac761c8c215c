/* Any bot as the engine's Player: an Agent, a Policy, a RemoteBot or a plain callable. */
#ifndef SENET_PY_BOTS_H
#define SENET_PY_BOTS_H

#include "agent_lifecycle.h"

#include "py/support/interrupt.h"

typedef struct Bot Bot;

/* One way to ask a bot, with the GIL held. If it fails, an exception is set. */
typedef bool Ask(Bot *bot, Turn *const *turns, size_t count, uint8_t *actions, Stop *stop);

/* It serves one thread, which need not hold the GIL, and may not be moved. The Stop that its player
 * is given must be an Interrupt's. */
struct Bot {
    Player player;
    PyObject *object;
    RulesObject *rules; /* borrowed */
    BoundAgent bound;   /* for an Agent */
    Ask *ask;           /* NULL for an Agent that never leaves C */
    bool may_raise;     /* as Python code or a damaged table does. Then no Crew may ask it */
    bool own_luck;      /* whether its random choices are its own, and not the turns' */

    /* After a failure. */
    size_t answered;      /* the first turns, which have their actions all the same */
    bool culprit_is_sure; /* else it failed for many games at once, and the culprit is the first */

    PyObject *on_fault; /* borrowed; see bot_forgive */
};

/* See bound_agent_open for `start` and `own_luck`. The bot is to be closed even if this fails. */
bool bot_open(Bot *bot, PyObject *object, RulesObject *rules, Board start, bool own_luck);
void bot_close(Bot *bot);
int bot_traverse(const Bot *bot, visitproc visit, void *arg);

/* From now on a failure forfeits its game, after on_fault(error, the game's number). The turns
 * must be those of a match's lanes. */
void bot_forgive(Bot *bot, PyObject *on_fault);

/* After a failure: whether the exception that is set is this bot's fault. It forgets the failure.
 */
bool bot_is_to_blame(Bot *bot, const Interrupt *interrupt);

#endif
