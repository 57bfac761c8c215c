"""`best_response`, against plain value iteration and against matches."""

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


def transitions(rules, chances):
    """Every state that play can reach, the start first; where its moves lead; and their chances.

    The last two are indexed by move, state and roll. A move that is not there leads to state -1.
    """
    rolls = np.array([roll for roll, _ in rules.rolls])
    fresh, numbers, moves = states.start(1, rules), np.zeros(1, int), []
    seen = {fresh.tobytes(): 0}
    while len(fresh):
        rows, thrown = fresh.repeat(len(rolls), axis=0), np.tile(rolls, len(fresh))
        masks = states.action_mask(rows, thrown, rules)
        weights = chances(rows, thrown, masks) * masks
        weights /= weights.sum(axis=1, keepdims=True)
        which, actions = np.nonzero(masks)
        step, known = states.step(rows[which], thrown[which], actions, rules), len(seen)
        keys = step.states.view("V12").ravel().tolist()
        targets = np.array([seen.setdefault(key, len(seen)) for key in keys])
        ranks = np.arange(len(which)) - np.searchsorted(which, which)
        owners, places = np.divmod(which, len(rolls))
        moves.append((ranks, numbers[owners], places, targets, weights[which, actions]))
        numbers, firsts = np.unique(targets, return_index=True)
        is_fresh = (numbers >= known) & ~step.terminated[firsts]
        fresh, numbers = step.states[firsts[is_fresh]], numbers[is_fresh]
    *index, targets, weights = map(np.concatenate, zip(*moves, strict=True))
    shape = index[0].max() + 1, len(seen), len(rolls)
    leads_to, bot_plays = np.full(shape, -1), np.zeros(shape)
    leads_to[*index], bot_plays[*index] = targets, weights
    return np.frombuffer(b"".join(seen), np.uint32).reshape(-1, 3), leads_to, bot_plays


def plain_scores(rules, chances):
    """As light and as dark, by value iteration from a draw in every unfinished state."""
    every, leads_to, bot_plays = transitions(rules, chances)
    odds, is_over = np.array(rules.rolls)[:, 1], leads_to[0, :, 0] < 0
    winners = [position.winner for position in states.unpack(every[is_over], rules)]
    # The states with least far to go are updated first, which saves most of the sweeps.
    occupied, turns = every[:, 0] | every[:, 1], every[:, 2] & 1
    keys = 2 * sum((occupied >> house & 1) * (31 - house) for house in range(1, 31)) + turns
    groups = [np.flatnonzero((keys == key) & ~is_over) for key in np.unique(keys[~is_over])]
    groups = [(own, leads_to.take(own, axis=1), bot_plays.take(own, axis=1)) for own in groups]
    scores = []
    for side in (0, 1):
        values, before = np.append(np.full(len(every), 0.5), 0), 0
        values[:-1][is_over] = [0.5 if winner is None else winner == side for winner in winners]
        while abs(values - before).max() >= 1e-8:
            before = values.copy()
            for own, targets, weights in groups:
                after, is_ours = values[targets], turns[own[0]] == side
                values[own] = (after.max(axis=0) if is_ours else (after * weights).sum(0)) @ odds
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
