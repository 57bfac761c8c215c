"""Matches and tournaments with the luck taken out."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import front_bot, front_policy, progress_model

import senet

SMALL = senet.Rules(pieces=2)


def nonsense(rows):
    return (rows[:, :60] @ np.arange(60) ** 2 % 17) / 16


def luck_of_light(game, judge):
    """By the definition, one roll at a time."""
    position, luck = game.start, 0.0
    for number, move in enumerate(game.history):
        if number or not game.opening_rolls:
            best = {roll: judge.rank(position, roll)[0][1] for roll, _ in game.rules.rolls}
            mean = sum(odds * best[roll] for roll, odds in game.rules.rolls)
            luck += (best[move.roll] - mean) * (1 if position.turn is senet.LIGHT else -1)
        position = position.after(move)
    return luck


@pytest.mark.parametrize("rules", ["standard", "bell", "shop", "kendall-water"])
@pytest.mark.parametrize("first", [None, "throw"])
def test_luck_is_as_defined(rules, first):
    judge = senet.Agent("hard", depth=0)
    terms = {"rules": rules, "first": first}
    result = senet.match("easy", front_bot, games=3, seed=1, judge=judge, **terms)
    luck = [(-1) ** number * luck_of_light(result.game(number), judge) for number in range(3)]
    assert result.scores - result.adjusted_scores == pytest.approx(luck, abs=1e-4)


@pytest.mark.parametrize(
    "bot", ["easy", front_bot, senet.Policy(front_policy), senet.Agent(evaluator=progress_model)]
)
def test_the_games_and_the_luck_depend_on_the_seed_alone(bot):
    terms = {"games": 40, "seed": 1, "rules": SMALL}
    plain, judged = (senet.match(bot, "random", judge=judge, **terms) for judge in (None, True))
    assert (plain.adjusted_scores, plain.adjusted_win_rate, plain.adjusted_ci95) == (None,) * 3
    assert plain.game(7).to_record() == judged.game(7).to_record()
    assert plain.scores.tolist() == judged.scores.tolist()
    with ThreadPoolExecutor(2) as pool:
        for where in ({"threads": 3}, {"executor": pool}):
            again = senet.match(bot, "random", judge=True, **terms, **where)
            assert again.adjusted_scores.tolist() == judged.adjusted_scores.tolist()


@pytest.mark.parametrize("judge", ["random", senet.Agent(evaluator=nonsense)])
@pytest.mark.parametrize(
    "terms",
    [
        {"rules": SMALL, "first": "throw"},
        {"rules": senet.Rules("bell", pieces=3)},
        {"rules": senet.Rules("shop", pieces=2), "max_plies": 30},
    ],
)
def test_no_judge_biases_the_mean(judge, terms):
    result = senet.match("normal", "random", games=3000, seed=1, judge=judge, **terms)
    luck = result.scores - result.adjusted_scores
    for colour in (luck[::2], luck[1::2]):
        assert abs(colour.mean()) < 3.3 * colour.std() / np.sqrt(len(colour))


def test_forfeits_that_depend_on_the_roll_do_not_bias_it():
    def fails_when_lucky(position, roll):
        moves = position.legal_moves(roll)
        return None if roll == 5 and moves[-1].target == 26 else moves[-1]

    terms = {"rules": SMALL, "judge": True, "on_fault": "forfeit"}
    result = senet.match(fails_when_lucky, "easy", games=3000, seed=1, **terms)
    luck = result.scores - result.adjusted_scores
    lost = [fault.game for fault in result.faults["fails_when_lucky"]]
    assert (len(lost) > 200, result.scores[lost].any(), result.unplayed) == (True, False, 0)
    assert abs(luck.mean()) < 3.3 * luck.std() / np.sqrt(3000)


def test_a_perfect_judge_leaves_only_the_errors():
    perfect = senet.Agent(evaluator=senet.solve(SMALL))
    result = senet.match(perfect, perfect, rules=SMALL, games=20, seed=1, judge=perfect.evaluator)
    value = perfect.evaluate(senet.Position.start(SMALL))
    assert result.adjusted_scores == pytest.approx([value, 1 - value] * 10, abs=2e-3)


@pytest.mark.slow
def test_expert_against_hard_needs_200_times_fewer_games():
    result = senet.match("expert", "hard", games=1000, seed=1, judge=True)
    assert (np.diff(result.ci95) / np.diff(result.adjusted_ci95)) ** 2 > 200


def test_the_adjusted_figure_leads():
    result = senet.match("normal", "easy", games=30, seed=1, judge=True)
    assert repr(result).startswith(f"normal against easy: {result.adjusted_win_rate:.2%} with")
    assert json.loads(json.dumps(result.to_dict()))["adjusted_ci95"] == list(result.adjusted_ci95)
    assert "Too few games" in repr(senet.match("normal", "easy", games=4, judge=True))


def test_a_judged_tournament_with_an_anchor():
    bots, terms = ["random", "easy", "normal"], {"games": 200, "seed": 1, "rules": SMALL}
    plain = senet.tournament(bots, anchor="easy", **terms)
    judged = senet.tournament(bots, anchor="easy", judge=True, **terms)
    assert list(judged.elo) == ["normal", "easy", "random"]
    assert (judged.elo["easy"], judged.elo_ci95["easy"]) == (0, pytest.approx((0, 0), abs=1e-3))
    assert np.diff(judged.elo_ci95["normal"]) < np.diff(plain.elo_ci95["normal"]) / 2
    one, other = judged.results["easy", "normal"], judged.results["normal", "easy"]
    assert one.adjusted_scores + other.adjusted_scores == pytest.approx(np.ones(200))
    with pytest.raises(ValueError, match="anchor"):
        senet.tournament(bots, anchor="hard")


def test_what_cannot_judge_is_refused():
    with pytest.raises(TypeError, match="judge"):
        senet.match("easy", "easy", judge=front_bot)
    with pytest.raises(ValueError, match="pieces"):
        senet.match("easy", "easy", judge=senet.solve(SMALL))
