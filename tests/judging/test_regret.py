"""Scoring a bot against perfect play."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import DATA, rear_bot

import senet
from senet._judging.regret import regret_in

RULES = senet.Rules(pieces=2)


@pytest.fixture(scope="module")
def table():
    return senet.solve(RULES)


def test_perfect_play_gives_nothing_away(table):
    result = senet.regret(senet.Agent(evaluator=table), table, games=50, seed=1)
    assert (result.per_game, result.per_decision, result.ci95, result.worst) == (0, 0, (0, 0), ())
    assert result.decisions > 500


def test_is_what_the_score_against_perfect_play_falls_short_by(table):
    result = senet.regret("random", table, games=1100, seed=1)
    played = senet.match("random", senet.Agent(evaluator=table), rules=RULES, games=20_000, seed=2)
    assert result.per_game == pytest.approx(0.5 - played.win_rate, abs=0.015)
    assert result.ci95[0] < result.per_game < result.ci95[1] < result.per_game + 0.01


def test_adds_up_the_bots_choices_in_the_games_of_a_match(table):
    perfect = senet.Agent(evaluator=table)
    played = senet.match(rear_bot, perfect, rules=RULES, games=30, seed=3, first="throw")
    losses = [[] for _ in range(30)]
    for number in range(30):
        game = played.game(number)
        position = game.start
        for move in game.history:
            values = dict(perfect.rank(position, move.roll))
            if move == rear_bot(position, move.roll) and len(values) > 1:
                losses[number].append(max(values.values()) - values[move])
            position = position.after(move)
    sums = [sum(each) for each in losses]

    result = senet.regret(rear_bot, table, games=30, seed=3, first="throw")
    assert result.per_game == pytest.approx(np.mean(sums))
    assert result.per_decision == pytest.approx(sum(sums) / result.decisions)
    assert result.losses == pytest.approx(sums)
    assert result.ci95[0] < result.per_game < result.ci95[1]
    assert (result.exact, result.warnings) == (True, ())
    assert result.worst[0].loss == max(max(each, default=0) for each in losses)


def test_the_worst_choices_are_different_and_in_order(table):
    worst = senet.regret(rear_bot, table, games=200, seed=1).worst
    seen = {
        (senet.observe([each.position], [each.roll]).tobytes(), int(each.move)) for each in worst
    }
    assert len(seen) == 20
    assert [each.loss for each in worst] == sorted((each.loss for each in worst), reverse=True)
    for each in worst:
        assert each.move == rear_bot(each.position, each.roll)
        assert each.best == senet.Agent(evaluator=table)(each.position, each.roll)
    assert f"{worst[0].move} gives away" in str(worst[0])


def test_a_policy_scores_as_the_same_plain_bot(table):
    policy = senet.Policy(lambda observations, masks: masks.argmax(axis=1))
    a, b = (senet.regret(bot, table, games=40, seed=4) for bot in (policy, rear_bot))
    assert a.per_game == b.per_game > 0


def test_tells_the_seed_that_it_drew(table):
    result = senet.regret("easy", table, games=5)
    assert senet.regret("easy", table, games=5, seed=result.seed).per_game == result.per_game


def test_one_game_or_no_choice_is_no_error(table):
    assert senet.regret("random", table, games=1, seed=1).ci95 == (0, 0.5)
    result = senet.regret("random", table, games=5, rules=senet.Rules(pieces=1))
    assert (result.decisions, result.per_decision) == (0, 0)


def test_pickles(table):
    result = senet.regret("random", table, games=5, seed=1)
    saved = pickle.loads((DATA / "pickles/Regret-v1.pickle").read_bytes())
    for twin in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        assert (repr(twin), twin.worst) == (repr(result), result.worst)
    assert repr(saved).startswith("random gives away")
    assert saved.worst[0].position.rules == RULES


def test_refuses_bad_arguments(table):
    with pytest.raises(TypeError, match=r"Agent\(evaluator="):
        senet.regret(senet.Network.shipped(), table)
    with pytest.raises(TypeError, match="or a Table"):
        senet.regret("random", Path("folder"))
    with pytest.raises(ValueError, match="games"):
        senet.regret("random", table, games=0)
    with pytest.raises(ValueError, match="other rules"):
        senet.regret("random", table, rules="standard")
    with pytest.raises(senet.BotError, match="illegal"):
        senet.regret(lambda position, roll: 27, table)


@pytest.mark.filterwarnings("ignore:.*judge")
@pytest.mark.parametrize("first", [None, "throw"])
@pytest.mark.parametrize("rules", ["standard", "bell"])
def test_is_a_half_less_the_adjusted_score_against_the_judge(rules, first):
    terms = {"games": 200, "seed": 1, "rules": rules, "first": first}
    result = senet.regret("easy", "normal", **terms)
    played = senet.match("easy", "normal", judge="normal", **terms)
    # The luck of a contest is taken out of the regret, and stays in the match.
    assert result.per_game == pytest.approx(
        0.5 - played.adjusted_win_rate, abs=1e-2 if first else 1e-9
    )
    assert result.per_game == pytest.approx(result.losses.mean())


@pytest.mark.filterwarnings("ignore:.*judge")
def test_is_at_most_a_half_and_negative_for_a_bot_that_beats_the_judge():
    weak = senet.regret("random", games=30, seed=1, rules="course")
    assert 0.3 < weak.ci95[0] <= weak.per_game <= weak.ci95[1] <= 0.5
    strong = senet.regret("normal", "easy", games=200, seed=1)
    assert (strong.ci95[1] < 0, "easy, is far from perfect" in repr(strong)) == (True, True)


def test_a_forfeit_is_a_lost_game_in_either_seat(table):
    def sulks(position, roll):
        return 27 if roll == 5 and position.turn == senet.DARK else rear_bot(position, roll)

    perfect = senet.Agent(evaluator=table)
    terms = {"rules": RULES, "games": 40, "seed": 1, "judge": table, "on_fault": "forfeit"}
    for played in (
        senet.match(sulks, perfect, **terms),
        senet.match(perfect, sulks, **terms)._for_b(),
    ):
        assert played.faults["sulks"]
        found = regret_in(played, perfect)
        assert found.losses.mean() == pytest.approx(0.5 - played.adjusted_win_rate, abs=1e-3)
        assert f"It lost {len(played.faults['sulks'])} games" in found.warnings[-1]


@pytest.mark.filterwarnings("ignore:.*judge")
def test_a_tournament_gives_the_same_regret_under_house_rules():
    terms = {"games": 20, "seed": 1, "rules": senet.Rules(pieces=2, hit="start")}
    marked = senet.tournament(["easy", "random"], judge=True, **terms).regrets["easy"]
    assert marked.per_game == senet.regret("easy", **terms).per_game
