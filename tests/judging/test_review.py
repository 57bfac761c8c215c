import dataclasses
import pickle

import pytest
from support import DATA, copies

import senet
from senet import DARK, LIGHT, Agent, Game, Rules
from senet._drawing import chart, palette

RULES = Rules(pieces=2)


@pytest.fixture(scope="module")
def table():
    return senet.solve(RULES)


def games():
    yield senet.play("easy", "random", seed=1)
    yield senet.play("random", "easy", seed=2, first="throw", rules="kendall")
    yield senet.play("easy", "easy", seed=3, max_plies=21)
    unfinished = senet.play("easy", "easy", seed=4)
    unfinished.undo()
    yield unfinished.copy()
    unfinished.resign()
    yield unfinished
    yield Game()


@pytest.mark.parametrize("game", list(games()))
@pytest.mark.parametrize("judge", [None, "normal"])
def test_luck_and_errors_add_up_to_the_result(game, judge):
    review = senet.review(game, judge)
    light, dark = review.totals[LIGHT], review.totals[DARK]
    swing = light.luck - light.error - dark.luck + dark.error
    assert swing == pytest.approx(review.end_value - review.start_value, abs=1e-9)
    if game.is_over:
        assert review.end_value == {LIGHT: 1, DARK: 0, None: 0.5}[game.winner]
    assert tuple(ply.move for ply in review.plies) == game.history
    assert all(
        ply.error >= 0 and (ply.error > 0) == (ply.move != ply.best_move) for ply in review.plies
    )


def test_with_a_table_the_figures_are_exact(table):
    perfect = Agent(evaluator=table)
    review = senet.review(senet.play(perfect, "random", seed=1, rules=RULES), table)
    assert (review.totals[LIGHT].error, review.totals[DARK].error > 0.01) == (0, True)
    for ply in review.plies:
        _, value = perfect.rank(ply.position, ply.roll)[0]
        assert ply.value == pytest.approx(table.evaluate(ply.position), abs=1e-6)
        assert ply.value + ply.luck == pytest.approx(value, abs=1e-6)
    worst = review.worst(2)
    assert [ply.error for ply in worst] == sorted(
        (ply.error for ply in review.plies), reverse=True
    )[:2]
    assert review.worst(side=LIGHT) == []
    assert str(worst[0].best_move) in repr(review)


def test_the_move_after_an_opening_contest_is_no_error():
    review = senet.review(Game(first="throw", rolls=[1]), "hard")
    assert (review.plies[0].error, review.totals[LIGHT].choices) == (0, 0)


def test_a_review_pickles_and_leaves_the_game_alone():
    game = senet.play("easy", "easy", seed=1)
    record, review = game.to_record(), senet.review(game, "normal")
    assert game.to_record() == record
    assert all(
        (twin.plies, twin.totals) == (review.plies, review.totals) for twin in copies(review)
    )


def test_a_ply_is_a_frozen_dataclass_with_the_parts_of_its_luck():
    [ply] = senet.review(senet.play("easy", "easy", seed=1, max_plies=1), judge="normal").plies
    for other in (dataclasses.replace(ply, ply=1), *copies(ply)):
        assert dataclasses.astuple(other) == dataclasses.astuple(ply)
    assert ply.throw_luck + ply.change_of_mind == pytest.approx(ply.luck)
    with pytest.raises(dataclasses.FrozenInstanceError):
        ply.error = 0


@pytest.mark.pinned
@pytest.mark.parametrize("sample", ["Review-with-luck-v1", "Review-protocol-1-v1"])
def test_a_stored_review_keeps_the_parts_of_its_luck(sample):
    stored = pickle.loads((DATA / "pickles" / f"{sample}.pickle").read_bytes())
    fresh = senet.review(senet.play("easy", "easy", seed=1, max_plies=3), "normal")
    assert stored.rows == [row | {"reasons": []} for row in fresh.rows]
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(stored, protocol)).rows == stored.rows
        assert pickle.loads(pickle.dumps(fresh, protocol)).rows == fresh.rows


def test_a_review_gives_the_reasons_for_each_graded_move():
    review = senet.review(senet.play("random", "random", seed=1, max_plies=40), "normal")
    assert [ply.reasons for ply in review.plies] == [
        senet.explain(ply.position, ply.move, "normal").reasons if ply.grade else ()
        for ply in review.plies
    ]
    reason = next(ply.reasons[0] for ply in review.worst() if ply.reasons)
    assert reason in repr(review)
    assert reason in review._repr_html_()


def test_grades_and_ratings():
    [ply] = senet.review(senet.play("easy", "easy", seed=1, max_plies=1), "normal").plies
    grades = [dataclasses.replace(ply, error=error).grade for error in (0.0049, 0.005, 0.015, 0.03)]
    assert grades == [None, "inaccuracy", "mistake", "blunder"]
    ratings = [senet.ReviewTotals(0, error, 10).rating for error in (0, 0.01, 0.02, 0.03, 0.04)]
    assert ratings == ["Pharaoh", "Vizier", "Scribe", "Apprentice", "Novice"]
    assert senet.ReviewTotals(0, 0, 9).rating is None


def test_the_chart_has_five_pins_however_close_the_worst_moves_are():
    values = [0.5] * 999 + [(232 - y) / 208 for y in (80, 120, 224, 128, 120)]
    drawn = chart.win_chances(values, 1, range(999, 1004), palette.LIGHT)
    assert drawn.count('class="pin"') == 5


@pytest.mark.slow
def test_rows_go_straight_into_a_dataframe():
    pandas = pytest.importorskip("pandas")
    review = senet.review(senet.play("easy", "easy", seed=1), "normal")
    errors = pandas.DataFrame(review.plies).groupby("side")["error"].sum()
    assert list(pandas.DataFrame(review.plies)) == list(review.rows[0])
    assert errors.tolist() == pytest.approx([totals.error for totals in review.totals.values()])


def test_bad_input(table):
    with pytest.raises(TypeError, match=r"Game\.load"):
        senet.review("game.senet")
    with pytest.raises(TypeError, match="an Agent"):
        senet.review(Game(), len)
    with pytest.raises(ValueError, match="pieces"):
        senet.review(Game(), table)
