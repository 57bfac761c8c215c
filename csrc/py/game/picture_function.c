/* What a picture of the board shows. senet/_drawing/scene.py is the Python half. */
#include "objects.h"

#include "engine/picture/scene.h"
#include "py/support/convert.h"
#include "text_convert.h"

/* `origin` is the Position that the move was made in or, if that is not known, the mover's side. */
static bool to_last_ply(const State *state, PyObject *move, PyObject *origin, Scene *scene) {
    if (!is_given(move)) return true;
    if (!PyObject_TypeCheck(origin, state->types[TYPE_POSITION])) {
        const MoveObject *given = to_instance(state->types[TYPE_MOVE], move, "last_move");
        if (given) scene->last.move = given->move;
        return given && to_side(state, origin, "the mover", &scene->last.before.turn);
    }
    PositionObject *before = (PositionObject *)origin;
    if (memcmp(&before->rules->rules.fields, &scene->rules->fields, sizeof(RuleFields)) != 0) {
        PyErr_SetString(PyExc_ValueError, "the last move was made under other rules");
        return false;
    }
    scene->last.before = before->position;
    scene->knows_before = true;
    return to_move_of(before, move, &scene->last.move);
}

static bool to_layout(PyObject *object, Layout *layout) {
    size_t size;
    const uint8_t *bytes = to_bytes(object, "layout", &size);
    if (!bytes) return false;
    if (size == sizeof *layout) memcpy(layout, bytes, size);
    else PyErr_Format(PyExc_ValueError, "a layout has %zu bytes", sizeof *layout);
    return size == sizeof *layout;
}

/* Gives the layers and the text alternative. */
static PyObject *module_compose_scene(PyObject *module, ARGUMENTS) {
    UNPACK("compose_scene", 12, "position", "layout", "light", "dark", "roll", "faces",
           "light_marks", "dark_marks", "last_move", "origin", "shows_moves", "ranking");
    const State *state = PyModule_GetState(module);
    const PositionObject *given = to_position(state, argument[0]);
    if (!given) return NULL;
    Scene scene = {.rules = &given->rules->rules, .position = given->position};
    scene.faces = UNKNOWN_FACES;
    Layout layout;
    if (!to_layout(argument[1], &layout) ||
        (is_given(argument[4]) && !to_roll(state, scene.rules->dice, argument[4], &scene.roll)) ||
        (is_given(argument[5]) && !to_int(state, argument[5], "faces", 0, 15, &scene.faces)) ||
        !to_last_ply(state, argument[8], argument[9], &scene) ||
        !to_flag(state, argument[10], "shows_moves", &scene.shows_moves))
        return NULL;
    for (Side side = LIGHT; side <= DARK; side++) {
        scene.names[side] = to_text(argument[2 + side], "a name", NULL);
        if (!scene.names[side] ||
            !to_int(state, argument[6 + side], "marks", 0, ALL_MARKS, &scene.marks[side]))
            return NULL;
    }
    scene.ranking = to_text(argument[11], "ranking", NULL);
    if (!scene.ranking) return NULL;

    Text layers = {0}, description = {0};
    write_layers(&layers, &scene, &layout);
    PyObject *first = str_new(&layers);
    if (!first) return NULL;
    describe_scene(&description, &scene);
    return Py_BuildValue("NN", first, str_new(&description));
}

PyMethodDef picture_functions[] = {
    {"compose_scene", WITH_ARGUMENTS(module_compose_scene), NULL},
    {NULL},
};
