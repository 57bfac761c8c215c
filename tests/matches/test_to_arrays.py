"""A match's columns, against its games."""

import pickle

import numpy as np
import pytest
from support import front_bot, mixed_cases, progress_model

import senet
from senet import Agent, Rules, states


def check(result, a_is_light_in=0):
    rows = []
    for number in range(result.games):
        game = result.game(number)
        position = game.start
        for ply, move in enumerate(game.history):
            turn = position.turn
            is_opening = game.opening_rolls and not ply
            rows.append(
                (
                    *(
                        number,
                        ply,
                        *states.pack(position),
                        turn,
                        (turn + number + a_is_light_in) % 2,
                    ),
                    *(
                        move.roll,
                        int(move),
                        1 if is_opening else len(position.legal_moves(move.roll)),
                    ),
                    0.5 if game.winner is None else game.winner == turn,
                )
            )
            position = position.after(move)
    columns = result.to_arrays()
    assert " ".join(columns) == "game ply light dark word turn bot roll action choices score"
    assert list(zip(*(column.tolist() for column in columns.values()), strict=True)) == rows
    return columns


def test_the_rows_are_the_games_under_any_rules():
    scores = set()
    for number, (_, _, start) in enumerate(mixed_cases(24, seed=1, most_pieces=3)):
        options = {"rules": start.rules, "first": "throw"} if number % 2 else {"position": start}
        bot = front_bot if number % 3 else "random"
        result = senet.match(bot, "random", games=4, seed=1, max_plies=120, **options)
        scores.update(check(result)["score"].tolist())
    assert scores == {0, 0.5, 1}


def test_the_other_bots_view():
    check(senet.match("normal", "easy", games=3, seed=1)._for_b(), a_is_light_in=1)


@pytest.mark.parametrize("first", [None, "throw"])
def test_forfeited_and_unplayed_games(first):
    def quitter(position, roll):
        return front_bot(position, roll) if max(position.light) < 14 else 1 / 0

    options = {"first": first, "on_fault": "forfeit", "seed": 1}
    result = senet.match(quitter, "easy", games=30, **options)
    assert (result.games, result.unplayed) == (20, 10)
    columns = check(result)
    assert columns["game"].max() == 19
    assert (columns["score"] == columns["bot"]).all()
    assert len(result.to_arrays(judge="normal")["value"]) == len(columns["game"])


def test_a_search_is_not_repeated(monkeypatch):
    result = senet.match("hard", "easy", games=2, seed=1, max_plies=20)
    monkeypatch.delattr(senet._core, "play_games")
    assert len(check(result)["ply"]) == 40


def test_no_ply_at_all():
    result = senet.match(lambda position, roll: 1 / 0, "easy", games=1, on_fault="forfeit")
    assert {len(column) for column in result.to_arrays(judge=True).values()} == {0}


def test_many_games_on_any_number_of_threads():
    result, seen = senet.match("random", "easy", games=2500, seed=1), []
    columns = result.to_arrays(threads=3, progress=lambda *done: seen.append(done))
    np.testing.assert_equal(columns, result.to_arrays(threads=1))
    assert seen[-1] == (2500, 2500)
    first = columns["ply"] == 0
    assert (columns["game"][first] == np.arange(2500)).all()
    assert (abs(columns["bot"] - columns["score"])[first] == result.scores).all()


def test_a_judges_values():
    rules, judge = Rules("shop", pieces=2), Agent("normal", depth=1)
    result = senet.match("easy", "random", games=6, seed=1, rules=rules, judge=judge)
    columns = pickle.loads(pickle.dumps(result)).to_arrays()
    s = np.stack([columns["light"], columns["dark"], columns["word"]], axis=1)
    values, rows = judge.action_values(s, columns["roll"], rules), np.arange(len(s))
    assert (columns["value"] == values[rows, columns["action"]]).all()
    assert (columns["best_value"] == values[rows, columns["best_action"]]).all()
    assert (columns["best_value"] == np.nanmax(values, axis=1)).all()
    luck = np.bincount(columns["game"], columns["luck"] * (1 - 2 * columns["bot"]))
    assert result.scores - luck == pytest.approx(result.adjusted_scores, abs=1e-5)
    assert "value" not in result.to_arrays(judge=False)


def test_a_pickle_keeps_a_network_that_judged():
    result = senet.match("easy", "random", games=2, seed=1, judge=senet.Network.shipped())
    np.testing.assert_equal(pickle.loads(pickle.dumps(result)).to_arrays(), result.to_arrays())


def test_a_pickle_leaves_out_a_judge_that_may_not_go():
    judge = Agent(evaluator=lambda rows: progress_model(rows))
    result = senet.match("easy", "random", games=2, seed=1, judge=judge)
    twin = pickle.loads(pickle.dumps(result))
    with pytest.raises(ValueError, match="pass it as judge="):
        twin.to_arrays()
    np.testing.assert_equal(twin.to_arrays(judge=judge), result.to_arrays())


@pytest.mark.slow
def test_pandas_and_parquet_take_it(tmp_path):
    pandas, _ = map(pytest.importorskip, ["pandas", "pyarrow"])
    columns = senet.match("easy", "random", games=4, seed=1, judge=True).to_arrays()
    pandas.DataFrame(columns).to_parquet(tmp_path / "plies.parquet")
    for name, column in pandas.read_parquet(tmp_path / "plies.parquet").items():
        np.testing.assert_array_equal(column.to_numpy(), columns.pop(name), strict=True)
    assert not columns
