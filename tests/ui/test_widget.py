"""The notebook's board, through the messages that its page sends. See also test_in_a_browser."""

import copy
import pickle

import numpy as np
import pytest
from support import DATA

import senet
from senet import DARK, Game, Position, Rules

pytest.importorskip("anywidget")
from senet.widget import Board

SAMPLES = DATA / "pickles"


def send(board, **request):
    """The reply, if there is one."""
    replies = []
    board.send = replies.append
    board._handle_custom_msg({"id": "question", **request}, [])
    return replies[0] if replies else None


def keep(board, game, seats=None, after=None, is_thrown=False):
    """Report a change to the game, as the page does."""
    title = board._state["text"].partition("\n")[0]
    if seats:
        title = "# senet play 1: side={} sticks=seeded opponent={}".format(*seats)
    text, after = f"{title}\n{game.to_record()}", after or board._state["stamp"]
    send(board, action="keep", text=text, isThrown=is_thrown, after=after, stamp=f"{after}+")


def bots_move(board):
    return send(board, action="choose", stamp=board._state["stamp"])


def play_a_move(board):
    game = Game.from_record(board._state["text"])
    if game.roll is None:
        game.set_roll(2)
        keep(board, game, is_thrown=True)
    is_persons = board._session.is_person(game.turn)
    game.play(game.legal_moves[0] if is_persons else bots_move(board)["answer"])
    keep(board, game)


@pytest.mark.parametrize("opponent", [*senet.LEVELS, None, lambda p, r: p.legal_moves(r)[-1]])
def test_a_whole_game_is_played_on_the_live_one(opponent):
    game = Game(position=Position([21, 24], [20, 23]), seed=3)
    board = Board(opponent, game=game, side=DARK)
    while not game.is_over:
        play_a_move(board)
        assert board.game is game
        assert board._state["stamp"].endswith("+")
    assert (game.outcome, board.opponent) == ("home", opponent)


def test_undoing_and_resigning_reach_the_live_game():
    game = Game(seed=1, first="throw")
    board, earlier = Board(game=game), game.copy()
    for _ in range(6):
        play_a_move(board)
    resigned = game.copy()
    resigned.resign(DARK)
    for wanted in (resigned, earlier):
        keep(board, wanted)
        assert board.game is game
        assert game.to_record() == wanted.to_record()


def test_a_game_that_skips_forced_plies_tells_the_page_of_them():
    game = Game(position=Position([2, 10], [20]), rolls=[2, 2, 3], skip_forced=True)
    board = Board(None, game=game)
    play_a_move(board)
    assert len(game.history) == 2
    assert not board._state["stamp"].endswith("+")
    assert board.game is game
    assert board._state["text"].endswith(game.to_record())


def test_a_change_made_on_an_old_game_is_void():
    game = Game(seed=1)
    board, stale = Board(game=game), game.copy()
    stamp = board._state["stamp"]
    stale.play(stale.legal_moves[0])
    game.resign(DARK)
    keep(board, stale, after=stamp)
    assert (game.history, game.outcome) == ((), "resign")
    assert board._state["text"].endswith("[result light resign]\n")
    assert send(board, action="choose", stamp=stamp)["answer"] is None


def test_the_judge_values_moves_in_their_order():
    position, judge = Position.start(Rules(pieces=3)), senet.Agent()
    questions = [[str(position), 0], [str(position), 1]]
    reply = send(Board(), action="judge", rules="standard pieces=3", questions=questions)
    values = dict(judge.rank(position, 1))
    wanted = [[judge.evaluate(position)], [values[move] for move in position.legal_moves(1)]]
    assert reply == {"id": "question", "answer": wanted}


def test_the_coach_gets_reasons_and_rollouts():
    position = Position([21, 26], [19, 22])
    moves = {"position": str(position), "roll": 1, "better": 21, "worse": 26}
    why = send(Board(), action="reasons", rules="standard", **moves)["answer"]
    wanted = senet.explain(position, 26, roll=1).reasons
    assert wanted
    assert why["reasons"] == [{"kind": each.kind, "words": each} for each in wanted]

    games = {"starts": [str(position)], "seed": [1], "first": 4, "count": 3}
    light, dark = (
        send(Board(), action="playOut", rules="standard", side=side, **games)["answer"][0]
        for side in (0, 1)
    )
    assert [a + b for a, b in zip(light, dark, strict=True)] == pytest.approx([1, 1, 1])


