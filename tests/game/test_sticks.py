import hashlib

import numpy as np
import pytest

import senet
from senet.sticks import extra_throw, light_of, roll_for, roll_of, throw_for


@pytest.mark.parametrize("seed", [b"a", b"\0", b"\xff" * 55, b"long" * 100])
@pytest.mark.parametrize("n", [0, 1, 9, 10, 12345, 2**32, 2**64 - 1])
def test_faces_are_the_low_bits_of_the_hash(seed, n):
    byte = hashlib.sha256(seed + b"throw:%d" % n).digest()[0]
    faces = tuple(byte >> stick & 1 for stick in range(4))
    sticks = senet.Sticks(seed)
    assert sticks.faces(n) == throw_for(seed, n) == faces
    assert sticks.throw(n) == light_of(faces) == sum(faces)
    assert sticks.roll(n) == roll_for(seed, n) == (sum(faces) or 5)


def test_the_documented_throw():
    assert throw_for(b"any bytes at all", 0) == (1, 1, 1, 0)


def test_throws_rolls_and_extra_throws():
    assert [roll_of(throw) for throw in range(5)] == [5, 1, 2, 3, 4]
    assert [roll for roll in range(1, 6) if extra_throw(roll)] == [1, 4, 5]


def test_rolls_come_with_the_sticks_odds():
    rolls = senet.Sticks("odds").rolls(0, 64_000)
    assert rolls.dtype == np.int64
    for roll, chance in senet.Rules().rolls:
        assert np.mean(rolls == roll) == pytest.approx(chance, abs=0.006)


def test_a_range_of_rolls_may_be_empty_or_reach_the_last_throw():
    sticks = senet.Sticks(1)
    assert sticks.rolls(5, 5).shape == (0,)
    assert sticks.rolls(2**64 - 2, 2**64).tolist() == [sticks.roll(2**64 - k) for k in (2, 1)]


def test_the_spellings_of_a_seed():
    for seed in (7, "7", b"7", bytearray(b"7"), np.int8(7)):
        assert senet.Sticks(seed) == senet.Sticks(b"7")
    assert senet.Sticks("é").seed == b"\xe9"
    assert senet.Sticks(-3).seed == b"-3"


def test_a_fresh_seed_is_told():
    first, second = senet.Sticks(), senet.Sticks(None)
    assert first != second
    assert (senet.Sticks(first.seed).rolls(0, 50) == first.rolls(0, 50)).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: senet.Sticks(b""), ValueError, "empty"),
        (lambda: senet.Sticks("\u2603"), ValueError, "encode"),
        (lambda: senet.Sticks(b"x" * (2**20 + 1)), ValueError, "at most"),
        (lambda: senet.Sticks(1.5), TypeError, "bytes, a str or an integer"),
        (lambda: senet.Sticks(True), TypeError, "not bool"),
        (lambda: throw_for(None, 0), TypeError, "seed is needed"),
        (lambda: roll_for(1, -1), ValueError, "throw number"),
        (lambda: roll_for(1, 2**64), ValueError, "throw number"),
        (lambda: roll_for(1, 10**5000), ValueError, "a huge number"),
        (lambda: roll_for(1, np.True_), TypeError, "whole number"),
        (lambda: roll_of(5), ValueError, "a throw .* from 0 to 4"),
        (lambda: extra_throw(0), ValueError, "a throw of 0 .* roll of 5"),
        (lambda: light_of((1, 0, 1)), ValueError, "four faces"),
        (lambda: light_of((1, 0, 1, 2)), ValueError, "a face"),
        (lambda: light_of("1010"), TypeError, "sequence"),
        (lambda: senet.Sticks(1).rolls(5, 4), ValueError, "stop - start"),
        (lambda: senet.Sticks(1).rolls(0, 10**12), ValueError, "100000000"),
        (lambda: senet.Sticks(1).rolls(2**64 - 1, 2**64 + 1), ValueError, "stop - start"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
