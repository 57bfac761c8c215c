"""Setting a Batch's games, and games that draw their rules."""

import pickle

import numpy as np
import pytest
from support import DATA, copies, front_bot, front_policy

import senet
from senet import DARK, LIGHT, Agent, Batch, Position, Rules, states

MIDDLE = Position([5, 20], [9, 22], DARK)
LIST = [Rules(pieces=2), Rules("bell", pieces=3), Rules("shop", pieces=2), Rules("kendall-water")]


def rear(batch):
    return batch.action_mask().argmax(axis=1)


def trace(batch, steps=40):
    return [(batch.step(rear(batch)), batch.states, batch.roll) for _ in range(steps)]


def test_set_gives_the_states_and_the_rolls():
    source, batch = Batch(50, seed=1, rules="bell"), Batch(50, seed=2, rules="bell")
    trace(source, 15)
    assert (source.plies == 15).all()
    assert states.unpack(source.states, "bell") == source.positions()
    batch.set(source.states, source.roll)
    assert not batch.plies.any()
    assert (batch.observe() == source.observe()).all()
    expected = states.step(batch.states, batch.roll, rear(batch), "bell")
    batch.step(rear(batch))
    assert (batch.states == expected.states).all()
    assert (batch.roll != source.roll).any()


def test_with_no_rolls_it_throws_anew():
    batch = Batch(4000, seed=1)
    before = batch.roll
    batch.set(states.pack(MIDDLE))
    assert np.bincount(batch.roll)[1:] / 4000 == pytest.approx(np.r_[4, 6, 4, 1, 1] / 16, abs=0.03)
    assert (batch.roll == before).mean() < 0.35


def test_where_picks_the_lanes_and_revives_a_finished_game():
    where = np.array([False, True, True])
    for s, rolls in [
        (states.pack(MIDDLE), 3),
        (states.pack([MIDDLE] * 2), [3, 3]),
        (states.pack([MIDDLE] * 3) * where[:, None], [99, 3, 3]),
    ]:
        batch = Batch(3, seed=1, max_plies=1, autoreset=False)
        batch.step(rear(batch))
        first = batch.positions()[0]
        batch.set(s, rolls, where)
        assert batch.positions() == [first, MIDDLE, MIDDLE]
        assert (batch.roll[1:].tolist(), batch.is_over.tolist()) == ([3, 3], [True, False, False])


def test_the_learner_takes_the_side_to_throw_unless_it_has_one():
    batch = Batch(20, seed=1, opponent=["easy", "normal"])
    drawn = batch.opponent_index
    batch.set(states.pack(MIDDLE), 2)
    assert batch.positions() == [MIDDLE] * 20
    assert (batch.opponent_index == drawn).all()
    assert all((s[:, 2] == DARK).all() for _, s, _ in trace(batch, 3))

    batch = Batch(2, seed=1, opponent=front_bot, side=LIGHT)
    batch.set(states.pack(MIDDLE), 2)
    assert batch.positions() == [MIDDLE.after(MIDDLE.move(2, 22))] * 2


def set_batch():
    batch = Batch(8, seed=1, rules=LIST[:2], opponent=["random", "easy"])
    batch.set(states.pack(MIDDLE), 4)
    return batch


def test_a_pickle_keeps_the_given_roll_the_side_and_the_rules():
    batch = set_batch()
    twins = [*copies(batch), pickle.loads((DATA / "pickles" / "Batch-set-v1.pickle").read_bytes())]
    expected = trace(batch)
    for twin in twins:
        assert twin.roll.tolist() == [4] * 8
        np.testing.assert_equal(trace(twin), expected)


@pytest.mark.parametrize(
    ("last", "roll", "error", "message"),
    [
        ([4, 4, 0], 1, ValueError, "^row 7: .*one house"),
        ([0, 4, 0], 1, ValueError, "^row 7: .*finished"),
        ([4, 8, 0], 0, ValueError, "^row 7: .*roll"),
        ([4, 8, 0], 6, ValueError, "^row 7: .*roll"),
        ([4, 8, 0], 1.5, TypeError, "float64"),
    ],
)
def test_a_refused_set_changes_nothing(last, roll, error, message):
    batch = set_batch()
    with pytest.raises(error, match=message):
        batch.set([[4, 8, 0]] * 7 + [last], [1] * 7 + [roll])
    with pytest.raises(ValueError, match=r"shape \(8, 3\)"):
        batch.set(states.start(2))
    np.testing.assert_equal(trace(batch), trace(set_batch()))


