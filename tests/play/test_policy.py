"""A Policy's name, and one that gives probabilities."""

import numpy as np
import pytest
from support import copies, front_policy

import senet
from senet import Policy, Position


def by_house(observations, masks):
    return np.tile(np.arange(31.0), (len(masks), 1))


def test_a_name_is_what_results_call_it():
    named = Policy(front_policy, name="ppo")
    for twin in (named, *copies(named)):
        assert senet.match(twin, "random", games=2).names[0] == twin.name == "ppo"
    assert (
        repr(Policy(by_house, sample=True, name="a")) == "Policy(by_house, sample=True, name='a')"
    )
    with pytest.raises(TypeError, match="name"):
        Policy(front_policy, name=3)
    with pytest.raises(ValueError, match="empty"):
        Policy(front_policy, name=" ")


@pytest.mark.parametrize("pad", [False, True])
def test_moves_are_drawn_by_the_legal_actions_probabilities(pad):
    policy = Policy(by_house, sample=True, pad=pad)
    result = senet.match(policy, policy, games=6000, seed=1, max_plies=1)
    plies = result.to_arrays()
    drawn = np.bincount(plies["action"][plies["roll"] == 1], minlength=31)
    expected = np.arange(31) * senet.action_mask([Position.start()], [1])[0]
    assert np.count_nonzero(expected) > 1
    assert drawn / drawn.sum() == pytest.approx(expected / expected.sum(), abs=0.04)
    assert not drawn[expected == 0].any()


def test_a_seed_decides_the_draws():
    policy = Policy(by_house, sample=True)

    def records(seed, threads):
        result = senet.match(policy, "easy", games=6, seed=seed, threads=threads, max_plies=40)
        batch = senet.Batch(4, seed=seed, opponent=policy)
        for _ in range(10):
            batch.step(batch.action_mask().argmax(axis=1))
        game = senet.play(policy, policy, seed=seed, max_plies=40)
        return result.game(5).history, batch.positions(), game.history

    assert records(1, 1) == records(1, 3)
    assert len({policy(Position.start(), 1) for _ in range(100)}) > 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda masks: masks - 0.5, "take a softmax"),
        (lambda masks: masks * np.nan, "not nan"),
        (lambda masks: ~masks, "no probability to any of the legal"),
        (lambda masks: masks.argmax(axis=1), r"shape \(1, 31\)"),
    ],
)
def test_what_is_no_probability_is_refused(answer, words):
    with pytest.raises(ValueError, match=words):
        Policy(lambda _, masks: answer(masks), sample=True)(Position.start(), 1)


def test_probabilities_without_sample_get_advice():
    with pytest.raises(ValueError, match="sample=True"):
        Policy(by_house)(Position.start(), 1)
