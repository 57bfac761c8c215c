"""Rollouts, against exact tables and against plain games."""

import functools
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import copies, front_bot

import senet
from senet import Agent, Position, Rules


@functools.cache
def perfect(name):
    return Agent(evaluator=senet.solve(Rules(name, pieces=2), progress=False))


def ending(name="standard", turn="dark"):
    return Position([20, 22], [21, 24], turn, Rules(name, pieces=2))


def test_a_table_that_plays_and_judges_gives_its_own_values():
    rolled = senet.rollout(ending(), 2, perfect("standard"), games=32, seed=1)
    exact = dict(perfect("standard").rank(ending(), 2))
    assert len(exact) > 1
    assert list(rolled.values) == list(exact)
    assert rolled.values == pytest.approx(exact, abs=3e-4)


@pytest.mark.parametrize("level", ["random", "normal"])
@pytest.mark.parametrize("name", ["standard", "bell"])
def test_the_values_are_those_of_the_players_own_games(level, name):
    position = ending(name)
    rolled = senet.rollout(position, 2, level, games=1000, seed=1, judge="normal")
    for move, (low, high) in rolled.ci95.items():
        plain = senet.match(level, level, position=position.after(move), games=50_000, seed=1)
        assert rolled.values[move] == pytest.approx(1 - plain.light_win_rate, abs=high - low)
        assert high - low < 0.08


def test_the_first_throws_are_stratified():
    position, seen = Position([29], [22, 30], "dark", Rules(pieces=2)), []

    def spy(position, roll):
        seen.append(roll)
        return position.legal_moves(roll)[0]

    senet.rollout(position, 2, spy, games=16, max_plies=1)
    assert sorted(seen) == [1] * 4 + [2] * 6 + [3] * 4 + [4, 5]


def test_one_seed_gives_one_result_however_it_is_shared_out():
    def figures(**how):
        return senet.rollout(ending(), 2, "easy", games=70, seed="a", **how).to_dict()

    with ThreadPoolExecutor(2) as pool:
        assert figures(threads=1) == figures(threads=3) == figures(executor=pool)
    fresh = senet.rollout(ending(), 2, games=5)
    assert senet.rollout(ending(), 2, games=5, seed=fresh.seed).values == fresh.values


def test_a_result_prints_draws_and_pickles():
    steps = []
    rolled = senet.rollout(ending(), 2, games=40, seed=1, progress=lambda *s: steps.append(s))
    assert steps[-1] == (40, 40)
    assert repr(rolled).startswith("dark with a 2: 40 games a move by normal\nMove")
    assert "<img" in rolled._repr_html_()
    assert json.loads(json.dumps(rolled.to_dict()))["best"] == str(rolled.best)
    assert all(twin.to_dict() == rolled.to_dict() for twin in copies(rolled))


def test_a_winning_move_a_pass_and_capped_games():
    assert list(senet.rollout(Position([30], [3]), 1, games=9).values.values()) == [1]
    assert senet.rollout(Position([30], [3]), 2, games=9).best.is_pass
    capped = senet.rollout(Position.start(), 2, games=9, max_plies=3)
    assert capped.capped == 9
    assert "9 of 9 games were capped" in repr(capped)


def test_bad_arguments_and_a_bad_player():
    with pytest.raises(ValueError, match="finished"):
        senet.rollout(Position([], [3]), 1)
    with pytest.raises(ValueError, match="roll"):
        senet.rollout(ending(), 0)
    with pytest.raises(ValueError, match="games"):
        senet.rollout(ending(), 1, games=0)
    with pytest.raises(TypeError, match="Position"):
        senet.rollout(None, 1)
    assert senet.rollout(ending(), 2, front_bot, games=3).player == "front_bot"
    with pytest.raises(senet.BotError, match="illegal move in a rollout") as caught:
        senet.rollout(ending(), 2, lambda position, roll: "1-2", games=3)
    assert senet.Game.from_record(caught.value.record).roll


@pytest.mark.slow
@pytest.mark.parametrize("games", [8, 64])
@pytest.mark.parametrize("name", ["standard", "course"])
@pytest.mark.parametrize("case", ["a poor judge", "a poor player"])
def test_the_intervals_cover_the_truth(case, name, games):
    position, table = ending(name), perfect(name)
    if case == "a poor judge":
        how, truth = {"player": table, "judge": "normal"}, dict(table.rank(position, 2))
    else:
        how = {"player": "normal", "judge": table}
        truth = senet.rollout(position, 2, games=40_000, seed="truth", **how).values
    held, gaps = [], []
    for seed in range(400):
        rolled = senet.rollout(position, 2, games=games, seed=seed, threads=1, **how)
        best, second = rolled.values
        held += [low <= truth[move] <= high for move, (low, high) in rolled.ci95.items()]
        low, high = rolled.loss_ci95[second]
        gaps.append(low <= truth[best] - truth[second] <= high)
    assert np.mean(held) > 0.925
    assert np.mean(gaps) > 0.925
