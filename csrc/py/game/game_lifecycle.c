#include "game_lifecycle.h"

#include "py/support/convert.h"
#include "py/support/pickling.h"

/* A game being put together, apart from the object so that a failure changes nothing. */
typedef struct {
    RulesObject *rules;
    SticksObject *sticks;
    Game game;
} Draft;

static void draft_free(Draft *draft) {
    game_free(&draft->game);
    Py_XDECREF((PyObject *)draft->rules);
    Py_XDECREF((PyObject *)draft->sticks);
}

/* Exchanges the draft with what the object has. */
static void adopt(GameObject *self, Draft *draft) {
    LOCK(self);
    Draft old = {self->rules, self->sticks, self->game};
    self->rules = draft->rules;
    self->sticks = draft->sticks;
    self->game = draft->game;
    *draft = old;
    UNLOCK();
}

static bool enough_memory(bool ok) {
    if (!ok) PyErr_NoMemory();
    return ok;
}

static bool draft_script(const State *state, Draft *draft, PyObject *rolls) {
    PyObject *items = to_tuple(rolls, "rolls", MAX_SCRIPT);
    bool ok = items != NULL;
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(items); i++) {
        Roll roll;
        ok = to_roll(state, draft->rules->rules.dice, PyTuple_GetItem(items, i), &roll) &&
             enough_memory(list_append(&draft->game.script, &(uint8_t){(uint8_t)roll}, 1));
    }
    Py_XDECREF(items);
    return ok;
}

/* Begins a draft that has its setup. */
static bool draft_begin(const State *state, Draft *draft, PyObject *seed, PyObject *rolls) {
    Game *game = &draft->game;
    if (is_given(rolls) && !draft_script(state, draft, rolls)) return false;
    game->seeded = is_given(seed) || !is_given(rolls);
    if (game->seeded) {
        if (!(draft->sticks = sticks_new(state->types[TYPE_STICKS], seed))) return false;
        game->sticks = draft->sticks->sticks;
    }
    if (!game_can_begin(game)) return fail(PyExc_ValueError, CONTEST_NEEDS_THROWS);
    return enough_memory(game_begin(game));
}

PyObject *game_tp_new(PyTypeObject *type, PyObject *args, PyObject *kwargs) {
    GameObject *self = object_new(type);
    if (self) self->state = state_of(type);
    return (PyObject *)self;
}

static PyObject *initialise(GameObject *self, PyObject *args, PyObject *kwargs) {
    UNPACK_CALL("Game", 0, 1, "rules", "seed", "first", "position", "rolls", "skip_forced",
                "max_plies");
    Draft draft = {0};
    bool ok = (!argument[5] ||
               to_flag(self->state, argument[5], "skip_forced", &draft.game.skip_forced)) &&
              (draft.rules = to_setup(self->state, argument[0], argument[2], argument[3],
                                      argument[6], &draft.game.setup)) &&
              draft_begin(self->state, &draft, argument[1], argument[4]);
    if (ok) adopt(self, &draft);
    draft_free(&draft);
    return none_if(ok);
}

int game_tp_init(GameObject *self, PyObject *args, PyObject *kwargs) {
    return succeeded(initialise(self, args, kwargs)) ? 0 : -1;
}

void game_dealloc(GameObject *self) {
    draft_free(&(Draft){self->rules, self->sticks, self->game});
    object_free(self);
}

GameObject *to_game(const State *state, PyObject *object) {
    GameObject *game = to_instance(state->types[TYPE_GAME], object, "a game");
    return game && game_is_ready(game) ? game : NULL;
}

PyObject *game_from_record(State *state, Record *record) {
    Draft draft = {rules_new(state, record->rules.fields), NULL, record->game};
    record->game = (Game){0};
    bool ok = draft.rules != NULL;
    if (ok) draft.game.setup.rules = &draft.rules->rules;
    if (ok && draft.game.seeded) {
        PyObject *seed = PyBytes_FromStringAndSize((const char *)record->seed.bytes,
                                                   (Py_ssize_t)record->seed.size);
        ok = seed && (draft.sticks = sticks_new(state->types[TYPE_STICKS], seed));
        Py_XDECREF(seed);
    }
    PyObject *game = ok ? game_tp_new(state->types[TYPE_GAME], NULL, NULL) : NULL;
    if (game) adopt((GameObject *)game, &draft);
    draft_free(&draft);
    return game;
}