def test_a_failing_opponent_leaves_the_given_rolls():
    batch = Batch(30, seed=1, opponent="easy")
    batch.set(states.pack(MIDDLE), 2)
    batch.opponent = lambda position, roll: 1 / 0
    with pytest.raises(senet.BotError):
        batch.step(rear(batch))
    assert (batch.positions(), batch.roll.tolist()) == ([MIDDLE] * 30, [2] * 30)


@pytest.mark.parametrize(
    "options",
    [
        {"first": "throw"},
        {"opponent": ["easy", front_bot, senet.Policy(front_policy)], "skip_forced": True},
    ],
)
def test_each_game_is_that_of_a_batch_with_its_rules_alone(options, each_kernel):
    options = options | {"seed": 3, "autoreset": False, "max_plies": 150}
    mixed, agent = Batch(24, rules=LIST, **options), Agent("normal")
    alone = [Batch(24, rules=rules, **options) for rules in LIST]
    index, lanes = mixed.rules_index, np.arange(24)
    assert (mixed.rules, set(index.tolist())) == (tuple(LIST), {0, 1, 2, 3})
    assert [position.rules for position in mixed.positions()] == [LIST[i] for i in index]

    def view(batch):
        after = batch.afterstates()
        shown = [batch.states, batch.roll, batch.observe(), batch.features(), batch.action_mask()]
        shown += [after.features.sum(axis=1), after.reward.sum(axis=1), batch.opponent_index]
        return [*shown, actions := agent.choose(batch), *batch.step(actions)[:4]]

    while not mixed.is_over.all():
        for ours, *theirs in zip(view(mixed), *map(view, alone), strict=True):
            assert (ours == np.stack(theirs)[index, lanes]).all()


def test_every_game_draws_anew_evenly_and_apart_from_its_opponent_and_side():
    batch = Batch(6000, seed=1, rules=LIST[:3], opponent=["random", "easy"], max_plies=12)
    first = batch.rules_index
    batch.reset()
    cells = ((first * 3 + batch.rules_index) * 2 + batch.opponent_index) * 2 + batch.turn
    assert np.bincount(cells, minlength=36) == pytest.approx([6000 / 36] * 36, rel=0.3)


def test_a_last_observation_has_the_rules_of_the_game_that_ended():
    batch, ends = Batch(16, seed=1, rules=LIST[:3]), 0
    for _ in range(150):
        before = zip(batch.positions(), batch.roll, actions := rear(batch), strict=True)
        ended = [q for p, roll, a in before if (q := p.after(p.move(roll, a))).is_over]
        final = batch.step(actions).final_observation
        assert np.array_equal(final, senet.observe(ended, [0] * len(ended)))
        ends += len(ended)
    assert ends > 10


def test_the_index_names_the_opponent_that_plays():
    calls = []
    pool = [lambda p, roll, i=i: calls.append(i) or front_bot(p, roll) for i in range(3)]
    batch = Batch(1, seed=1, rules=LIST, opponent=pool)
    for _ in range(20):
        calls.clear()
        batch.reset()
        trace(batch, 6)
        assert set(calls) == {batch.opponent_index[0]}
    assert Batch(2).opponent_index.tolist() == Batch(2).rules_index.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rules": []}, ValueError, "1 to 256"),
        ({"rules": ["bell"] * 257}, ValueError, "1 to 256"),
        ({"rules": ["bell", "kendal"]}, ValueError, "kendall"),
        ({"rules": ["bell", 3]}, TypeError, "rules"),
        ({"rules": ["standard", "bell"], "position": MIDDLE}, ValueError, "position"),
        ({"rules": ["bell"] * 200, "opponent": ["easy"] * 501}, ValueError, "100,000"),
    ],
)
def test_a_bad_list(options, error, message):
    with pytest.raises(error, match=message):
        Batch(2, **options)
