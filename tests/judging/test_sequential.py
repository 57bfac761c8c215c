import numpy as np
import pytest
from support import copies, front_bot

import senet
from senet._matches.sprt import RunningTest
from senet._matches.statistics import (
    mean_score,
    score_interval,
    sequential_interval,
    wilson_interval,
)


def plain(rng, mean, games):
    return (rng.random(games) < mean).astype(float)


def close(rng, mean, games):
    return rng.normal(mean, 0.03, games)


def rare_blunders(rng, mean, games):
    return mean + 0.005 - 0.5 * (rng.random(games) < 0.01) + rng.normal(0, 0.005, games)


def rare_gifts(rng, mean, games):
    return 2 * mean - rare_blunders(rng, mean, games)


def forfeits_alone(rng, mean, games):
    """Two bots that are the same, but that one of them crashes now and then."""
    return 0.505 - 0.505 * (rng.random(games) < 1 - mean / 0.505 + 1e-9)


def share_of_wrong_verdicts(test, draw, mean, trials):
    rng, wrong = np.random.default_rng(1), 0
    for _ in range(trials):
        trial = RunningTest(test)
        while not trial.verdict:
            trial.add(draw(rng, mean, 2000))
        wrong += trial.verdict == ("above" if mean == test.low else "below")
    return wrong / trials


def check_error_rates(draw, alpha, beta, trials):
    test = senet.SPRT(0.5, 0.53 if draw is plain else 0.505, alpha, beta)
    for mean, rate in ((test.low, alpha), (test.high, beta)):
        noise = 2 * np.sqrt(rate * (1 - rate) / trials)
        assert share_of_wrong_verdicts(test, draw, mean, trials) <= rate + noise


DRAWS = [plain, close, rare_blunders, rare_gifts, forfeits_alone]


@pytest.mark.parametrize("draw", DRAWS)
def test_both_error_rates_hold(draw):
    check_error_rates(draw, 0.05, 0.05, 400)


@pytest.mark.slow
@pytest.mark.parametrize("draw", DRAWS)
@pytest.mark.parametrize(("alpha", "beta"), [(0.05, 0.05), (0.01, 0.2)])
def test_both_error_rates_hold_closely(draw, alpha, beta):
    check_error_rates(draw, alpha, beta, 4000)


@pytest.mark.slow
@pytest.mark.parametrize("mean", [0.5, 0.51, 0.525, 0.55, 0.6])
def test_the_interval_holds_the_score_wherever_the_test_stops(mean):
    rng, held, trials = np.random.default_rng(1), 0, 1000
    for _ in range(trials):
        running, scores = RunningTest(senet.SPRT(0.5, 0.55)), plain(rng, mean, 10_000)
        scores = scores[: running.add(scores)]
        low, high = sequential_interval(scores.mean(), wilson_interval(scores.sum(), len(scores)))
        held += low <= mean <= high
    assert held / trials >= 0.94


@pytest.mark.slow
@pytest.mark.parametrize(("a", "b"), [("normal", "easy"), (senet.Agent(depth=0), "normal")])
def test_so_does_the_interval_of_the_adjusted_score(a, b):
    """Pairs of real games are drawn at random, so their mean is the true score."""
    pairs = senet.match(a, b, games=400, seed=1, judge=True).adjusted_scores.reshape(-1, 2)
    rng, mean, gap, trials = np.random.default_rng(1), pairs.mean(), 0.01, 500
    for place in (0, 0.25, 0.5, 1, 2):  # of the true score, from `low` at 0 to `high` at 1
        test, held = senet.SPRT(mean - place * gap, mean + (1 - place) * gap), 0
        for _ in range(trials):
            running, scores = RunningTest(test), pairs[rng.integers(len(pairs), size=2000)].ravel()
            scores = scores[: running.add(scores)]
            low, high = sequential_interval(mean_score(scores), score_interval(scores))
            held += low <= mean <= high
        assert held / trials >= 0.94


@pytest.mark.parametrize("judge", [None, "normal"])
def test_one_seed_stops_at_one_game(judge):
    terms = {"games": 10**6, "seed": 1, "judge": judge, "until": senet.SPRT(0.5, 0.52)}
    one, *others = (senet.match("normal", "easy", threads=n, **terms) for n in (1, 2, 7))
    assert (one.verdict, one.games < 2000) == ("above", True)
    assert all(other.to_dict() == one.to_dict() for other in others)
    fixed = senet.match("normal", "easy", games=one.games, seed=1, judge=judge)
    assert (one.wins, one._best_estimate[1] < fixed._best_estimate[1]) == (fixed.wins, True)
    assert f"after {one.games} games; LLR" in repr(one)


def test_the_other_verdicts():
    test = senet.SPRT(0.5, 0.52)
    assert senet.match(front_bot, "normal", games=10**6, seed=1, until=test).verdict == "below"
    undecided = senet.match("easy", "easy", games=11, seed=1, until=test)
    assert (undecided.verdict, undecided.games) == (None, 11)
    assert "no verdict" in repr(undecided)
    assert all(twin == test for twin in copies(test))


def test_the_ratio_is_shown_as_it_goes(capsys, monkeypatch):
    terms = {"games": 10**5, "seed": 1, "until": senet.SPRT(0.5, 0.51)}
    senet.match("normal", "easy", progress=True, **terms)
    assert "LLR +" in capsys.readouterr().err

    notes = set()
    monkeypatch.setattr("senet._base.progress.Progress.update", lambda bar, _: notes.add(bar.note))
    senet.match("normal", "easy", threads=1, **terms)
    assert sum("LLR" in note for note in notes) > 2


@pytest.mark.parametrize("arguments", [(0.5, 0.5), (0, 5), (0.5, 0.6, 0), (0.5, float("nan"))])
def test_impossible_tests_are_refused(arguments):
    with pytest.raises(ValueError, match=r"two scores|chances of error"):
        senet.SPRT(*arguments)
