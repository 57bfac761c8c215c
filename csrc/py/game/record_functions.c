/* Records and saves, as bytes: a title may be in any encoding. senet/_records/record.py is the
 * Python half. */
#include "game_lifecycle.h"

#include "engine/text/save.h"
#include "py/support/convert.h"
#include "py/support/delegate.h"
#include "py/support/interrupt.h"
#include "text_convert.h"

/* No more than the engine needs to see that there is too much. */
static bool to_contents(PyObject *object, const char *what, Slice *slice) {
    size_t size;
    const char *bytes = (const char *)to_bytes(object, what, &size);
    if (bytes)
        *slice = (Slice){bytes, bytes + (size > MAX_RECORD_SIZE ? MAX_RECORD_SIZE + 1 : size)};
    return bytes != NULL;
}

/* Frees the fault, and gives NULL. */
static PyObject *raise_record_fault(RecordFault *fault) {
    raise_instance(delegate("record_error", "NiN", str_new(&fault->words), fault->line,
                            PyBool_FromLong(fault->is_newer)));
    return NULL;
}

static PyObject *module_read_record(PyObject *module, PyObject *object) {
    enum { QUICKLY_READ = 1 << 16 };
    Slice text;
    if (!to_contents(object, "a record", &text)) return NULL;
    Record record = {0};
    RecordFault fault = {0};
    Interrupt interrupt;
    interrupt_begin(&interrupt, slice_size(text) > QUICKLY_READ);
    bool ok = read_record(text, &record, &fault, &interrupt.stop);
    PyObject *game = NULL;
    if (interrupt_end(&interrupt, interrupt.fired ? STATUS_STOPPED : STATUS_OK))
        game =
            ok ? game_from_record(PyModule_GetState(module), &record) : raise_record_fault(&fault);
    record_free(&record);
    return game;
}

static PyObject *module_read_seats(PyObject *module, PyObject *object) {
    Slice text;
    Seats seats;
    RecordFault fault = {0};
    if (!to_contents(object, "a save", &text)) return NULL;
    if (!read_seats(text, &seats, &fault)) return raise_record_fault(&fault);
    if (seats.side == NOBODY) return new_ref(Py_None);
    Text opponent = {0};
    text_add_slice(&opponent, seats.opponent);
    return Py_BuildValue("NNN", str_new(&opponent), side_new(PyModule_GetState(module), seats.side),
                         PyBool_FromLong(seats.has_real_sticks));
}

static bool to_seats(const State *state, PyObject *tuple, Seats *seats) {
    UNPACK_TUPLE("the seats", tuple, "opponent", "side", "real_sticks");
    return to_slice(argument[0], "opponent", &seats->opponent) &&
           to_side(state, argument[1], "side", &seats->side) &&
           to_flag(state, argument[2], "real_sticks", &seats->has_real_sticks);
}

static PyObject *module_write_save(PyObject *module, ARGUMENTS) {
    UNPACK("write_save", 3, "game", "seats", "earlier");
    const State *state = PyModule_GetState(module);
    GameObject *game = to_game(state, argument[0]);
    Seats seats;
    Slice earlier;
    if (!game || (is_given(argument[1]) && !to_seats(state, argument[1], &seats)) ||
        !to_contents(argument[2], "the earlier text", &earlier))
        return NULL;
    Text text = {0};
    LOCK(game);
    write_save(&text, &game->game, game_seed(game), is_given(argument[1]) ? &seats : NULL, earlier);
    UNLOCK();
    PyObject *bytes = text.is_out_of_memory
                          ? PyErr_NoMemory()
                          : PyBytes_FromStringAndSize(text.bytes, (Py_ssize_t)text.size);
    text_free(&text);
    return bytes;
}

PyMethodDef record_functions[] = {
    {"read_record", module_read_record, METH_O, NULL},
    {"read_seats", module_read_seats, METH_O, NULL},
    {"write_save", WITH_ARGUMENTS(module_write_save), NULL},
    {NULL},
};