static bool copy_attributes(GameObject *from, PyObject *to) {
    if (Py_TYPE(to) == from->state->types[TYPE_GAME]) return true;
    PyObject *attributes = get_attributes((PyObject *)from);
    bool ok = attributes && set_attributes(to, attributes);
    Py_XDECREF(attributes);
    return ok;
}

PyObject *game_duplicate(GameObject *self, SticksObject *sticks) {
    Draft draft = {new_ref(self->rules), new_ref(sticks ? sticks : self->sticks)};
    bool ok = sticks ? game_fork(&self->game, &sticks->sticks, &draft.game)
                     : game_copy(&self->game, &draft.game);
    PyObject *copy = enough_memory(ok) ? game_tp_new(Py_TYPE((PyObject *)self), NULL, NULL) : NULL;
    if (copy) adopt((GameObject *)copy, &draft);
    draft_free(&draft);
    if (copy && !copy_attributes(self, copy)) Py_CLEAR(copy);
    return copy;
}

PyObject *game_getstate(GameObject *self) {
    PyObject *attributes = get_attributes((PyObject *)self);
    if (!attributes) return NULL;

    /* None of these allocations can set off the collector, and so code that changes the game. */
    const Game *game = &self->game;
    PyObject *start = position_new(self->rules, game->setup.start);
    PyObject *script =
        PyBytes_FromStringAndSize((const char *)game->script.bytes, (Py_ssize_t)game->script.size);
    PyObject *actions = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)game_ply_count(game));
    for (size_t i = 0; actions && i < game_ply_count(game); i++)
        PyBytes_AsString(actions)[i] = (char)game_plies(game)[i].move.source;
    Side resigned = game->outcome == OUTCOME_RESIGN ? other_side(game->winner) : NOBODY;
    return Py_BuildValue(
        "i(NNI)NNNNNN", PICKLE_VERSION, start, PyBool_FromLong(game->setup.by_throw),
        game->setup.max_plies, new_ref_or_none(self->sticks ? self->sticks->seed : NULL), script,
        actions, PyBool_FromLong(game->skip_forced), side_new(self->state, resigned), attributes);
}

static bool damaged(void) { return fail(PyExc_ValueError, "this pickled Game is damaged"); }

static bool replay(Game *game, const uint8_t *actions, size_t count) {
    for (size_t i = game_ply_count(game); i < count; i++) {
        if (!game->roll || actions[i] > LAST_HOUSE ||
            !(legal_actions(game->options) & HOUSE(actions[i])))
            return damaged();
        if (!enough_memory(game_play(
                game, move_of(game->setup.rules, game->position.board, game->options, actions[i]))))
            return false;
    }
    return true;
}

static bool resign(const State *state, Game *game, PyObject *resigned) {
    Side side;
    if (resigned == Py_None) return true;
    if (!to_side(state, resigned, "the side that resigned", &side)) return false;
    if (game->outcome != IN_PLAY) return damaged();
    game_resign(game, side);
    return true;
}

PyObject *game_setstate(GameObject *self, PyObject *saved) {
    if (!check_saved(saved, "Game")) return NULL;
    UNPACK_TUPLE("a pickled Game", saved, "version", "setup", "seed", "script", "actions",
                 "skip_forced", "resigned", "attributes");
    size_t count;
    bool skip_forced;
    const uint8_t *actions = to_bytes(argument[4], "the actions", &count);
    if (!actions || !to_bytes(argument[3], "the script", NULL) ||
        !to_flag(self->state, argument[5], "skip_forced", &skip_forced))
        return NULL;
    Draft draft = {0};
    PyObject *rolls = PyObject_GetIter(argument[3]);
    bool ok = rolls && (draft.rules = unpack_setup(self->state, argument[1], &draft.game.setup)) &&
              draft_begin(self->state, &draft, argument[2], rolls) &&
              replay(&draft.game, actions, count) &&
              resign(self->state, &draft.game, argument[6]) &&
              (!skip_forced || enough_memory(game_skip_forced(&draft.game))) &&
              set_attributes((PyObject *)self, argument[7]);
    if (ok) adopt(self, &draft);
    draft_free(&draft);
    Py_XDECREF(rolls);
    return none_if(ok);
}
