/* A rule set's compiled masks, for the move generator in JAX. */
#include "py/game/objects.h"

#include "py/support/convert.h"

#define MASK(member) {#member, offsetof(Rules, member), sizeof(((Rules *)NULL)->member)}

static const struct {
    const char *name;
    size_t offset, size;
} MASKS[] = {
    MASK(walks),         MASK(drowns),       MASK(exits),       MASK(retreats),
    MASK(safe),          MASK(protectable),  MASK(wall_houses), MASK(wall_reach),
    MASK(exit_locks),    MASK(again),        MASK(stops),       MASK(must_leave),
    MASK(bonuses),       MASK(no_back_hit),  MASK(hit_swaps),   MASK(hit_restarts),
    MASK(hit_captures),  MASK(victim_falls), MASK(mover_falls), MASK(returning),
    MASK(holds_fallen),  MASK(bars_falls),   MASK(trap),        MASK(freezes),
    MASK(fall_restarts), MASK(rescues),
};

static PyObject *rule_masks(PyObject *module, PyObject *object) {
    const State *state = PyModule_GetState(module);
    const RulesObject *rules = to_instance(state->types[TYPE_RULES], object, "rules");
    PyObject *masks = rules ? PyDict_New() : NULL;
    for (size_t i = 0; masks && i < sizeof MASKS / sizeof *MASKS; i++) {
        PyObject *bytes = PyBytes_FromStringAndSize((const char *)&rules->rules + MASKS[i].offset,
                                                    (Py_ssize_t)MASKS[i].size);
        if (!bytes || PyDict_SetItemString(masks, MASKS[i].name, bytes) < 0) Py_CLEAR(masks);
        Py_XDECREF(bytes);
    }
    return masks;
}

PyMethodDef mask_functions[] = {
    {"rule_masks", rule_masks, METH_O,
     "rule_masks($module, rules, /)\n--\n\n"
     "The members of Rules in csrc/engine/game/rules.h, by name, each as the bytes of uint32s."},
    {NULL},
};
