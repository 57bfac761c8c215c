"""Regret with no table, the review of a match, comparisons of rules, and their pages."""

import html
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import front_bot

import senet

SMALL = senet.Rules(pieces=2)


@pytest.mark.slow
def test_regret_with_no_table_is_near_the_exact_one():
    terms = {"games": 1000, "seed": 1, "rules": SMALL}
    judged, exact = senet.regret("normal", **terms), senet.regret("normal", senet.solve(SMALL))
    assert (judged.exact, judged.warnings, len(judged.losses)) == (False, (), 1000)
    assert judged.per_game == pytest.approx(exact.per_game, rel=0.25)
    with ThreadPoolExecutor(2) as pool:
        for where in ({"threads": 3}, {"executor": pool}):
            assert senet.regret("normal", **terms, **where).to_dict() == judged.to_dict()


def test_regret_says_when_it_cannot_be_trusted():
    with pytest.warns(UserWarning, match="near the judge's own error"):
        result = senet.regret(senet.Agent("expert", depth=0), games=5, seed=1)
    assert "own error" in repr(result)
    assert "Too few games" in repr(result)


def test_a_match_reviewed_has_each_bots_regret_and_its_mistakes_in_that_match():
    terms = {"games": 30, "seed": 1, "rules": SMALL, "first": "throw"}
    result = senet.match(front_bot, "random", **terms)
    mine, its = senet.review(result).regrets
    assert mine.losses.tolist() == senet.regret(front_bot, **terms).losses.tolist()
    assert its.losses.tolist() == senet.regret("random", **terms).losses.tolist()
    judge = senet.Agent("expert", depth=0)
    errors = [
        ply.error
        for number in range(30)
        for ply in senet.review(result.game(number), judge).worst(1, side=number % 2)
    ]
    assert mine.worst[0].loss == pytest.approx(max(errors), abs=1e-6)


@pytest.mark.slow
def test_a_pickled_match_gives_no_regret_for_a_bot_that_it_has_lost(tmp_path):
    result = senet.match(lambda p, roll: p.legal_moves(roll)[0], "easy", games=20, seed=1)
    live, stored = senet.review(result), senet.review(pickle.loads(pickle.dumps(result)))
    assert stored.regrets[1].to_dict() == live.regrets[1].to_dict()
    assert stored.regrets[0].worst == live.regrets[0].worst
    assert stored.to_dict()["regrets"][0]["per_game"] is None
    assert "is not known" in repr(stored)
    stored.save(tmp_path / "page.html")


@pytest.mark.filterwarnings("ignore:.*judge")
@pytest.mark.parametrize(
    "rules",
    ["bell", *(pytest.param(x, marks=pytest.mark.slow) for x in ("standard", "kendall-water"))],
)
def test_pages_show_boards_by_kind_and_keep_names_as_text(rules, tmp_path):
    def bot(position, roll):
        return position.legal_moves(roll)[0]

    bot.__name__ = "<script>x"
    regret = senet.regret(bot, games=20, seed=1, rules=rules)
    both = senet.review(senet.match(bot, "easy", games=20, seed=1, rules=rules))
    for result, first in ((regret, regret), (both, both.regrets[0])):
        result.save(tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text()
        assert "&lt;script&gt;x" in page
        assert "<script" not in page + result._repr_html_()
        assert all(f">{html.escape(mistake.kind)}</h" in page for mistake in first.worst)
        assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    with pytest.raises(ValueError, match="html"):
        regret.save(tmp_path / "page.txt")


def test_a_review_has_the_luck_that_a_judged_match_takes_out():
    result = senet.match("normal", "easy", games=1, seed=1, judge="hard", rules=SMALL)
    review = senet.review(result.game(0), "hard")
    light, dark = review.throw_luck.values()
    assert light - dark == pytest.approx(result.scores[0] - result.adjusted_scores[0], abs=1e-5)
    assert all(p.luck == pytest.approx(p.throw_luck + p.change_of_mind) for p in review.plies)


@pytest.mark.slow
def test_a_reviews_rows_go_to_parquet(tmp_path):
    pandas = pytest.importorskip("pandas")
    review = senet.review(senet.play("easy", "easy", seed=1), "normal")
    pandas.DataFrame(review.rows).to_parquet(tmp_path / "plies.parquet")
    moves = pandas.read_parquet(tmp_path / "plies.parquet")["move"].tolist()
    assert moves == [str(ply.move) for ply in review.plies]


def test_a_comparison_counts_what_the_games_hold():
    rules = {"<b>": SMALL, "fight": senet.Rules("bell", pieces=2)}
    result = senet.compare_rules(rules, games=40, seed=1)
    player = senet.Agent("expert", depth=1)
    for name, figures in result.figures.items():
        played = senet.match(player, player, games=40, seed=1, rules=rules[name])
        games = [played.game(number) for number in range(40)]
        assert figures["plies"] == np.mean([len(game.history) for game in games])
        assert figures["draws"] == played.draws / 40
        assert figures["forced"] == pytest.approx(np.mean(list(map(forced_share, games))))
        assert all(low <= figures[key] <= high for key, (low, high) in result.ci95[name].items())
    exact = senet.Agent(evaluator=senet.solve(SMALL)).evaluate(senet.Position.start(SMALL))
    assert result.figures["<b>"]["first_player"] == pytest.approx(exact, abs=0.01)
    assert "<b>" not in result.chart() + result._repr_html_()
    assert result.chart().count('class="bar"') == 12


def forced_share(game):
    position, forced = game.start, 0
    for move in game.history:
        forced += len(position.legal_moves(move.roll)) == 1
        position = position.after(move)
    return forced / len(game.history)


@pytest.mark.parametrize("rules", ["standard", [], ["long", "long"], {1: "long"}])
def test_a_poor_list_of_rules_is_refused(rules):
    with pytest.raises((TypeError, ValueError), match="rule"):
        senet.compare_rules(rules)
