#include "arguments.h"

#include "errors.h"

static bool check_positional(const Signature *signature, Py_ssize_t given) {
    Py_ssize_t most = signature->positional;
    return given <= most ||
           fail(PyExc_TypeError, "%s() takes at most %zd %sargument%s, not %zd",
                signature->function, most, most < signature->count ? "positional " : "",
                most == 1 ? "" : "s", given);
}

static bool take_keyword(const Signature *signature, PyObject *name, PyObject *value,
                         PyObject **out) {
    for (Py_ssize_t i = 0; PyUnicode_Check(name) && i < signature->count; i++) {
        if (PyUnicode_CompareWithASCIIString(name, signature->names[i]) != 0) continue;
        if (out[i]) return fail(PyExc_TypeError, "%s() got %R twice", signature->function, name);
        out[i] = value;
        return true;
    }
    /* In Python's own words, which other libraries look for. */
    return fail(PyExc_TypeError, "%s() got an unexpected keyword argument %.60R",
                signature->function, name);
}

static bool check_required(const Signature *signature, PyObject *const *out) {
    for (Py_ssize_t i = 0; i < signature->required; i++)
        if (!out[i])
            return fail(PyExc_TypeError, "%s() needs the argument '%s'", signature->function,
                        signature->names[i]);
    return true;
}

bool unpack(const Signature *signature, ARGUMENTS, PyObject **out) {
    if (!check_positional(signature, nargs)) return false;
    for (Py_ssize_t i = 0; i < nargs; i++) out[i] = args[i];
    for (Py_ssize_t k = 0; kwnames && k < PyTuple_Size(kwnames); k++)
        if (!take_keyword(signature, PyTuple_GetItem(kwnames, k), args[nargs + k], out))
            return false;
    return check_required(signature, out);
}

bool unpack_tuple(const Signature *signature, PyObject *args, PyObject *kwargs, PyObject **out) {
    if (!PyTuple_Check(args)) return wrong_type(signature->function, "a tuple", args);
    Py_ssize_t given = PyTuple_Size(args), at = 0;
    if (!check_positional(signature, given)) return false;
    for (Py_ssize_t i = 0; i < given; i++) out[i] = PyTuple_GetItem(args, i);
    for (PyObject *name, *value; kwargs && PyDict_Next(kwargs, &at, &name, &value);)
        if (!take_keyword(signature, name, value, out)) return false;
    return check_required(signature, out);
}
