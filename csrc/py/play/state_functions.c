/* States as arrays. A function that takes rows, as (rules, count, states, rolls or None), gives the
 * number that it did, and Python says what is wrong with the next. */
#include "py/bots/agent_lifecycle.h"

#include "engine/game/encode.h"
#include "engine/play/state_rows.h"
#include "engine/play/state_values.h"
#include "py/support/buffers.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "py/support/interrupt.h"

enum { FEW_ROWS = 64 };

/* Gives the rules, borrowed. */
static RulesObject *to_rows(const State *state, PyObject *tuple, Buffers *buffers,
                            StateRows *rows) {
    UNPACK_TUPLE("the rows", tuple, "rules", "count", "states", "rolls");
    RulesObject *rules = to_instance(state->types[TYPE_RULES], argument[0], "rules");
    size_t count;
    if (!rules || !to_size(state, argument[1], "count", SIZE_MAX >> 16, &count)) return NULL;
    *rows = (StateRows){&rules->rules, .count = count};
    rows->states = buffer_to_read(buffers, argument[2], count * STATE_WORDS, sizeof(TurnState));
    if (is_given(argument[3]))
        rows->rolls = buffer_to_read(buffers, argument[3], count, sizeof *rows->rolls);
    return buffers->failed ? NULL : rules;
}

static PyObject *finish(Buffers *buffers, bool ok, size_t done) {
    buffers_release(buffers);
    return ok ? PyLong_FromSize_t(done) : NULL;
}

static PyObject *pack_states(PyObject *module, ARGUMENTS) {
    UNPACK("pack_states", 2, "positions", "out");
    if (!to_instance(&PyTuple_Type, argument[0], "positions")) return NULL;
    size_t count = (size_t)PyTuple_Size(argument[0]);
    Buffers buffers = {0};
    PackedState *out =
        buffer_to_write(&buffers, argument[1], count * STATE_WORDS, sizeof(TurnState));
    bool ok = !buffers.failed;
    for (size_t i = 0; ok && i < count; i++) {
        const PositionObject *position =
            to_position(PyModule_GetState(module), PyTuple_GetItem(argument[0], (Py_ssize_t)i));
        ok = position && no_signal(i);
        if (ok) out[i] = state_pack(position->position);
    }
    buffers_release(&buffers);
    return none_if(ok);
}

static PyObject *unpack_states(PyObject *module, ARGUMENTS) {
    UNPACK("unpack_states", 2, "rows", "out");
    Buffers buffers = {0};
    StateRows rows;
    RulesObject *rules = to_rows(PyModule_GetState(module), argument[0], &buffers, &rows);
    bool ok = rules && to_instance(&PyList_Type, argument[1], "out");
    size_t done = 0;
    for (Turn turn; ok && done < rows.count && state_rows_turn(GENERAL, &rows, done, &turn);) {
        PyObject *position = position_new(rules, turn.position);
        ok = position && PyList_Append(argument[1], position) == 0 && no_signal(done++);
        Py_XDECREF(position);
    }
    return finish(&buffers, ok, done);
}

static PyObject *encode_states(PyObject *module, ARGUMENTS) {
    UNPACK("encode_states", 3, "rows", "kind", "out");
    const State *state = PyModule_GetState(module);
    Buffers buffers = {0};
    StateRows rows;
    int kind;
    if (!to_int(state, argument[1], "kind", AS_FEATURES, AS_MASKS, &kind) ||
        !to_rows(state, argument[0], &buffers, &rows))
        return finish(&buffers, false, 0);
    size_t size = encoded_size(kind), item = kind == AS_MASKS ? 1 : sizeof(float), done = 0;
    char *out = buffer_to_write(&buffers, argument[2], rows.count * size / item, item);
    if (buffers.failed) return finish(&buffers, false, 0);

    Interrupt interrupt;
    interrupt_begin(&interrupt, rows.count > FEW_ROWS);
    for (size_t due = 0; done == due && goes_on(&interrupt, done, rows.count);) {
        StateRows part = state_rows_from(rows, done, ROWS_BETWEEN_STOPS);
        due += part.count;
        done += states_encode(&part, kind, out + done * size);
    }
    return finish(&buffers, interrupt_end(&interrupt, STATUS_OK), done);
}

