#include "referee.h"

#include "objects.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/errors.h"

enum { MAX_MOVE_TEXT = 1000 };

bool to_attempt(const State *state, PyObject *object, Attempt *attempt) {
    *attempt = (Attempt){.given = object};
    if (Py_TYPE(object) == state->types[TYPE_MOVE]) {
        attempt->exact = &((MoveObject *)object)->move;
        attempt->name = name_of(*attempt->exact);
        attempt->readable = true;
    } else if (PyUnicode_Check(object)) {
        Py_ssize_t size = 0;
        const char *text = PyUnicode_GetLength(object) <= MAX_MOVE_TEXT
                               ? PyUnicode_AsUTF8AndSize(object, &size)
                               : NULL;
        attempt->readable = text && read_move((Slice){text, text + size}, &attempt->name);
        if (!text) PyErr_Clear(); /* a lone surrogate spells no move */
    } else if (is_whole(state, object)) {
        Py_ssize_t action = PyNumber_AsSsize_t(object, NULL);
        if (action == -1 && PyErr_Occurred()) return false;
        attempt->readable = action >= 0 && action <= LAST_HOUSE;
        attempt->name.source = attempt->readable ? (House)action : NO_HOUSE;
    } else {
        PyObject *type = PyType_GetName(Py_TYPE(object));
        if (type)
            raise_instance(delegate(
                "MoveTypeError", "(N)",
                PyUnicode_FromFormat("a move must be a Move, an action (a house, or 0 to pass) or "
                                     "text such as '12-15', not %U",
                                     type)));
        Py_XDECREF(type);
        return false;
    }
    return true;
}

/* Takes over `message`. */
static bool refuse(Reason reason, PyObject *message) {
    raise_instance(delegate("IllegalMoveError", "Ns", message, REASON_NAMES[reason]));
    return false;
}

bool check_in_play(const Situation *situation) {
    if (situation->over) return refuse(REASON_GAME_OVER, PyUnicode_FromString("The game is over."));
    if (situation->roll) return true;
    return refuse(
        REASON_NO_ROLL,
        PyUnicode_FromString("No throw is in hand: give the next roll with game.set_roll(n)."));
}

/* The first sentence of a refusal. */
static PyObject *explain(const Situation *situation, const Attempt *attempt, MoveName name,
                         Reason reason) {
    if (reason != REASON_BAD_MOVE) {
        char text[EXPLANATION_SIZE];
        explain_refusal(situation->rules, situation->position, situation->roll, reason, name, text);
        return PyUnicode_FromString(text);
    }
    PyObject *shown = brief(attempt->given);
    if (!shown) return NULL;
    PyObject *sentence =
        attempt->exact ? PyUnicode_FromFormat("%U belongs to another position or roll.", shown)
                       : PyUnicode_FromFormat("%U " IS_NOT_A_MOVE, shown);
    Py_DECREF(shown);
    return sentence;
}

bool referee(const Situation *situation, const Attempt *attempt, Move *move) {
    if (!check_in_play(situation)) return false;
    if (UNLIKELY(!is_roll(situation->rules, situation->roll)))
        return refuse(REASON_BAD_MOVE,
                      PyUnicode_FromFormat("The dice of these rules give no %d.", situation->roll));
    Reason reason = REASON_BAD_MOVE;
    MoveName name = attempt->name;
    Board board = situation->position.board;
    if (attempt->readable &&
        (name.source != ANY_SOURCE || find_source(situation->rules, board, situation->roll, &name)))
        reason = referee_move(situation->rules, board, situation->roll, name, move);
    if (reason == LEGAL && attempt->exact && !move_equal(*attempt->exact, *move))
        reason = REASON_BAD_MOVE;
    if (reason == LEGAL) return true;

    char options[EXPLANATION_SIZE];
    explain_options(situation->rules, situation->position, situation->roll, options);
    PyObject *sentence = explain(situation, attempt, name, reason);
    if (sentence) refuse(reason, PyUnicode_FromFormat("%U %s", sentence, options));
    Py_XDECREF(sentence);
    return false;
}

bool to_legal_move(const State *state, const Situation *situation, PyObject *object, Move *move) {
    Attempt attempt;
    return to_attempt(state, object, &attempt) && referee(situation, &attempt, move);
}
