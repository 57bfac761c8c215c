"""`senet play`, through pipes and through a pseudo-terminal."""

import io
import os
import re
import select
import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import DATA

import senet
from senet import Game, Position
from senet._cli import main

SAMPLE = DATA / "terminal-save-v1.senet"


@pytest.fixture
def saves(tmp_path, monkeypatch):
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path / "senet"


@pytest.fixture
def play(saves, monkeypatch, capsys):
    def run(*arguments, typed=(), status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        assert main(["play", *map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    return run


def latest(saves):
    return Game.load(max(saves.iterdir(), key=lambda path: path.stat().st_mtime_ns))


def moves(game):
    return [str(move) for move in game.history]


@pytest.mark.parametrize(
    ("roll", "typed", "meant"),
    [
        *(
            (3, typed, "12-15")
            for typed in ("12-15", "12", " 12  15 ", "12 to 15", "12→15", "12,15")
        ),
        *((3, typed, "12-15") for typed in ("Move 12 to 15.", "from 12 to 15", "to 15", "12x15")),
        *((5, typed, "26-off") for typed in ("26 OFF", "off", "bear off 26", "26-31")),
        *((1, typed, "26-15") for typed in ("26-27", "26 into the water", "water", "26")),
        *(
            (3, typed, None)
            for typed in ("", "12-", "-12", "12-16", "1 2 3", "15", "9" * 5000, "²")
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_moves_are_taken_as_people_type_them(play, tmp_path, roll, typed, meant):
    path = tmp_path / "game.senet"
    Game(position=Position([12, 26], [1]), rolls=[roll]).save(path)
    play("--continue", path, "--real-sticks", typed=[typed])
    assert moves(Game.load(path)) == ([meant] if meant else [])


@pytest.mark.parametrize(
    ("rules", "light", "typed", "meant", "words"),
    [
        ("kendall-water", [3, 27], "pass", "-", "Play 27-15 or pass (stay in the water)."),
        ("kendall-water", [3, 27], "stay", "-", "chose to stay in the water"),
        ("kendall-water", [3, 27], "27", "27-15", "left the water for 15"),
        ("kendall-water", [3, 27], "to 15", "27-15", ""),
        ("kendall-water", [3, 27], "", None, ""),
        ("kendall-water", [3, 27], "3", None, "no other may move"),
        ("kendall-water", [3], "pass", None, "or has a piece in the water"),
        ("skyruk", [26, 27], "27", None, "must leave"),
        ("bell", [7], "7 take 9", "7-9", "7-9 (capture)"),
        ("bell", [7], "7-5", None, "no piece goes backward"),
        ("bell", [25], "27", None, "no piece on 27"),
        ("bell", [7, 15], "7", None, "Move on from 15."),
        ("jequier", [7], "7", "7-9", "7-9 (hit, to 2)"),
        ("course", [3, 28], "3", "3-5", "3-5 (28 goes back)"),
    ],
)
def test_moves_of_the_other_families(play, tmp_path, rules, light, typed, meant, words):
    path = tmp_path / "game.senet"
    Game(position=Position(light, [1, 9], rules=rules), rolls=[2]).save(path)
    assert words in play("--continue", path, "--real-sticks", typed=[typed])
    assert moves(Game.load(path)) == ([meant] if meant else [])


@pytest.mark.parametrize(
    ("rules", "typed", "rolls", "words"),
    [
        ("shop", ["5", "0", "10", "6", "16"], [6, 6], "light faces, 0 to 4"),
        ("bell", ["0", "4", "20"], [4], "the die shows, 1 to 4"),
    ],
)
def test_real_throws_are_those_of_the_dice(play, saves, rules, typed, rolls, words):
    shown = play("--rules", rules, "--real-sticks", "--opponent", "human", typed=typed)
    assert shown.count(words) == 1
    assert [move.roll for move in latest(saves).history] == rolls


@pytest.mark.slow
@pytest.mark.parametrize("name", senet.RULE_SETS[6:])
def test_another_family_is_saved_and_played_to_the_end(play, saves, name):
    typed = ["", *map(str, range(30, 0, -1))]
    flags = "--rules", name, "--pieces", 2, "--again", "1,4", "--seed", 3, "--opponent", "easy"
    assert "The aim" in play(*flags, typed=["rules", "hint", *typed])
    assert latest(saves).rules == senet.Rules(name, pieces=2, again=[1, 4])
    assert "To review" in play("--continue", typed=typed * 300)


def test_the_board_in_colour_shows_the_die_and_the_losses():
    pytest.importorskip("rich")
    from senet._terminal.colour import draw

    game = Game(position=Position([27], [9], rules="bell", captured=(3, 1)), rolls=[4])
    lines = draw(game, ("A", "B"), game.legal_moves)
    shown = "\n".join(line.plain for line in lines)
    assert {line.cell_len for line in lines} == {64}
    assert (shown.count("✗"), shown.count("▲"), "≈" in shown) == (4, 6, False)


def test_the_wood_is_no_olive_in_256_colours():
    rich = pytest.importorskip("rich.style")
    from senet._terminal.colour import draw

    wood = rich.Style.parse(draw(Game(), ("A", "B"), ())[0].style).bgcolor
    red, green, _ = wood.downgrade(rich.ColorSystem.EIGHT_BIT).get_truecolor()
    assert red > green


def test_history_and_review(play, saves):
    shown = play("--real-sticks", typed=["history", "1", "2-3", "history", "review"])
    assert "No move has been made" in shown
    assert re.search(r"1\. +You threw 1 and moved 2 to 3", shown)
    assert repr(senet.review(latest(saves))) in shown


def test_help_rules_hint_and_a_barred_move(play, saves):
    shown = play("--real-sticks", typed=["2", "help", "RULES", "hint", "8-10", "xyzzy"])
    for words in ("take back", "Rebirth", "chance to win", "own piece", "Type help"):
        assert words in shown
    assert "\x1b" not in shown
    assert not latest(saves).history


def test_undo_takes_back_the_bots_reply_too(play, saves):
    shown = play("--seed", "5", typed=["undo", "2", "10", "u"])
    assert "no move to take back" in shown
    assert "Normal threw" in shown
    assert moves(latest(saves)) == ["2-3"]


def test_a_table_is_an_opponent(play):
    table = SAMPLE.parent / "table-v1"
    shown = play("--opponent", table, "--pieces", "1", typed=["resign"])
    assert "Perfect play won." in shown


def test_resigning(play, saves):
    assert "You resigned. Hard won." in play("--opponent", "hard", typed=["resign"])
    assert (latest(saves).outcome, latest(saves).winner) == ("resign", senet.DARK)


def test_real_sticks_from_the_opening_throw(play, saves):
    typed = ["2", "x", "1", "7", "4", "undo", "0", "11"]
    shown = play("--real-sticks", "--first", "throw", "--opponent", "human", typed=typed)
    assert shown.count("0 to 4") == 2
    assert (latest(saves).opening_rolls, moves(latest(saves))) == ((2, 1), ["10-11", "11-16"])
    assert "how many light faces" in play("--continue")


def test_the_same_seed_gives_the_same_game(play):
    arguments = "--seed", "1", "--opponent", "random", "--side", "dark", "--pieces", "2"
    typed = [str(house) for house in range(1, 31)] * 10
    first, second = (play(*arguments, typed=typed).split("Saved.")[0] for _ in range(2))
    assert first == second


def test_continue_takes_the_latest_game_with_its_seats(play, saves):
    play("--seed", "5", typed=["2"])
    play("--seed", "6", "--side", "dark", "--opponent", "easy", "--rules", "long")
    before = latest(saves).to_record()
    play("--seed", "5")  # left before a move, so not worth a file
    assert "Light: Easy. Dark: You." in play("--continue", typed=["resign"])
    assert len(list(saves.iterdir())) == 2
    assert latest(saves).to_record().startswith(before)


def test_continue_passes_over_finished_games(play):
    play("--seed", "5", "--opponent", "easy", typed=["2"])
    play("--seed", "5", "--opponent", "random", typed=["resign"])
    assert "Dark: Easy." in play("--continue", typed=["resign"])
    assert "To review" in play("--continue")


@pytest.mark.parametrize("flags", [(), ("--save", "copy.senet")])
def test_continuing_a_record_keeps_its_title_and_comments(play, tmp_path, flags):
    (tmp_path / "club.senet").write_text("Club night\n[senet 1]\n1. l 1: 2-3  # a swap\n")
    play("--continue", "club.senet", *flags, typed=["undo", "2-3", "quit"])
    lines = (tmp_path / ("copy.senet" if flags else "club.senet")).read_text().splitlines()
    assert lines[:2] == ["# senet play 1: side=light sticks=seeded opponent=normal", "Club night"]
    assert "1. l 1: 2-3  # a swap" in lines


def test_save_tells_where_the_game_is(play):
    assert "after every move, to mine.senet" in play("--save", "mine.senet", typed=["save"])


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n\n"])
def test_the_sample_save_reads_as_an_editor_leaves_it(play, tmp_path, line_end):
    path = tmp_path / "game.senet"
    path.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", line_end))
    assert "Light: Hard. Dark: You." in play("--continue", path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("play 1", "play 2", "newer release"),
        ("side=dark", "side=drak", "is damaged"),
        ("=hard", "=hard:", "name it with --opponent"),  # which would import hard.py
    ],
)
def test_a_save_that_does_not_say_who_plays_is_refused(play, tmp_path, old, new, words):
    path, text = tmp_path / "game.senet", SAMPLE.read_text().replace(old, new)
    path.write_text(text)
    assert words in play("--continue", path, typed=["resign"], status=2)
    assert path.read_text() == text


def test_a_damaged_save_is_reported_and_kept(play, saves):
    play("--seed", "5", typed=["2"])
    (path,) = saves.iterdir()
    damaged = path.read_bytes().replace(b"2-3", b"2-9")
    path.write_bytes(damaged)
    assert f"{path} is damaged" in play("--continue", status=2)
    assert "exists" in play("--save", path, status=2)
    play("--seed", "5", typed=["2"])
    assert path.read_bytes() == damaged


def test_a_save_changed_during_the_game_is_kept(play, saves, tmp_path):
    (tmp_path / "meddler.py").write_text(
        "def bot(position, roll):\n"
        "    with open('game.senet', 'w') as file: file.write('my notes')\n"
        "    return position.legal_moves(roll)[0]\n"
    )
    shown = play(
        "--seed", "5", "--side", "dark", "--opponent", "meddler:bot", "--save", "game.senet"
    )
    assert (tmp_path / "game.senet").read_text() == "my notes"
    assert "has changed" in shown
    assert latest(saves).history


def test_a_bot_that_raises_loses_no_game(play, saves, tmp_path):
    (tmp_path / "faulty.py").write_text("def bot(position, roll): raise KeyError('[red]')\n")
    shown = play("--seed", "5", "--opponent", "faulty:bot", typed=["2", "10"], status=1)
    assert "bot failed. KeyError: '[red]'" in shown
    assert moves(latest(saves)) == ["2-3", "10-12"]
    assert "name it with --opponent" in play("--continue", status=2)
    play("--continue", "--opponent", "normal")
    assert len(latest(saves).history) > 2


def test_a_table_brings_its_rules_and_the_printed_command_goes_on(play, saves):
    table = senet.solve(senet.Rules("kendall", pieces=1), path="my table")
    assert "other rules" in play("--opponent", "my table", "--pieces", 2, status=2)
    assert not saves.exists()
    shown = play("--opponent", "my table", "--seed", 1, typed=["", "quit"])
    assert latest(saves).rules == table.rules
    plies = len(latest(saves).history)
    play(*shlex.split(shown.rpartition("To go on: senet play")[2]), typed=[""])
    assert len(latest(saves).history) > plies


def test_a_game_that_cannot_be_saved_goes_on(play, saves):
    saves.write_text("a file in the folder's place")
    shown = play("--seed", "5", typed=["2", "10"], status=2)
    assert len(senet.Game.from_record(shown.partition("its record:")[2]).history) == 4
    assert shown.count("cannot be saved") == 1
    assert "Normal threw" in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--continue"], "no saved game"),
        (["--continue", SAMPLE, "--pieces", "3"], "its own rules"),
        (["--continue", SAMPLE, "--real-sticks"], "no real sticks"),
        (["--real-sticks", "--seed", "1"], "no --seed"),
        (["--opponent", "hrad"], "did you mean 'hard'"),
    ],
)
def test_bad_arguments_are_named(play, arguments, words):
    assert words in play(*arguments, status=2)


class Terminal:
    """`senet play` on a pseudo-terminal of its own."""

    def __init__(self, *arguments, **settings):
        pty = pytest.importorskip("pty")
        self.keyboard, device = pty.openpty()
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        environment |= {"TERM": "xterm-256color", "COLUMNS": "80", "PYTHONUTF8": "1"}
        environment |= {"PYTHONPATH": str(Path(senet.__file__).parents[1]), **settings}
        self.process = subprocess.Popen(
            [sys.executable, "-c", self.LAUNCH, "play", *arguments],
            **dict.fromkeys(("stdin", "stdout", "stderr"), device),
            env=environment,
            start_new_session=True,
        )
        os.close(device)
        self.shown = ""

    # Only a controlling terminal turns Ctrl-C into a signal.
    LAUNCH = (
        "import fcntl, runpy, signal, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "runpy.run_module('senet', run_name='__main__')"
    )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)

    def read(self):
        """What appears up to the next prompt, or the end."""
        fresh = b""
        while not fresh.endswith(b"Move> "):
            assert select.select([self.keyboard], [], [], 60)[0], fresh
            try:
                chunk = os.read(self.keyboard, 65536)
            except OSError:
                chunk = b""
            if not chunk:
                break
            fresh += chunk
        self.shown += fresh.decode()
        return fresh.decode()

    def type(self, keys):
        os.write(self.keyboard, keys.encode())
        return self.read()


@pytest.mark.parametrize("colour", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_whole_game_on_a_terminal(saves, colour):
    if colour:
        pytest.importorskip("rich")
    with Terminal("--seed", "2", "--pieces", "2", NO_COLOR="" if colour else "1") as terminal:
        shown = terminal.read()
        while shown.endswith("Move> "):
            offer = re.findall(r"(?:Play|plays) (\d+)-", shown)[-1]
            shown = terminal.type(f"{offer}\n")
        assert terminal.process.wait(60) == 0
    assert "won, with every piece borne off" in shown
    assert latest(saves).outcome == "home"
    assert bool(re.search(r"\x1b\[[\d;]+m", terminal.shown)) == ("▟██▙" in terminal.shown) == colour


@pytest.mark.parametrize(("key", "status"), [("\x03", 130), ("\x04", 0)], ids=["ctrl-c", "ctrl-d"])
def test_leaving_a_terminal(saves, key, status):
    with Terminal("--seed", "5") as terminal:
        terminal.read()
        terminal.type("2\n")
        # Python misses a signal that comes between input()'s prompt and its read.
        child, deadline = psutil.Process(terminal.process.pid), time.monotonic() + 60
        while child.status() != psutil.STATUS_SLEEPING:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert "senet play --continue" in terminal.type(key)
        assert terminal.process.wait(60) == status
    assert "Traceback" not in terminal.shown
    assert moves(latest(saves)) == ["2-3"]