static PyObject *step_states(PyObject *module, ARGUMENTS) {
    UNPACK("step_states", 6, "rows", "actions", "states", "reward", "terminated", "same_turn");
    Buffers buffers = {0};
    StateRows rows;
    if (!to_rows(PyModule_GetState(module), argument[0], &buffers, &rows))
        return finish(&buffers, false, 0);
    const int64_t *actions = buffer_to_read(&buffers, argument[1], rows.count, sizeof *actions);
    StateSteps out;
    out.states =
        buffer_to_write(&buffers, argument[2], rows.count * STATE_WORDS, sizeof(TurnState));
    out.reward = buffer_to_write(&buffers, argument[3], rows.count, sizeof *out.reward);
    out.terminated = buffer_to_write(&buffers, argument[4], rows.count, 1);
    out.same_turn = buffer_to_write(&buffers, argument[5], rows.count, 1);
    if (buffers.failed) return finish(&buffers, false, 0);

    size_t done = 0;
    Interrupt interrupt;
    interrupt_begin(&interrupt, rows.count > FEW_ROWS);
    for (size_t due = 0; done == due && goes_on(&interrupt, done, rows.count);) {
        StateRows part = state_rows_from(rows, done, ROWS_BETWEEN_STOPS);
        due += part.count;
        done += states_step(&part, actions + done,
                            &(StateSteps){out.states + done, out.reward + done,
                                          out.terminated + done, out.same_turn + done});
    }
    return finish(&buffers, interrupt_end(&interrupt, STATUS_OK), done);
}

static PyObject *value_states(PyObject *module, ARGUMENTS) {
    UNPACK("value_states", 4, "rows", "agent", "out", "poll");
    const State *state = PyModule_GetState(module);
    AgentObject *agent = to_instance(state->types[TYPE_AGENT], argument[1], "agent");
    Buffers buffers = {0};
    StateRows rows;
    RulesObject *rules = agent ? to_rows(state, argument[0], &buffers, &rows) : NULL;
    if (!rules) return finish(&buffers, false, 0);
    float *out = buffer_to_write(&buffers, argument[2],
                                 rows.count * (rows.rolls ? ACTION_COUNT : 1), sizeof *out);
    BoundAgent bound = {0};
    size_t done = 0;
    bool ok = !buffers.failed && bound_agent_open(&bound, agent, rules, (Board){0}, false);
    if (ok) {
        Interrupt interrupt;
        interrupt_begin(&interrupt, bound_agent_is_slow(&bound) || rows.count > 1);
        interrupt.poll = is_given(argument[3]) ? argument[3] : NULL;
        interrupt.progress = &done;
        ok = interrupt_end(&interrupt,
                           states_value(&bound.agent, &rows, out, &done, &interrupt.stop));
    }
    bound_agent_close(&bound);
    return finish(&buffers, ok, done);
}

PyMethodDef state_functions[] = {
    {"pack_states", WITH_ARGUMENTS(pack_states),
     "pack_states($module, positions, out, /)\n--\n\nFill `out` with the positions' states."},
    {"unpack_states", WITH_ARGUMENTS(unpack_states),
     "unpack_states($module, rows, out, /)\n--\n\nAppend each row's Position to a list."},
    {"encode_states", WITH_ARGUMENTS(encode_states),
     "encode_states($module, rows, kind, out, /)\n--\n\nAs `encode`."},
    {"step_states", WITH_ARGUMENTS(step_states),
     "step_states($module, rows, actions, states, reward, terminated, same_turn, /)\n--\n\n"
     "Fill the last four with what each action leads to."},
    {"value_states", WITH_ARGUMENTS(value_states),
     "value_states($module, rows, agent, out, poll, /)\n--\n\n"
     "Fill `out` with the rows' values, or with rolls their actions'."},
    {NULL},
};
