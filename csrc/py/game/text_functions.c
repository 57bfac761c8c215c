/* Rules as text, and games and rules in words. senet/_records has the Python half. */
#include "game_lifecycle.h"

#include "engine/picture/scene.h"
#include "engine/text/narration.h"
#include "engine/text/rulebook.h"
#include "engine/text/rules_text.h"
#include "py/support/convert.h"
#include "py/support/errors.h"
#include "text_convert.h"

static const Rules *to_given_rules(PyObject *module, PyObject *object) {
    const State *state = PyModule_GetState(module);
    RulesObject *rules = to_instance(state->types[TYPE_RULES], object, "rules");
    return rules ? &rules->rules : NULL;
}

static PyObject *module_read_rules(PyObject *module, PyObject *object) {
    Slice text;
    RuleFields fields;
    Text fault = {0};
    if (!to_slice(object, "the rules", &text)) return NULL;
    if (!read_rules(text, &fields, &fault)) return raise_fault(&fault);
    return (PyObject *)rules_new(PyModule_GetState(module), fields);
}

static PyObject *module_read_field(PyObject *module, ARGUMENTS) {
    UNPACK("read_field", 2, "field", "text");
    Slice name, text;
    if (!to_slice(argument[0], "field", &name) || !to_slice(argument[1], "text", &text))
        return NULL;
    Text fault = {0};
    uint32_t value;
    const FieldInfo *info = read_field_name(name, &fault);
    if (!info || !read_field(text, info, &value, &fault)) return raise_fault(&fault);
    return field_value_new(PyModule_GetState(module), info, value);
}

static PyObject *module_rules_text(PyObject *module, PyObject *object) {
    const Rules *rules = to_given_rules(module, object);
    if (!rules) return NULL;
    Text text = {0};
    write_rules(&text, &rules->fields);
    return str_new(&text);
}

static PyObject *module_rulebook(PyObject *module, PyObject *object) {
    const Rules *rules = to_given_rules(module, object);
    if (!rules) return NULL;
    Rulebook book;
    PyObject *paragraphs =
        rulebook_write(&book, rules) ? PyTuple_New(book.count) : PyErr_NoMemory();
    for (int i = 0; paragraphs && i < book.count; i++) {
        const Paragraph *each = &book.paragraphs[i];
        PyObject *row = Py_BuildValue("iss", each->house, each->heading, text_string(&each->words));
        if (!row || PyTuple_SetItem(paragraphs, i, row) < 0) Py_CLEAR(paragraphs);
    }
    rulebook_free(&book);
    return paragraphs;
}

static PyObject *module_dice_name(PyObject *module, PyObject *object) {
    const Rules *rules = to_given_rules(module, object);
    return rules ? PyUnicode_FromString(dice_name(rules)) : NULL;
}

static bool to_names(PyObject *const objects[2], const char *names[2]) {
    return (names[LIGHT] = to_text(objects[LIGHT], "light's name", NULL)) &&
           (names[DARK] = to_text(objects[DARK], "dark's name", NULL));
}

static PyObject *module_describe_position(PyObject *module, ARGUMENTS) {
    UNPACK("describe_position", 3, "position", "light", "dark");
    const PositionObject *given = to_position(PyModule_GetState(module), argument[0]);
    const char *players[2];
    if (!given || !to_names(argument + 1, players)) return NULL;
    Text text = {0};
    describe_position(&text, &given->rules->rules, given->position, players);
    return str_new(&text);
}

/* From a position and one of its moves. Gives the rules. */
static const Rules *to_ply(PyObject *module, PyObject *const objects[2], Ply *ply) {
    PositionObject *before = to_position(PyModule_GetState(module), objects[0]);
    if (!before || !to_move_of(before, objects[1], &ply->move)) return NULL;
    ply->before = before->position;
    return &before->rules->rules;
}

