"""`best_response`, against plain value iteration and against matches."""

import itertools
import json
import pickle

import numpy as np
import pytest
from support import DATA, copies, front_bot, front_policy

import senet
from senet import Agent, Policy, Position, Rules, states
from senet._judging import best_response as module

TWO = Rules(pieces=2)


def by_house(observations, masks):
    return np.tile(np.arange(1.0, 32.0), (len(masks), 1))


def by_colour(position, roll):
    return position.legal_moves(roll)[-position.turn]


def waits(position, roll):
    return position.legal_moves(roll)[0]


def certain(bot, rules):
    policy = bot if isinstance(bot, Policy) else None

    def chances(rows, rolls, masks):
        if policy:
            return np.eye(31)[policy.fn(states.observe(rows, rolls, rules), masks)]
        asked = zip(states.unpack(rows, rules), rolls.tolist(), strict=True)
        return np.eye(31)[[int(bot(*each)) for each in asked]]

    return chances


def plain_scores(rules, chances):
    """As light and as dark, by backward induction over ever more plies, with a draw at the end."""
    seen = {tuple(states.start(1, rules)[0].tolist()): 0}
    edges, fresh = [], list(seen)
    rolls, odds = (np.array(column) for column in zip(*rules.rolls, strict=True))
    ends = {}
    while fresh:
        rows = np.array(fresh, np.uint32).repeat(len(rolls), axis=0)
        thrown = np.tile(rolls, len(fresh))
        masks = states.action_mask(rows, thrown, rules)
        weights = chances(rows, thrown, masks) * masks
        weights /= weights.sum(axis=1, keepdims=True)
        which, actions = np.nonzero(masks)
        step = states.step(rows[which], thrown[which], actions, rules)
        slots = np.array([seen[each] for each in fresh])[which // len(rolls)] * len(rolls)
        fresh, targets = [], []
        for state, is_over in zip(map(tuple, step.states.tolist()), step.terminated, strict=True):
            if state not in seen:
                seen[state] = len(seen)
                if is_over:
                    winner = states.unpack(state, rules).winner
                    ends[seen[state]] = 0.5 if winner is None else 1 - winner
                else:
                    fresh.append(state)
            targets.append(seen[state])
        edges.append((slots + which % len(rolls), targets, weights[which, actions]))
    slots, targets, weights = map(np.concatenate, zip(*edges, strict=True))
    firsts, turns = np.flatnonzero(np.diff(slots, prepend=-1)), np.array(list(seen))[:, 2] & 1
    owners, places = np.divmod(slots[firsts], len(rolls))
    scores = []
    for side in (0, 1):
        values, results = np.full(len(seen), 0.5), abs(side - np.array(list(ends.values())))
        for _ in itertools.count():
            after = values[targets]
            best, mean = (
                np.maximum.reduceat(after, firsts),
                np.add.reduceat(after * weights, firsts),
            )
            new = np.bincount(
                owners, odds[places] * np.where(turns[owners] == side, best, mean), len(seen)
            )
            new[list(ends)] = results
            values, change = new, abs(new - values).max()
            if change < 1e-9:
                break
        scores.append(values[0])
    return scores


def bot_and_chances(name, rules):
    normal = certain(Agent("normal"), rules)

    def evenly(rows, rolls, masks):
        return masks / masks.sum(axis=1, keepdims=True)

    return {
        "normal": ("normal", normal),
        "random": ("random", evenly),
        "easy": ("easy", lambda *asked: normal(*asked) + evenly(*asked)),
        "sampler": (Policy(by_house, sample=True), lambda rows, _, masks: by_house(rows, masks)),
        "policy": (Policy(front_policy), certain(Policy(front_policy), rules)),
        "by_colour": (by_colour, certain(by_colour, rules)),
        "waits": (waits, certain(waits, rules)),
    }[name]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        *((name, Rules("kendall-water", pieces=1)) for name in ("easy", "sampler", "by_colour")),
        ("waits", Rules("kendall-water", pieces=1)),
        ("normal", Rules("bell", pieces=1)),
        ("random", Rules(pieces=1, dice="d4")),
        slow("easy", TWO),
        slow("sampler", Rules("bell", pieces=2)),
        slow("by_colour", Rules("course", pieces=2)),
        slow("policy", Rules("skyruk", pieces=2)),
    ],
    ids=str,
)
def test_it_agrees_with_plain_value_iteration(name, rules):
    bot, chances = bot_and_chances(name, rules)
    response = senet.best_response(bot, rules)
    scores = [response.light_score, response.dark_score]
    assert scores == pytest.approx(plain_scores(rules, chances), abs=1e-5)


