/* Why one move is better than another. */
#include "py/bots/agent_lifecycle.h"

#include "engine/analysis/reasons.h"
#include "py/game/referee.h"
#include "py/game/text_convert.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

static bool to_rivals(const State *state, const PositionObject *position, PyObject *better,
                      PyObject *worse, Rivals *rivals) {
    if (!is_a(state, better, TYPE_MOVE)) return wrong_type("the better move", "a Move", better);
    Situation situation = {&position->rules->rules, position->position,
                           ((MoveObject *)better)->move.roll, position_is_over(position->position)};
    rivals->position = position->position;
    if (!is_roll(situation.rules, situation.roll))
        return fail(PyExc_ValueError, "these rules have no roll of %d", situation.roll);
    return to_legal_move(state, &situation, better, &rivals->better) &&
           to_legal_move(state, &situation, worse, &rivals->worse);
}

static PyObject *reasons_new(const Rules *rules, const Rivals *rivals, const Causes *causes) {
    PyObject *reasons = PyTuple_New(causes->count);
    Text whole = {0};
    for (int i = 0; reasons && i < causes->count; i++) {
        const Cause *cause = &causes->of[i];
        Text text = {0};
        write_reason(&text, rules, rivals, cause);
        PyObject *reason = Py_BuildValue("Nsd", str_new(&text), mistake_kind(rules, rivals, cause),
                                         (double)cause->share);
        if (!reason || PyTuple_SetItem(reasons, i, reason) < 0) Py_CLEAR(reasons);
    }
    if (!reasons) return NULL;
    write_reasons(&whole, rules, rivals, causes);
    return Py_BuildValue("sNN", mistake_kind(rules, rivals, causes->count ? causes->of : NULL),
                         str_new(&whole), reasons);
}

static PyObject *find_reasons(PyObject *module, ARGUMENTS) {
    UNPACK("find_reasons", 5, "judge", "position", "better", "worse", "only_main");
    const State *state = PyModule_GetState(module);
    AgentObject *judge = to_instance(state->types[TYPE_AGENT], argument[0], "judge");
    const PositionObject *position = judge ? to_position(state, argument[1]) : NULL;
    Rivals rivals;
    BoundAgent bound;
    bool only_main;
    if (!position || !to_rivals(state, position, argument[2], argument[3], &rivals) ||
        !to_flag(state, argument[4], "only_main", &only_main) ||
        !bound_agent_open(&bound, judge, position->rules, position->position.board, false))
        return NULL;
    const Rules *rules = &position->rules->rules;
    Causes causes;
    Interrupt interrupt;
    interrupt_begin(&interrupt, true);
    Search search = {rules, bound.agent.evaluator, &interrupt.stop};
    bool ok = interrupt_end(&interrupt, find_causes(&search, &rivals, only_main, &causes));
    bound_agent_close(&bound);
    return ok ? reasons_new(rules, &rivals, &causes) : NULL;
}

PyMethodDef reason_functions[] = {
    {"find_reasons", WITH_ARGUMENTS(find_reasons),
     "find_reasons($module, judge, position, better, worse, only_main, /)\n--\n\n"
     "Why one Move beats another: (the kind of mistake, all that is to be said, the reasons).\n\n"
     "Each reason is (its sentence, its kind, its share of the gap)."},
    {NULL},
};
