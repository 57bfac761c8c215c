#include "game_lifecycle.h"

#include "engine/text/record_writer.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/pickling.h"
#include "text_convert.h"

/* Defines a method whose body runs only on a game that is ready, and locked. */
#define GAME_METHOD(name)                                                                          \
    static PyObject *name##_body(GameObject *self, ARGUMENTS);                                     \
    static PyObject *name(GameObject *self, ARGUMENTS) {                                           \
        PyObject *result;                                                                          \
        LOCK(self);                                                                                \
        result = game_is_ready(self) ? name##_body(self, args, nargs, kwnames) : NULL;             \
        UNLOCK();                                                                                  \
        return result;                                                                             \
    }                                                                                              \
    static PyObject *name##_body(GameObject *self, ARGUMENTS)

/* Reading the object may change the game. */
static bool to_next_move(GameObject *self, PyObject *object, Move *move) {
    const Game *game = &self->game;
    if (Py_TYPE(object) == self->state->types[TYPE_MOVE] && game->roll) {
        *move = ((MoveObject *)object)->move;
        if (is_among(game->setup.rules, game->position.board, game->options, *move)) return true;
    }
    Attempt attempt;
    if (!to_attempt(self->state, object, &attempt)) return false;
    Situation situation = game_situation(game);
    return referee(&situation, &attempt, move);
}

GAME_METHOD(method_play) {
    UNPACK("play", 1, "move");
    Move move;
    if (!to_next_move(self, argument[0], &move)) return NULL;
    return game_play(&self->game, move) ? move_new(self->state, move) : PyErr_NoMemory();
}

GAME_METHOD(method_set_roll) {
    UNPACK("set_roll", 1, "roll");
    Situation situation = {0};
    if (!to_roll(self->state, self->rules->rules.dice, argument[0], &situation.roll)) return NULL;
    if (!is_roll(&self->rules->rules, situation.roll))
        return PyErr_Format(PyExc_ValueError, "the game's dice changed while the roll was read");
    situation.over = self->game.outcome != IN_PLAY;
    if (!check_in_play(&situation)) return NULL;
    if (self->game.roll)
        return PyErr_Format(PyExc_ValueError,
                            "a %d is already in hand: set_roll is for a game with rolls= and no "
                            "seed, once they have run out",
                            self->game.roll);
    return game_set_roll(&self->game, situation.roll) ? new_ref(Py_None) : PyErr_NoMemory();
}

GAME_METHOD(method_undo) {
    UNPACK_NOTHING("undo");
    if (game_undo(&self->game)) return new_ref(Py_None);
    return PyErr_Format(PyExc_ValueError, "there is nothing to undo");
}

GAME_METHOD(method_resign) {
    UNPACK("resign", 0, "side");
    Side side = self->game.position.turn;
    if (is_given(argument[0]) && !to_side(self->state, argument[0], "side", &side)) return NULL;
    if (!check_in_play(&(Situation){.roll = 1, .over = self->game.outcome != IN_PLAY})) return NULL;
    game_resign(&self->game, side);
    return new_ref(Py_None);
}

GAME_METHOD(method_copy) {
    UNPACK_NOTHING("copy");
    return game_duplicate(self, NULL);
}

GAME_METHOD(method_fork) {
    UNPACK("fork", 0, "seed");
    SticksObject *sticks = sticks_new(self->state->types[TYPE_STICKS], argument[0]);
    PyObject *fork = sticks ? game_duplicate(self, sticks) : NULL;
    Py_XDECREF((PyObject *)sticks);
    return fork;
}

GAME_METHOD(method_skip_forced) {
    return game_skip_forced(&self->game) ? new_ref(Py_None) : PyErr_NoMemory();
}

GAME_METHOD(method_getstate) { return game_getstate(self); }

GAME_METHOD(method_to_record) {
    UNPACK_NOTHING("to_record");
    Text text = {0};
    write_record(&text, &self->game, game_seed(self));
    return str_new(&text);
}

