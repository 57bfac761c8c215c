#include "playout_method.h"

#include "bots.h"
#include "engine/play/playout.h"
#include "py/support/convert.h"

/* So few games with no search are over sooner than the GIL could be passed on. */
enum { MOST_WITH_THE_GIL = 16 };

static bool play(Bot *bot, AgentObject *self, const Setup *setup, int games, double *mean) {
    /* The bot of a subclass has no luck of its own, so this takes a draw from the Agent itself. */
    BoundAgent own = bot->bound;
    if (!own.agent.evaluator) {
        if (!bound_agent_open(&own, self, bot->rules, setup->start.board, true)) return false;
        bound_agent_close(&own);
    }
    bot->player.is_random = bot->bound.agent.randomness == RANDOM_ALWAYS;
    Interrupt interrupt;
    interrupt_begin(&interrupt, games > MOST_WITH_THE_GIL || bot->bound.agent.depth);
    return interrupt_end(&interrupt, mean_score(setup, &bot->player, own.agent.salt, (size_t)games,
                                                mean, &interrupt.stop));
}

PyObject *agent_playout(AgentObject *self, ARGUMENTS) {
    UNPACK("playout", 1, "position", "games");
    const PositionObject *start = to_position(self->state, argument[0]);
    int games = 1;
    if (!start || (argument[1] && !to_int(self->state, argument[1], "games", 1, INT_MAX, &games)))
        return NULL;
    Setup setup = {&start->rules->rules, start->position, .max_plies = DEFAULT_MAX_PLIES};
    double mean = position_score(setup.rules, setup.start, setup.start.turn);
    Bot bot;
    bool ok = bot_open(&bot, (PyObject *)self, start->rules, setup.start.board, true) &&
              (position_is_over(setup.start) || play(&bot, self, &setup, games, &mean));
    bot_close(&bot);
    return ok ? PyFloat_FromDouble(mean) : NULL;
}
