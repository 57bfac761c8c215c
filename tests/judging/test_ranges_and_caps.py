"""Figures lie in their ranges and their intervals, and games that do not end are named."""

import pickle

import pytest
from support import front_bot

import senet

ENDLESS = senet.Rules("course", clear_second_row=True)


def test_an_adjusted_score_lies_in_its_range_and_its_interval():
    beyond = 0
    for seed in range(12):
        for pair in ("hard", "random"), ("random", "hard"):
            bots = [senet.Agent(name, depth=0 if name == "hard" else None) for name in pair]
            result = senet.match(*bots, games=4, seed=seed, rules="bell", judge=True)
            report = result.to_dict()
            low, high = report["adjusted_ci95"]
            assert 0 <= low <= report["adjusted_win_rate"] <= high <= 1
            assert low < high
            beyond += not 0 <= result.adjusted_scores.mean() <= 1
    assert beyond


def test_a_comparisons_figures_do_too():
    result = senet.compare_rules(["bell"], games=20, seed=3)
    [row] = result.to_dict()["rows"]
    assert repr(result).splitlines()[1].endswith(f"100.0% -{100 - 100 * row['skill_ci95'][0]:.1f}")
    for name in "first_player", "draws", "forced", "skill":
        assert 0 <= row[f"{name}_ci95"][0] <= row[name] <= row[f"{name}_ci95"][1] <= 1


@pytest.mark.parametrize("bot", ["random", "normal", front_bot])
def test_capped_games_are_told_from_other_draws(bot):
    rules = senet.Rules("bell", pieces=2)
    result = senet.match(bot, "random", games=200, seed=1, rules=rules, max_plies=30, threads=3)
    capped = sum(result.game(number).outcome == "ply_cap" for number in range(200))
    assert 0 < capped == result.capped == result.to_dict()["capped"] < result.draws
    for text in repr(result), result._repr_html_():
        assert f"{capped} of 200 games were capped" in text

    version, attributes = result.__getstate__()
    del attributes["capped"]  # as release 0.2 stored it
    stored = pickle.loads(pickle.dumps(result))
    stored.__setstate__((version, attributes))
    assert stored.capped == capped


@pytest.mark.filterwarnings("ignore:.*judge")
def test_regret_says_at_once_that_games_do_not_end():
    with pytest.warns(UserWarning, match="Games do not end under course clear_second_row=1"):
        result = senet.regret("easy", "normal", games=4, seed=1, rules=ENDLESS, max_plies=300)
    assert (result.capped, result.to_dict()["capped"]) == (4, 4)
    assert result.ci95[0] <= 0 <= result.ci95[1]
    assert "4 of 4 games were capped" in repr(result)


def test_disagreements_count_capped_games():
    result = senet.disagreements("easy", "random", 3, judge="normal", seed=1, max_plies=10)
    assert (result.to_dict()["capped"], "3 of 3 games were capped" in repr(result)) == (3, True)


def test_a_comparison_spends_little_on_such_rules():
    result = senet.compare_rules({"stuck": ENDLESS}, games=10**6, seed=1, max_plies=300)
    assert (result.capped, result.figures["stuck"]["draws"]) == ({"stuck": 20}, 1)
    assert result.ci95["stuck"]["plies"] == (300, 300)
    assert "Games do not end" in repr(result)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", senet.RULE_SETS)
def test_a_low_cap_is_not_taken_for_endless_rules(rules):
    assert senet.match("easy", "easy", games=2, seed=1, rules=rules, max_plies=3).capped == 2