static PyObject *module_describe_move(PyObject *module, ARGUMENTS) {
    UNPACK("describe_move", 2, "position", "move");
    Ply ply;
    const Rules *rules = to_ply(module, argument, &ply);
    if (!rules) return NULL;
    Text text = {0};
    describe_move(&text, rules, ply);
    return str_new(&text);
}

static PyObject *module_describe_ply(PyObject *module, ARGUMENTS) {
    UNPACK("describe_ply", 3, "position", "move", "mover");
    Ply ply;
    const Rules *rules = to_ply(module, argument, &ply);
    const char *mover = rules ? to_text(argument[2], "the mover's name", NULL) : NULL;
    if (!mover) return NULL;
    Text text = {0};
    describe_ply(&text, rules, ply, mover);
    return str_new(&text);
}

static PyObject *describe_game(PyObject *module, ARGUMENTS,
                               void (*describe)(Text *, const Game *, const char *const[2])) {
    UNPACK("describe", 3, "game", "light", "dark");
    GameObject *game = to_game(PyModule_GetState(module), argument[0]);
    const char *players[2];
    if (!game || !to_names(argument + 1, players)) return NULL;
    Text text = {0};
    LOCK(game);
    describe(&text, &game->game, players);
    UNLOCK();
    return str_new(&text);
}

static PyObject *module_describe_opening(PyObject *module, ARGUMENTS) {
    return describe_game(module, args, nargs, kwnames, describe_opening);
}

static PyObject *module_describe_result(PyObject *module, ARGUMENTS) {
    return describe_game(module, args, nargs, kwnames, describe_result);
}

static PyObject *module_unknown(PyObject *module, ARGUMENTS) {
    UNPACK("unknown", 3, "what", "word", "words");
    const char *what = to_text(argument[0], "what", NULL);
    if (!what || !to_instance(&PyUnicode_Type, argument[1], "word") ||
        !to_instance(&PyTuple_Type, argument[2], "words"))
        return NULL;
    Py_ssize_t count = PyTuple_Size(argument[2]);
    const char **words = (const char **)PyMem_Calloc((size_t)count + 1, sizeof *words);
    if (!words) return PyErr_NoMemory();
    bool ok = true;
    for (Py_ssize_t i = 0; ok && i < count; i++)
        ok = (words[i] = to_text(PyTuple_GetItem(argument[2], i), "a word", NULL)) != NULL;
    PyObject *message = ok ? unknown_message(what, argument[1], words, (int)count) : NULL;
    PyMem_Free((void *)words);
    return message;
}

/* By default, to the room that a player's name has on the board. */
static PyObject *module_shorten(PyObject *module, ARGUMENTS) {
    UNPACK("shorten", 1, "name", "room");
    Slice name;
    int room = NAME_ROOM;
    if (!to_slice(argument[0], "name", &name) ||
        (is_given(argument[1]) &&
         !to_int(PyModule_GetState(module), argument[1], "room", 0, INT_MAX, &room)))
        return NULL;
    Text text = {0};
    text_add_shortened(&text, name, room);
    return str_new(&text);
}

PyMethodDef text_functions[] = {
    {"unknown", WITH_ARGUMENTS(module_unknown), NULL},
    {"shorten", WITH_ARGUMENTS(module_shorten), NULL},
    {"read_rules", module_read_rules, METH_O, NULL},
    {"read_field", WITH_ARGUMENTS(module_read_field), NULL},
    {"rules_text", module_rules_text, METH_O, NULL},
    {"rulebook", module_rulebook, METH_O, NULL},
    {"dice_name", module_dice_name, METH_O, NULL},
    {"describe_position", WITH_ARGUMENTS(module_describe_position), NULL},
    {"describe_move", WITH_ARGUMENTS(module_describe_move), NULL},
    {"describe_ply", WITH_ARGUMENTS(module_describe_ply), NULL},
    {"describe_opening", WITH_ARGUMENTS(module_describe_opening), NULL},
    {"describe_result", WITH_ARGUMENTS(module_describe_result), NULL},
    {NULL},
};
