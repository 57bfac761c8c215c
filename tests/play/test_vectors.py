"""The loops that work on many games at once agree with the plain ways to the same result."""

import pickle
import random

import numpy as np
import pytest
from support import mixed_cases, model

from senet import Agent, Batch, Rules, states

pytestmark = pytest.mark.pinned


def some_rules():
    rng = random.Random(3)
    mixes = [Rules(**model.random_fields(rng)) for _ in range(3)]
    return [*mixes, *(Rules(name, pieces=3) for name in ("standard", "bell", "kendall-water"))]


def test_a_step_of_all_lanes_equals_one_that_names_them(each_kernel):
    for seed, rules in enumerate(some_rules()):
        size, agent = (3, 17, 67)[seed % 3], Agent("random", seed=seed)
        whole, named = (Batch(size, seed=seed, rules=rules, max_plies=30) for _ in range(2))
        everywhere, some = np.ones(size, bool), np.arange(size) % 3 == 0
        for number in range(45):
            actions = agent.choose(named)
            for ours, theirs in zip(
                whole.step(actions), named.step(actions, everywhere), strict=True
            ):
                assert np.array_equal(ours, theirs)
            actions = agent.choose(named)
            for batch in whole, named:  # each of the other ways to change a lane
                if number == 5:
                    batch.step(actions, some)
                elif number == 10:
                    batch.reset(some)
                elif number == 15:
                    batch.set(batch.states[0], where=some)
                elif number == 20:
                    batch.opponent = "normal"
                    batch.opponent = None
            assert np.array_equal(whole.action_mask(), named.action_mask())
            if number == 25:
                whole = pickle.loads(pickle.dumps(whole))
            assert np.array_equal(whole.observe(), named.observe())
        assert whole.__getstate__()[1]["_lanes"] == named.__getstate__()[1]["_lanes"]


def test_views_of_a_batch_too_large_for_one_call(each_kernel):
    batch = Batch(4200, seed=1)
    batch.step(Agent("random", seed=1).choose(batch))
    observations, masks = batch.observe(), batch.action_mask()
    assert np.array_equal(observations, states.observe(batch.states, batch.roll, "standard"))
    assert np.array_equal(masks, states.action_mask(batch.states, batch.roll, "standard"))


@pytest.mark.parametrize("excess", [32, 2**32, -(2**63)])
def test_an_action_that_is_legal_only_in_its_low_bits_is_refused(excess, each_kernel):
    batch = Batch(70, seed=1)
    before, actions = batch.states, Agent("random", seed=1).choose(batch)
    actions[68] += excess
    with pytest.raises(ValueError, match="lane 68"):
        batch.step(actions)
    assert np.array_equal(batch.states, before)


def test_a_batch_goes_on_from_a_pickle_at_any_throw():
    batch, agent = Batch(3, seed=1, rules="long"), Agent("random", seed=1)
    for _ in range(135):
        twin, actions = pickle.loads(pickle.dumps(batch)), agent.choose(batch)
        assert np.array_equal(*(Agent("random", seed=2).choose(each) for each in (twin, batch)))
        batch.step(actions)
        twin.step(actions)
        assert np.array_equal(twin.roll, batch.roll)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_choice_at_depth_0_is_the_first_of_the_searchs_best(level, each_kernel):
    agent, chance = Agent(level, depth=0), Agent("random", seed=1)
    for seed, rules in enumerate(some_rules()):
        batch = Batch(150, seed=seed, rules=rules)
        for number in range(48):
            if number % 8 == 0:
                values = agent.action_values(batch.states, batch.roll, rules, threads=1)
                assert np.array_equal(agent.choose(batch), np.nanargmax(values, axis=1))
            batch.step(chance.choose(batch))


def test_a_lane_draws_the_same_move_alone_as_among_many(each_kernel):
    first, second = Agent("random", seed=1), Agent("random", seed=1)
    for rules in some_rules():
        alone, many = Batch(1, seed=1, rules=rules), Batch(5, seed=1, rules=rules)
        for _ in range(25):
            own, actions = first.choose(alone), second.choose(many)
            assert own[0] == actions[0]
            alone.step(own)
            many.step(actions)


@pytest.mark.parametrize("size", [1, 16, 200])
def test_arrays_that_are_kept_are_never_written_again(size):
    batch, agent, kept = Batch(size, seed=1, max_plies=7), Agent("random", seed=1), []
    for _ in range(70):
        actions = agent.choose(batch)
        arrays = actions, *batch.step(actions), batch.observe(), batch.action_mask(), batch.roll
        kept += [(array, array.copy()) for array in arrays]
    for array, copy in kept:
        assert array.flags.carray
        assert np.array_equal(array, copy)


@pytest.mark.parametrize("depth", [2, 3])
def test_pruning_finds_the_first_move_of_the_full_ranking(depth):
    compared = 0
    for number, (_, _, position) in enumerate(mixed_cases(150, seed=depth, most_pieces=6)):
        agent = Agent(("hard", "normal")[number % 2], depth=depth)
        for roll, _ in position.rules.rolls if not position.is_over else ():
            if len(ranking := agent.rank(position, roll)) > 1:
                assert agent(position, roll) == ranking[0][0]
                compared += 1
    assert compared > 150
