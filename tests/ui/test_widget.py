"""The notebook's board, through the messages that its page sends. See also test_in_a_browser."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from support import OTHER_SETS, mixed_cases

import senet
from senet import DARK, Game, Position

pytest.importorskip("anywidget")
from senet.widget import Board

SAMPLES = Path(__file__).parents[1] / "data" / "pickles"


def ask(board, action, value=None, serial=None):
    request = {"action": action, "value": value, "serial": serial or board._view["serial"]}
    board._handle_custom_msg(request, [])
    return board._view


def wait(board):
    """Let whatever plays itself do so."""
    while board._view["isAutomatic"]:
        ask(board, "step")
    return board._view


def play_a_move(board):
    if wait(board)["phase"] == "throw":
        ask(board, "step")
    if moves := board._view["moves"]:
        ask(board, "house", moves[0]["source"])
    else:
        ask(board, "step")
    return wait(board)


@pytest.mark.parametrize("opponent", [*senet.LEVELS, None, lambda p, r: p.legal_moves(r)[-1]])
def test_a_whole_game(opponent):
    board = Board(opponent, rules=senet.Rules(pieces=2), seed=3, side=DARK)
    while play_a_move(board)["phase"] != "over":
        pass
    assert board.game.outcome == "home"
    assert board._view["status"].endswith("won, with every piece borne off.")


@pytest.mark.parametrize("name", OTHER_SETS)
def test_a_whole_game_of_another_family_and_its_review(name):
    game = Game(position=Position([21, 24], [20, 23], rules=name), seed=2)
    board, replies = Board("easy", game=game), []
    while play_a_move(board)["phase"] != "over":
        pass
    assert game.outcome == ("count" if name == "bell" else "home")
    board.send = replies.append
    ask(board, "review")
    assert "Luck" in replies[0]["review"]


def test_under_any_mix_the_form_and_the_page_offer_what_the_rules_do():
    board = Board(None)
    for _, _, position in mixed_cases(40, "widget"):
        board.game = Game(position=position, rolls=[])
        assert senet.Rules(**board._table["rules"]) == position.rules
        view, legal = ask(board, "step"), board.game.legal_moves
        assert [0] * view["mayPass"] + [m["source"] for m in view["moves"]] == [*map(int, legal)]


def test_the_form_can_hold_every_set():
    table = Board()._table
    fields = [field for _, group in table["groups"] for field in group]
    assert (len(table["groups"]), len(fields)) == (4, 21)
    assert list(table["summaries"]) == list(senet.RULE_SETS)
    for name, values in table["sets"].items():
        assert senet.Rules(**values) == senet.Rules(name)
        for field in fields:
            if field["kind"] == "boxes":
                assert set(values[field["name"]]) <= {value for value, *_ in field["choices"]}


def test_a_side_in_the_water_may_stay():
    game = Game(position=Position([3, 27], [9], rules="kendall-water"), rolls=[2])
    board = Board(None, game=game, play_forced=True)
    view = ask(board, "step")
    assert (view["mayPass"], view["isAutomatic"]) == (True, False)
    assert view["status"].endswith("leave the water for 15, or pass.")
    assert "no other may move" in ask(board, "house", 3)["notice"][1]
    assert "water" in ask(board, "hint")["notice"][1]
    assert "chose to stay in the water" in ask(board, "house", 0)["log"][-1]["words"]
    assert ask(board, "undo")["mayPass"]


def test_a_click_on_ones_own_piece_never_moves_another():
    board = Board(None, game=Game(position=Position([26, 28], [9], rules="skyruk"), rolls=[2]))
    assert [move["stops"] for move in ask(board, "step")["moves"]] == [[27]]


def test_fresh_throws_are_those_of_the_dice():
    board, rolls = Board(None), set()
    for _ in range(60):
        board.game = Game("bell", rolls=[])
        ask(board, "step")
        rolls.add(board.game.roll)
    assert rolls == {1, 2, 3, 4}


def test_the_roll_is_hidden_until_the_throw():
    board = Board(game=Game(rolls=[3]))
    assert "sticks show" not in board._view["svg"]
    assert ask(board, "house", 10)["notice"] == ["barred", "Throw the sticks first."]
    view = ask(board, "step")
    assert "The sticks show 3" in view["svg"]
    assert [move["source"] for move in view["moves"]] == [2, 4, 6, 8, 10]


def test_a_request_made_on_an_old_view_is_void():
    board = Board(None, game=Game(rolls=[1, 1]), play_forced=True)
    serial = ask(board, "step")["serial"]
    for action, value in (("house", 10), ("step", None), ("house", 8)):
        ask(board, action, value, serial)
    assert len(board.game.history) == 1
    assert board._view["phase"] == "throw"


def test_a_barred_move_is_explained():
    board = Board(game=Game(rolls=[2]))
    ask(board, "step")
    assert "own piece" in ask(board, "house", 8)["notice"][1]
    assert not board.game.history


def test_the_bots_pieces_are_not_the_persons_to_move():
    board = Board(game=Game(rolls=[1]), side=DARK)
    ask(board, "step")
    ask(board, "house", 10)
    assert not board.game.history


@pytest.mark.parametrize(
    ("light", "roll", "tags"),
    [([26], 1, ["water", "extra throw"]), ([28], 2, ["pass"]), ([5], 3, [])],
)
def test_notices(light, roll, tags):
    board = Board(None, game=Game(position=Position(light, [1]), rolls=[roll]))
    assert play_a_move(board)["log"][-1]["tags"] == tags


def test_switches():
    board = Board(None, game=Game(rolls=[2]))
    assert (board.sound, ask(board, "step")["isAutomatic"]) == (False, False)
    assert "Can be swapped" not in board._view["svg"]
    board.show_threats = board.play_forced = True
    assert "Can be swapped" in board._view["svg"]
    wait(board)
    assert [str(move) for move in board.game.history] == ["10-12"]


def test_undo_goes_back_to_the_persons_choice():
    board = Board(seed=1, game=None)
    assert not board._view["mayUndo"]
    while not any(ply["words"].startswith("Normal") for ply in board._view["log"]):
        if len(board.game.legal_moves) > 1:
            before = board.game.to_record()
        play_a_move(board)
    assert ask(board, "undo")["phase"] == "move"
    assert board.game.to_record() == before


def test_a_hint_names_the_best_move():
    board = Board(game=Game(rolls=[1]))
    ask(board, "step")
    best = senet.Agent().choose(board.game)
    assert f"Best is {best.source} to {best.target}" in ask(board, "hint")["notice"][1]
    assert not board.game.history


def test_a_new_game_with_rules_of_ones_own():
    def mine(position, roll):
        return position.legal_moves(roll)[0]

    board = Board(mine)
    for opponent, expected in (("two people", None), ("hard", "hard"), ("own bot", mine)):
        rules = board._table["sets"]["kendall"] | {"pieces": 3, "safe": [15]}
        ask(board, "new", {"opponent": opponent, "side": 1, "first": "throw", "rules": rules})
        assert board.opponent == expected
        assert board.game.rules == senet.Rules("kendall", pieces=3, safe=[15])
        assert "opening throws" in board._view["log"][0]["words"]
    assert "A piece on 15 is safe" in dict(board._table["paragraphs"])["Swaps"]


@pytest.mark.parametrize("failure", [ZeroDivisionError("<b>"), KeyboardInterrupt(), SystemExit()])
def test_a_bot_that_raises_loses_no_game(failure):
    def broken(position, roll):
        raise failure

    board = Board(broken, game=Game(rolls=[2, 1], seed=0))
    view = play_a_move(board)
    assert (view["phase"], board.error, len(board.game.history)) == ("stuck", failure, 1)
    assert type(failure).__name__ in view["notice"][1]
    assert ask(board, "step")["phase"] == "stuck"
    ask(board, "house", 9)
    assert (board.error, len(board.game.history)) == (None, 2)
    board.opponent = "normal"
    assert wait(board)["status"] == "Your throw."


def test_the_game_is_live():
    game = Game(seed=1)
    board = Board(game=game)
    assert board.game is game
    serial = ask(board, "step")["serial"]
    move = game.play(game.legal_moves[0])
    ask(board, "house", game.legal_moves[0].source, serial)
    assert game.history == (move,)
    assert f"Last move: {move}" in board._view["svg"]
    game.resign(DARK)
    board.refresh()
    assert board._view["status"] == "Normal resigned. You won."


def test_a_saved_game_goes_on_even_if_its_throws_were_scripted(tmp_path):
    game = Game(rolls=[1])
    game.play("10-11")
    game.save(tmp_path / "game.senet")
    board = Board(game=tmp_path / "game.senet")
    play_a_move(board)
    assert board.game.history[:1] == game.history != board.game.history


def test_a_damaged_save_is_reported_and_changes_nothing(tmp_path):
    damaged = Game(seed=1).to_record() + "1. l 9: what\n"
    (path := tmp_path / "game.senet").write_text(damaged)
    board = Board(seed=2)
    game = board.game
    with pytest.raises(senet.RecordError):
        board.game = path
    assert "line 5" in ask(board, "open", damaged)["notice"][1]
    assert board.game is game
    assert path.read_text() == damaged


def test_a_board_pickles_and_copies_with_its_game():
    board = Board("hard", seed=1, side=DARK, names=("A", "B"), theme="dark", sound=True)
    play_a_move(board)
    ask(board, "step")
    sample = pickle.loads((SAMPLES / "Board-v1.pickle").read_bytes())
    assert (sample.opponent, sample.theme, len(sample.game.history)) == ("hard", "dark", 1)
    for twin in (pickle.loads(pickle.dumps(board)), copy.deepcopy(board)):
        assert twin.game is not board.game
        assert (twin._view["svg"], twin.sound, twin.opponent) == (board._view["svg"], True, "hard")
    assert copy.copy(board).game is board.game


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"opponent": "hrad"}, ValueError, "hard"),
        ({"opponent": 3}, TypeError, "opponent"),
        ({"opponent": Game()}, TypeError, "game="),
        ({"game": Game(), "seed": 1}, ValueError, "its own"),
        ({"game": 3}, TypeError, "game"),
        ({"side": 2}, ValueError, "side"),
        ({"theme": "blue"}, ValueError, "theme"),
        ({"pace": float("nan")}, ValueError, "pace"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        Board(**options)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [("theme", "blue", ValueError), ("sound", "on", TypeError), ("pace", -1, ValueError)],
)
def test_a_bad_switch_is_refused(name, value, error):
    board = Board()
    before = getattr(board, name)
    with pytest.raises(error, match=name):
        setattr(board, name, value)
    assert getattr(board, name) == before


def test_the_pace_is_any_number_but_no_flag():
    assert Board(pace=np.float32(0.5)).pace == 0.5
    with pytest.raises(TypeError, match="pace"):
        Board(pace=True)


def test_names_stay_text_in_the_review():
    board = Board(None, game=senet.play("easy", "easy", seed=1), names=("<script>", "<script>"))
    replies = []
    board.send = replies.append
    ask(board, "review")
    assert "&lt;script&gt; threw" in replies[0]["review"]
    assert "<script" not in replies[0]["review"] + board._view["svg"]


def test_a_saved_game_keeps_its_side_and_its_opponent(tmp_path):
    path = tmp_path / "game.senet"
    path.write_text(
        f"# senet play 1: side=dark sticks=seeded opponent=hard:1\n{Game().to_record()}"
    )
    board, sent = Board(game=path), []
    assert (repr(board.opponent), board._sitting.side) == ("Agent('hard', depth=1)", senet.DARK)
    board.send = sent.append
    board._act("save", 0)
    assert sent[0]["record"] == path.read_text()

    other = Board("normal", game=path, side="light")
    assert (other.opponent, other._sitting.side) == ("normal", senet.LIGHT)
    other._act("open", path.read_text().replace("hard:1", "human"))
    assert other.opponent is None
    path.write_text(path.read_text().replace("hard:1", "os:abort"))
    with pytest.warns(UserWarning, match="never chooses code"):
        assert Board(game=path).opponent == "normal"