@pytest.mark.slow
def test_against_normal_it_scores_what_it_says():
    response = senet.best_response("normal", TWO, threads=3)
    assert f"{response.score:.4f}" == "0.6011"
    result = senet.match(response, "normal", rules=TWO, games=1000, seed=1, judge=True)
    assert result.adjusted_ci95[0] < response.score < result.adjusted_ci95[1]
    assert result.names[0] == "the best response to normal"


@pytest.mark.parametrize("bot", ["normal", "random", waits])
def test_it_does_not_wait_for_ever_where_it_can_win(bot):
    rules = Rules("kendall-water", pieces=1)
    response = senet.best_response(bot, rules)
    result = senet.match(response, bot, rules=rules, games=600, seed=1, max_plies=400)
    assert result.scores.mean() == pytest.approx(response.score, abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "rules"),
    [
        (Agent("hard"), TWO),
        (Agent("hard", depth=2), Rules("bell", pieces=2)),
        (Agent("expert"), Rules("kendall-water", pieces=1)),
        (
            Agent(evaluator=lambda rows: rows[:, 20:30].mean(axis=1), depth=1),
            Rules("kendall-water", pieces=1),
        ),
    ],
    ids=["hard", "captures", "selective", "model"],
)
def test_an_agent_is_surveyed_as_it_really_plays(agent, rules):
    def asked_singly(position, roll):
        return agent(position, roll)

    quick, plain = (senet.best_response(bot, rules) for bot in (agent, asked_singly))
    assert (quick.light_score, quick.dark_score) == (plain.light_score, plain.dark_score)


@pytest.mark.slow
def test_nothing_exploits_perfect_play_and_threads_change_nothing():
    perfect = Agent(evaluator=senet.solve(TWO))
    one, three = (senet.best_response(perfect, TWO, threads=threads) for threads in (1, 3))
    assert one.score == pytest.approx(0.5, abs=1e-4)
    assert pickle.dumps(one) == pickle.dumps(three)


@pytest.mark.pinned
def test_copies_and_the_stored_sample_play_alike():
    rules = Rules("kendall-water", pieces=1)
    response = senet.best_response(by_colour, rules)
    stored = pickle.loads((DATA / "pickles" / "BestResponse-v1.pickle").read_bytes())
    expected = senet.match(response, "easy", rules=rules, games=20, seed=1).to_arrays()["action"]
    for twin in (stored, *copies(response)):
        played = senet.match(twin, "easy", rules=rules, games=20, seed=1).to_arrays()["action"]
        assert (played.tolist(), str(twin)) == (expected.tolist(), str(response))
    assert json.loads(json.dumps(response.to_dict()))["score"] == response.score
    with pytest.raises(ValueError, match="this response is for"):
        response(Position.start(), 1)


def test_what_cannot_be_answered_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="up to 3 pieces"):
        senet.best_response("normal", "standard")
    with pytest.raises(ValueError, match="time_limit"):
        senet.best_response(Agent("hard", time_limit=1), TWO)
    dice = Agent("random", seed=1)
    with pytest.raises(ValueError, match="two answers"):
        senet.best_response(lambda position, roll: dice(position, roll), TWO)
    with pytest.raises(senet.BotError, match="ZeroDivisionError") as caught:
        senet.best_response(lambda at, roll: front_bot(at, roll) if roll != 3 else 1 / 0, TWO)
    assert senet.Game.from_record(caught.value.record).roll == 3
    with pytest.raises(senet.BotError, match="from 0 to 1"):
        senet.best_response(Agent(evaluator=lambda rows: rows[:, 0] + 2), TWO)
    monkeypatch.setattr(module, "free_memory", lambda: 2**28)
    with pytest.raises(MemoryError, match=r"needs 1\.0 GiB"):
        senet.best_response("normal", Rules(pieces=3))


def test_progress_rises_to_its_total():
    calls = []
    senet.best_response(by_colour, Rules(pieces=1), progress=lambda *each: calls.append(each))
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]
