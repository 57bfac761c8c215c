import numpy as np
import pytest
from support import random_cases

import senet
from senet import DARK, Position


def test_rows_agree_with_the_positions():
    positions = [position for _, _, position in random_cases(500, seed=9)]
    rolls = np.arange(500) % 5 + 1
    features, rows = senet.features(positions), senet.observe(positions, rolls)
    masks = senet.action_mask(iter(positions), rolls)
    assert (features.dtype, rows.dtype, masks.dtype) == (np.float32, np.float32, np.bool_)
    assert (features.shape, rows.shape, masks.shape) == ((500, 62), (500, 67), (500, 31))
    assert (senet.FEATURE_SIZE, senet.OBSERVATION_SIZE, senet.ACTION_COUNT) == (62, 67, 31)
    for position, roll, feature, row, mask in zip(
        positions, rolls, features, rows, masks, strict=True
    ):
        sides = (position.turn, position.turn.other)
        houses = [
            h in (position.light, position.dark)[side] for side in sides for h in range(1, 31)
        ]
        shares = [np.float32(position.borne_off(side) / position.rules.pieces) for side in sides]
        assert feature.tolist() == houses + shares
        assert row.tolist() == houses + shares + [roll == r for r in range(1, 6)]
        assert np.flatnonzero(mask).tolist() == [int(m) for m in position.legal_moves(roll)]


@pytest.mark.parametrize("roll", [None, np.int64(0), 0, 3])
def test_a_finished_game_has_only_action_0(roll):
    finished = [Position([4], [], DARK)]
    assert np.flatnonzero(senet.action_mask(finished, [roll])).tolist() == [0]
    assert senet.observe(finished, [roll])[0, 60:].sum() == pytest.approx(1.8 + bool(roll))


def test_no_positions():
    assert senet.observe([], []).shape == (0, 67)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: senet.features(Position.start()), TypeError, "a list"),
        (lambda: senet.features([1]), TypeError, "Position"),
        (lambda: senet.observe([Position.start()], [1, 2]), ValueError, "1 positions but 2 rolls"),
        (lambda: senet.observe([Position.start()], [0]), ValueError, "a roll"),
        (lambda: senet.action_mask([Position.start()], np.ones(1)), TypeError, "whole number"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_an_array_of_states_is_sent_to_the_module_that_takes_it():
    with pytest.raises(TypeError, match=r"senet\.states"):
        senet.features(senet.states.start(3))
