"""Every interval that we state holds the truth about as often as it says.

The populations are real games, so the samples have their skew.
"""

import functools
import itertools

import numpy as np
import pytest

import senet
from senet._judging.compare import MEASURES
from senet._matches.statistics import (
    ELO_PER_LOGIT,
    fit_elo,
    loss_interval,
    regret_estimate,
    score_interval,
)
from senet._tournaments.round_robin import RoundRobin

RULES = senet.Rules(pieces=2)
SAMPLES = 500


@functools.cache
def perfect():
    return senet.Agent(evaluator=senet.solve(RULES))


def bot_named(name):
    return senet.Agent("expert", depth=0) if name == "strong" else name


def regret_interval(losses, is_exact=True):
    return regret_estimate(losses, is_exact)[1]


def coverage(interval, population, games, samples=SAMPLES):
    """Even and odd games are drawn apart, as they have different colours."""
    rng, truth, held = np.random.default_rng(1), population.mean(), 0
    for _ in range(samples):
        picks = 2 * rng.integers(len(population) // 2, size=games) + np.arange(games) % 2
        low, high = interval(population[picks])
        held += low <= truth <= high
    return held / samples


@pytest.mark.parametrize("name", ["random", "normal", "strong"])
@pytest.mark.slow
def test_regret_from_twenty_games_on(name):
    losses = senet.regret(bot_named(name), perfect().evaluator, games=10_000, seed=1).losses
    assert min(coverage(regret_interval, losses, games) for games in (20, 100, 1000)) >= 0.93


@pytest.mark.slow
def test_regret_of_the_expert_in_the_full_game():
    losses = senet.exam("expert").losses
    assert min(coverage(loss_interval, losses, games, 4000) for games in (20, 100, 300)) >= 0.93


def test_an_interval_that_is_too_short_is_caught():
    def plain(losses):
        margin = 1.96 * losses.std(ddof=1) / np.sqrt(len(losses))
        return losses.mean() - margin, losses.mean() + margin

    losses = senet.regret(bot_named("strong"), perfect().evaluator, games=4000, seed=1).losses
    assert coverage(plain, losses, 20) < 0.9


@pytest.mark.slow
@pytest.mark.parametrize("pair", [("normal", "easy"), ("strong", "random"), ("strong", "strong")])
def test_adjusted_scores(pair):
    bots = map(bot_named, pair)
    scores = senet.match(*bots, rules=RULES, games=6000, seed=2, judge=perfect()).adjusted_scores
    assert min(coverage(score_interval, scores, games) for games in (20, 21, 200)) >= 0.925


@pytest.mark.parametrize("anchor", [None, 0])
def test_ratings_from_wins_and_losses(anchor):
    rng, truth, held = np.random.default_rng(3), np.array([0.0, 40, -90, 170]), []
    chances = 1 / (1 + np.exp((truth[None, :] - truth[:, None]) / ELO_PER_LOGIT))
    for _ in range(SAMPLES):
        wins = np.triu(rng.binomial(100, chances), 1)
        ratings, margins = fit_elo(wins + np.tril(100 - wins.T, -1), anchor=anchor)
        held += list(abs(ratings - truth + (truth.mean() if anchor is None else 0)) <= margins)[1:]
    assert 0.93 <= np.mean(held) <= 0.97


@pytest.mark.slow
def test_ratings_from_adjusted_scores(monkeypatch):
    monkeypatch.setattr(RoundRobin, "_regrets", lambda *_: {})  # slow, and no part of a rating
    bots, terms = ["random", "easy", "normal"], {"rules": RULES, "judge": perfect()}
    truth = senet.tournament(bots, 100_000, "truth", **terms).elo
    tables = (senet.tournament(bots, 50, seed, threads=1, **terms) for seed in range(600))
    held = [
        low <= truth[bot] <= high for each in tables for bot, (low, high) in each.elo_ci95.items()
    ]
    assert 0.93 <= np.mean(held) <= 0.99


@pytest.mark.slow
def test_comparisons_of_rules():
    rules = {"two": RULES}
    truth = senet.compare_rules(rules, 6000, "truth").figures["two"]
    tries = [senet.compare_rules(rules, 20, seed, threads=1).ci95["two"] for seed in range(300)]
    held = dict.fromkeys(MEASURES, 0)
    for each, measure in itertools.product(tries, MEASURES):
        held[measure] += each[measure][0] <= truth[measure] <= each[measure][1]
    assert min(held.values()) >= 0.91 * len(tries), held


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*judge")
@pytest.mark.parametrize("name", ["normal", "strong"])
@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_regret_with_no_table_under_every_set(rules, name):
    result = senet.regret(bot_named(name), games=400, seed=1, rules=rules)
    played = senet.match(bot_named(name), bot_named("strong"), games=1000, seed=2, rules=rules)
    assert abs(0.5 - played.win_rate - result.per_game) < 0.05 + result.ci95[1] - result.per_game
    interval = functools.partial(regret_interval, is_exact=False)
    assert min(coverage(interval, result.losses, games, 2000) for games in (20, 200)) >= 0.925
