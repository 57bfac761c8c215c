"""`pad=True`: a compiled model sees few shapes, and plays as it did."""

import numpy as np
import pytest
from support import copies, front_policy, progress_model

import senet
from senet import Agent, Policy


def make(kind, sizes, pad):
    if kind is Policy:
        return Policy(lambda *rows: sizes.add(len(rows[1])) or front_policy(*rows), pad=pad)
    return Agent(evaluator=lambda rows: sizes.add(len(rows)) or progress_model(rows), pad=pad)


@pytest.mark.parametrize("kind", [Policy, Agent])
def test_row_counts_are_powers_of_two_and_the_play_is_the_same(kind):
    plays, sizes = [], {False: set(), True: set()}
    for pad in sizes:
        bot = make(kind, sizes[pad], pad)
        batch = senet.Batch(37, seed=1, opponent=bot, side="dark")
        result = senet.match(bot, "easy", games=50, seed=1)
        plays.append((result.scores, batch.states, senet.play(bot, bot, seed=1).to_record()))
    np.testing.assert_equal(*plays)
    assert sizes[True] == {1 << (size - 1).bit_length() for size in sizes[False]} != sizes[False]


def test_it_is_kept_and_shown():
    for bot in Policy(front_policy, pad=True), Agent(evaluator=progress_model, pad=True):
        assert repr(bot).endswith(", pad=True)")
        assert all(twin.pad for twin in copies(bot))
    assert not Policy(front_policy).pad
    assert not Agent().pad


@pytest.mark.parametrize("options", [{}, {"level": "hard"}, {"heuristic": abs}])
def test_an_agent_with_no_model_refuses_it(options):
    with pytest.raises(ValueError, match="pad=True is for"):
        Agent(**options, pad=True)


def test_it_is_a_flag():
    for call in lambda: Policy(abs, pad="yes"), lambda: Agent(evaluator=abs, pad=8):
        with pytest.raises(TypeError, match="pad"):
            call()
