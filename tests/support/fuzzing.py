"""Seeded mutations of what a reader takes. CI runs each long form under the sanitizers."""

import random

import pytest


def counts(quick, long):
    """Runs a test with each `count`: the long one is slow, and marked for the sanitizers."""
    marks = [pytest.mark.slow, pytest.mark.fuzz]
    return pytest.mark.parametrize("count", [quick, pytest.param(long, marks=marks)])


def mutate(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        pool = rng.choice([data or b"0", b"0123456789 -/.ld[]\n", range(256)])
        new = bytes(rng.choices(pool, k=rng.choice([0, 1, 1, 1, 3])))
        data[at : at + rng.choice([len(new), len(new), 0, 2])] = new
    return bytes(data)


def mutations(sample, count):
    rng = random.Random(count)
    return (mutate(rng, sample) for _ in range(count))


def fuzz(read, sample, count):
    """`read` must take the sample, and raise nothing but ValueError. Gives their messages."""
    read(sample)
    refusals = []
    for data in mutations(sample, count):
        try:
            read(data)
        except ValueError as error:
            refusals.append(str(error))  # the error itself would keep a table's files open
    assert 0 < len(refusals) < count
    return refusals