DELEGATE(method_save, "save_game")
DELEGATE(method_from_record, "from_record")
DELEGATE(method_load, "load_game")
DELEGATE(method_replay, "replay")

typedef PyObject *Getter(GameObject *self);

/* Every attribute goes through here, with its own function as the closure. */
static PyObject *get(GameObject *self, void *function) {
    PyObject *result;
    LOCK(self);
    result = game_is_ready(self) ? ((Getter *)function)(self) : NULL;
    UNLOCK();
    return result;
}

static PyObject *get_position(GameObject *self) {
    return position_new(self->rules, self->game.position);
}

static PyObject *get_start(GameObject *self) {
    return position_new(self->rules, game_start(&self->game));
}

static PyObject *get_turn(GameObject *self) {
    return side_new(self->state, self->game.position.turn);
}

static PyObject *get_roll(GameObject *self) {
    return new_ref(self->game.roll ? kept_number(self->state, self->game.roll) : Py_None);
}

static PyObject *get_due_roll(GameObject *self) {
    return PyLong_FromLong(game_roll_at(&self->game, game_throw_number(&self->game)));
}

static PyObject *get_faces(GameObject *self) {
    return self->game.faces == NO_FACES ? new_ref(Py_None) : faces_new((Faces)self->game.faces);
}

static PyObject *get_last_faces(GameObject *self) {
    const Game *game = &self->game;
    int faces = game_ply_count(game) ? game_faces_at(game, game_throw_number(game) - 1) : NO_FACES;
    return faces == NO_FACES ? new_ref(Py_None) : faces_new((Faces)faces);
}

static PyObject *get_throw_number(GameObject *self) {
    return PyLong_FromSize_t(game_throw_number(&self->game));
}

static PyObject *get_legal_moves(GameObject *self) {
    const Game *game = &self->game;
    if (!game->roll) return PyTuple_New(0);
    return moves_new(self->state, game->setup.rules, game->position.board, game->options);
}

/* Making a tuple can set off the collector, and so code that changes the game: hence the loop. */
static PyObject *tuple_for(GameObject *self, size_t (*length)(const Game *)) {
    PyObject *tuple = NULL;
    do {
        Py_XDECREF(tuple);
        tuple = PyTuple_New((Py_ssize_t)length(&self->game));
    } while (tuple && (size_t)PyTuple_Size(tuple) != length(&self->game));
    return tuple;
}

static size_t history_length(const Game *game) { return game_ply_count(game); }

static PyObject *get_history(GameObject *self) {
    PyObject *moves = tuple_for(self, history_length);
    for (Py_ssize_t i = 0; moves && i < PyTuple_Size(moves); i++)
        PyTuple_SetItem(moves, i, move_new(self->state, game_plies(&self->game)[i].move));
    return moves;
}

static size_t opening_length(const Game *game) {
    return game->opening_misses + game->setup.by_throw;
}

static PyObject *get_opening_rolls(GameObject *self) {
    PyObject *rolls = tuple_for(self, opening_length);
    for (Py_ssize_t i = 0; rolls && i < PyTuple_Size(rolls); i++)
        PyTuple_SetItem(rolls, i, PyLong_FromLong(game_roll_at(&self->game, (size_t)i)));
    return rolls;
}

static PyObject *get_seed(GameObject *self) {
    return new_ref_or_none(self->sticks ? self->sticks->seed : NULL);
}

static PyObject *get_sticks(GameObject *self) { return new_ref_or_none(self->sticks); }

static PyObject *get_rules(GameObject *self) { return new_ref(self->rules); }

static PyObject *get_max_plies(GameObject *self) {
    return PyLong_FromLong(self->game.setup.max_plies);
}

static PyObject *get_skip_forced(GameObject *self) {
    return PyBool_FromLong(self->game.skip_forced);
}