def test_a_new_game_leaves_the_old_one_and_may_seat_ones_own_bot():
    def mine(position, roll):
        return position.legal_moves(roll)[0]

    old = senet.play("easy", "easy", seed=1)
    board, record = Board(mine, game=old, names=("A", "B")), old.to_record()
    own = next(value for value, label in board._state["opponents"] if label == "mine")
    for opponent, expected in (("human", None), ("hard", "hard"), (own, mine)):
        keep(board, Game("kendall", first="throw"), ("dark", opponent))
        assert (board.opponent, board.game.rules) == (expected, Rules("kendall"))
    assert (board._state["names"], old.to_record()) == (["B", "A"], record)


@pytest.mark.parametrize("failure", [ZeroDivisionError("<b>"), KeyboardInterrupt(), SystemExit()])
def test_a_bot_that_raises_loses_no_game(failure):
    def broken(position, roll):
        raise failure

    board = Board(broken, game=Game(rolls=[2, 1], seed=0))
    play_a_move(board)
    assert type(failure).__name__ in bots_move(board)["error"]
    assert (board.error, len(board.game.history)) == (failure, 1)
    board.opponent = "normal"
    play_a_move(board)
    assert (board.error, len(board.game.history)) == (None, 2)


def test_a_bot_is_asked_once_and_held_to_the_rules():
    answers = [8, 10, 2]
    board = Board(lambda position, roll: answers.pop(0), game=Game(rolls=[2]), side=DARK)
    assert "own piece" in bots_move(board)["error"]
    assert [bots_move(board)["answer"] for _ in range(2)] == [10, 10]


def test_a_saved_game_goes_on_even_if_its_throws_were_scripted(tmp_path):
    game = Game(rolls=[1])
    game.play("10-11")
    game.save(tmp_path / "game.senet")
    board = Board(game=tmp_path / "game.senet")
    live = board.game
    play_a_move(board)
    assert live.history[:1] == game.history != live.history


def test_a_damaged_save_is_reported_and_changes_nothing(tmp_path):
    damaged = Game(seed=1).to_record() + "1. l 9: what\n"
    (path := tmp_path / "game.senet").write_text(damaged)
    board = Board(seed=2)
    game = board.game
    with pytest.raises(senet.RecordError, match="line 5"):
        board.game = path
    assert board.game is game
    assert path.read_text() == damaged


def test_a_board_pickles_and_copies_with_its_game():
    board = Board("hard", seed=1, side=DARK, names=("A", "B"), theme="dark", sound=True)
    play_a_move(board)
    keep(board, board.game, is_thrown=True)
    sample = pickle.loads((SAMPLES / "Board-v1.pickle").read_bytes())
    assert (sample.opponent, sample.theme, len(sample.game.history)) == ("hard", "dark", 1)
    for twin in (pickle.loads(pickle.dumps(board)), copy.deepcopy(board)):
        assert twin.game is not board.game
        assert twin._state | {"stamp": ""} == board._state | {"stamp": ""}
        assert (twin.sound, twin.opponent, twin._state["isThrown"]) == (True, "hard", True)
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


def test_a_saved_game_keeps_its_side_and_its_opponent(tmp_path):
    path = tmp_path / "game.senet"
    path.write_text(
        f"# senet play 1: side=dark sticks=seeded opponent=hard:1\n{Game().to_record()}"
    )
    board = Board(game=path)
    assert (repr(board.opponent), board._session.side) == ("Agent('hard', depth=1)", senet.DARK)
    assert board._state["text"] == path.read_text()

    other = Board("normal", game=path, side="light")
    assert (other.opponent, other._session.side) == ("normal", senet.LIGHT)
    path.write_text(path.read_text().replace("hard:1", "human"))
    other.game = path
    assert other.opponent is None
    path.write_text(path.read_text().replace("human", "os:abort"))
    with pytest.warns(UserWarning, match="never chooses code"):
        assert Board(game=path).opponent == "normal"


def test_a_saves_notes_and_real_sticks_survive_the_board(tmp_path):
    seats = "# senet play 1: side=light sticks=real opponent=hard"
    (tmp_path / "club.senet").write_text(f"{seats}\nClub night\n[senet 1]\n1. l 1: 2-3 # a swap")
    board = Board(game=tmp_path / "club.senet")
    text = board._state["text"].replace("[rolls 1]", "[rolls 1 3]") + "2. l 3: 10-13\n"
    send(board, action="keep", text=text, isThrown=False, after=board._state["stamp"], stamp="a")
    assert (board._state["stamp"], len(board.game.history)) == ("a", 2)
    assert board._state["text"].startswith(f"{seats}\nClub night\n")
    assert "2-3 # a swap" in board._state["text"]
    board.game = Game(rolls=[])
    assert "Club night" not in board._state["text"]