static PyObject *get_is_over(GameObject *self) {
    return PyBool_FromLong(self->game.outcome != IN_PLAY);
}

static PyObject *get_winner(GameObject *self) { return side_new(self->state, self->game.winner); }

static PyObject *get_outcome(GameObject *self) {
    Outcome outcome = self->game.outcome;
    return Py_BuildValue("z", outcome == IN_PLAY ? NULL : OUTCOME_NAMES[outcome]);
}

static PyObject *get_script(GameObject *self) {
    return PyBytes_FromStringAndSize((const char *)self->game.script.bytes,
                                     (Py_ssize_t)self->game.script.size);
}

static PyObject *describe(GameObject *self) {
    const Game *game = &self->game;
    char board[POSITION_TEXT_SIZE], status[64];
    write_position(game->setup.rules, game->position, board);
    const char *side = SIDE_NAMES[game->position.turn];
    if (game->roll) snprintf(status, sizeof status, "%s to play a %d", side, game->roll);
    else if (game->outcome == IN_PLAY) snprintf(status, sizeof status, "%s to throw", side);
    else if (game->winner == NOBODY) snprintf(status, sizeof status, "drawn");
    else snprintf(status, sizeof status, "%s has won", SIDE_NAMES[game->winner]);
    size_t plies = game_ply_count(game);
    return PyUnicode_FromFormat("<Game: '%s' after %zu %s, %s>", board, plies,
                                plies == 1 ? "ply" : "plies", status);
}

static PyObject *game_repr(GameObject *self) {
    return self->rules ? get(self, describe) : PyUnicode_FromString("<Game: not initialised>");
}

#define ATTRIBUTE(name, function, doc) {name, (getter)get, NULL, doc, function}

static PyGetSetDef getset[] = {
    ATTRIBUTE("position", get_position, "The present Position."),
    ATTRIBUTE("start", get_start, "The Position before the first ply."),
    ATTRIBUTE("turn", get_turn, "The side to throw."),
    ATTRIBUTE("roll", get_roll,
              "The roll in hand. None once the game is over, or if it waits for set_roll."),
    ATTRIBUTE("faces", get_faces,
              "The four sticks of the roll in hand. None with a die, or if the roll did not come "
              "from the seed."),
    ATTRIBUTE("throw_number", get_throw_number,
              "The number of the throw in hand, or of the next one."),
    ATTRIBUTE(
        "legal_moves", get_legal_moves,
        "The Moves for the roll in hand. If nothing can move, there is one pass. With no roll in "
        "hand, there are none."),
    ATTRIBUTE("history", get_history, "The Moves so far, passes included."),
    ATTRIBUTE("opening_rolls", get_opening_rolls,
              "With first='throw', the opening contest's rolls, ending with the 1; else ()."),
    ATTRIBUTE("seed", get_seed, "The seed as bytes, or None."),
    ATTRIBUTE("sticks", get_sticks, "The seed's Sticks, or None."),
    ATTRIBUTE("rules", get_rules, "The Rules."),
    ATTRIBUTE("max_plies", get_max_plies, "The number of plies after which the game is drawn."),
    ATTRIBUTE("skip_forced", get_skip_forced,
              "Whether a ply with only one legal move plays itself."),
    ATTRIBUTE("is_over", get_is_over, "Whether the game has ended."),
    ATTRIBUTE("winner", get_winner, "The side that has won, or None."),
    ATTRIBUTE("outcome", get_outcome,
              "None while in play, then 'home', 'count', 'resign' or 'ply_cap'."),
    ATTRIBUTE("_due_roll", get_due_roll, "The roll of throw_number, even after the end; or 0."),
    ATTRIBUTE("_last_faces", get_last_faces, "As `faces`, for the last ply."),
    ATTRIBUTE("_script", get_script, NULL),
    {NULL},
};

static PyMethodDef methods[] = {
    {"play", WITH_ARGUMENTS(method_play),
     "play($self, move)\n--\n\n"
     "Play a Move, an action or text such as '12-15', throw the next sticks, and return the "
     "Move.\n\n"
     "If the move is illegal, an IllegalMoveError names the rule that bars it."},
    {"set_roll", WITH_ARGUMENTS(method_set_roll),
     "set_roll($self, roll)\n--\n\nGive the next roll to a game whose rolls have run out, as "
     "when real sticks are thrown."},
    {"undo", WITH_ARGUMENTS(method_undo),
     "undo($self)\n--\n\n"
     "Take back a resignation, or else the last ply: with skip_forced, the last real choice.\n\n"
     "The throws stay the same. If there is nothing to take back, it raises ValueError."},
    {"resign", WITH_ARGUMENTS(method_resign),
     "resign($self, side=None)\n--\n\nEnd the game as a loss for `side`: by default, the side to "
     "throw."},
    {"copy", WITH_ARGUMENTS(method_copy),
     "copy($self)\n--\n\nA copy of the game, with the same future throws."},
    {"fork", WITH_ARGUMENTS(method_fork),
     "fork($self, seed=None)\n--\n\nA copy with the same past and the same roll in hand, whose "
     "later throws come from `seed`."},
    {"to_record", WITH_ARGUMENTS(method_to_record),
     "to_record($self)\n--\n\nThe game as text that from_record reads."},
    {"save", DELEGATED_METHOD(method_save),
     "save($self, path)\n--\n\nWrite the game's record to a file, atomically.\n\n"
     "If the file holds a record of the same game, its titles and comments are kept."},
    {"from_record", DELEGATED_METHOD(method_from_record) | METH_CLASS,
     "from_record($type, text, *, skip_forced=False)\n--\n\n"
     "Read a game from its record, in senet's format or that of Perl's Game::Senet.\n\n"
     "A RecordError names the line that is wrong."},
    {"load", DELEGATED_METHOD(method_load) | METH_CLASS,
     "load($type, path, *, skip_forced=False)\n--\n\nRead a game from the record in a UTF-8 file, "
     "as from_record does."},
    {"replay", DELEGATED_METHOD(method_replay),
     "replay($self, **options)\n--\n\nA page that steps through the game, and shows itself in a "
     "notebook."},
    {"_skip_forced", WITH_ARGUMENTS(method_skip_forced), NULL},
    {"_repr_svg_", NO_ARGUMENTS(svg_of), NULL},
    {"__getstate__", WITH_ARGUMENTS(method_getstate), NULL},
    {"__setstate__", (PyCFunction)game_setstate, METH_O, NULL},
    {"__reduce__", NO_ARGUMENTS(reduce_to_state), NULL},
    {NULL},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Game(rules=None, *, seed=None, first=None, position=None, rolls=None, "
                "skip_forced=False, max_plies=10000)\n--\n\n"
                "One game, with its sticks and its past. The first throw is made at once.\n\n"
                "rules: Rules or a set's name; by default 'standard'.\n"
                "seed: decides the throws. None draws a fresh one, unless `rolls` is given.\n"
                "first: LIGHT (the default), DARK, or 'throw' for an opening contest.\n"
                "position: a Position to start from, with its own rules and side to throw.\n"
                "rolls: the first throws' rolls. With no seed, set_roll gives the later ones.\n"
                "skip_forced: play at once every ply that has only one legal move.\n"
                "max_plies: the game is drawn after this many plies, at most a million."},
    {Py_tp_new, game_tp_new},
    {Py_tp_init, game_tp_init},
    {Py_tp_dealloc, game_dealloc},
    {Py_tp_repr, game_repr},
    {Py_tp_getset, getset},
    {Py_tp_methods, methods},
    {0, NULL},
};

PyType_Spec game_spec = {"senet.Game", sizeof(GameObject), 0, BASE_TYPE, slots};
