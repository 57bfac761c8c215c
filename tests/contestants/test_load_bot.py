"""Which bot a name stands for."""

import json
import pickle
import types
import zipfile

import pytest
from support import front_bot, rear_bot
from support.submissions import FRONT, REAR, source, write, zipped

import senet
from senet._cli import argument_files, bots
from senet._contestants import python_bots, submissions

BOT, START = source(FRONT), senet.Position.start()
METHOD = f"(self, position, roll): {FRONT}"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (BOT + "\ndef other(position, roll): ...", None),
        (f"def score(position, move): ...\ndef best(position, roll): {FRONT}", None),
        (
            f"import senet\nhelp = senet.Agent('hard')\ndef mine(position, r):\n roll = r; {FRONT}",
            None,
        ),
        ("import senet\ndef f(x, m): return 30 - m[:, ::-1].argmax(1)\nb = senet.Policy(f)", None),
        (f"class Search:\n def choose(self): ...\ndef mine(position, roll): {FRONT}", None),
        (f"def one(x): ...\ndef best(position, r):\n roll = r; {FRONT}", None),
        (f"class Node: ...\nclass Mine:\n def choose{METHOD}\ndef score(p, m): ...", None),
        (f"class Base:\n def __call__{METHOD}\nclass Mine(Base): ...", None),
        (f"class Mine:\n def __init__(self, n): ...\n def choose{METHOD}\nbot = Mine(1)", None),
        (f"class Net:\n def __call__(self, x): ...\n def choose{METHOD}\nclass B(Net): ...", "Net"),
        (f"class Mine:\n def __call__{METHOD}\na, b = Mine(), Mine()", "b"),
    ],
)
def test_the_bot_in_a_module(text, name):
    exec(text, vars(module := types.ModuleType("mine")))
    assert python_bots.bot_in(module, name, "mine.py")(START, 1) == front_bot(START, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def a(p, r): ...\ndef b(p, r): ...", r"several bots \(a, b\)"),
        ("def main(): ...", "has no bot"),
        (f"class Mine:\n def __init__(self, n): ...\n def choose{METHOD}", "needs arguments"),
        ("choose = 5", "is not a bot"),
    ],
)
def test_a_module_with_no_one_bot(text, words):
    exec(text, vars(module := types.ModuleType("mine")))
    with pytest.raises(ValueError, match=words):
        python_bots.bot_in(module, None, "mine.py")


@pytest.mark.parametrize("is_zip", [False, True])
@pytest.mark.parametrize(
    ("taken", "others"),
    [
        ("ANN.PY", {"report.pdf": "", "._ANN.PY": "\0", "__MACOSX/ANN.PY": "\0"}),
        ("main.py", {"search.py": BOT, "helpers.py": "def score(p, m): ..."}),
        ("bot.py", {"main.py": BOT, "bot (1).py": BOT, "backup.zip": zipped({"bot.py": BOT})}),
        ("player.py", {"main.py": "print(1)", "player - Copy.py": BOT, "test_player.py": BOT}),
        ("src/mine.py", {"old/bot.py": BOT, "mine_backup.py": BOT, "python2.py": "print 1"}),
        ("a/b/x.py", {"env/pyvenv.cfg": "", "env/bot.py": BOT, ".venv/bot.py": BOT}),
        ("goldfish.py", {"util.py": "def mean(a, b): ..."}),
        ("mine/run", {"mine/run": "#!/bin/sh", "mine/bot.py": BOT}),
        ("bot.py", {"run": "Type python bot.py"}),
        ("agent.py", {"main.py": "import agent\ndef play_game(a, b): ..."}),
        ("bot.py", {"bot.py": "from util import *", "util.py": "def mean(a, b): ..."}),
        ("main.py", {"main.py": "def choose(", "search.py": "def best(position, roll): ..."}),
    ],
)
def test_the_bot_in_a_submission(tmp_path, taken, others, is_zip):
    files = {taken: BOT} | others
    write(tmp_path, {"ann.zip": zipped(files)}) if is_zip else write(tmp_path / "ann", files)
    launch = senet.load_bot(tmp_path / ("ann.zip" if is_zip else "ann"))._launch
    assert (tmp_path / launch.folder / launch.command[0]) == tmp_path / taken


def test_a_file_that_another_imports_is_a_helper(tmp_path):
    write(tmp_path, {"search.py": BOT, "mine.py": "from search import choose"})
    assert senet.load_bot(tmp_path)._launch.command[0] == "mine.py"


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (zipped({"a.py": BOT, "b.py": BOT}), r"several bots \(a.py, b.py\)"),
        (zipped({"senet.ipynb": ""}), "no bot, only senet.ipynb"),
        (zipped({}), "is empty"),
        (zipped({"bot.py": BOT})[:-30], "cannot be unpacked"),
        (zipped({"bot.py": BOT, "../escaped.py": ""}), "outside its folder"),
        (zipped({"bot.py": BOT, "a\\..\\..\\escaped.py": ""}), "outside its folder"),
        (zipped({"bot.py": BOT, "C:/escaped.py": ""}), "outside its folder"),
        (zipped({"bot.py": BOT, "zeros": bytes(2**20)}), "more than 1 MiB"),
        (zipped({f"{n}.zip": zipped({"zeros": bytes(2**19 + 1)}) for n in "ab"}), "than 1 MiB"),
        (zipped({"a": "", "a/bot.py": BOT}), "cannot be copied"),
    ],
    ids=range(10),
)
def test_a_zip_that_is_refused(tmp_path, monkeypatch, contents, words):
    monkeypatch.setattr(submissions, "MAX_BYTES", 2**20)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ValueError, match=words):
        senet.load_bot(write(tmp_path, {"ann.zip": contents}) / "ann.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["ann.zip"]


def test_a_zip_as_macos_writes_its_names(tmp_path):
    data = zipped({"XX.py": BOT}).replace(b"XX", "é".encode())  # with no flag for UTF-8
    assert not zipfile.ZipFile(write(tmp_path, {"a.zip": data}) / "a.zip").infolist()[0].flag_bits
    assert senet.load_bot(tmp_path / "a.zip")._launch.command[0] == "é.py"


def test_a_submission_plays_in_a_copy_of_all_its_files(tmp_path):
    body = """
        from lib import index
        from . import beside
        assert not os.path.exists("log") or hasattr(sys, "has_logged")
        sys.has_logged = open("log", "w").close()
        return position.legal_moves(roll)[index.read()]"""
    files = {
        "src/bot.py": b"\xef\xbb\xbf" + source(body).replace("\n", "\r\n").encode(),
        "src/beside.py": "",
        "lib/index.py": "def read(): return int(open('../data/index').read())",
        "data/index": "-1",
    }
    bot = pickle.loads(pickle.dumps(senet.load_bot(write(tmp_path, files), move_time=30)))
    for _ in range(2):
        played = senet.play(bot, "easy", seed=1)
    assert played.history == senet.play(front_bot, "easy", seed=1).history
    assert len([path for path in tmp_path.rglob("*") if path.is_file()]) == len(files)


@pytest.mark.posix
def test_a_run_script_from_windows(tmp_path):
    answers = "read l; echo ready; while read l; do echo ${l##* }; done"
    files = {"cy\\run": "#!/bin/sh\r\nexec sh other.sh\r\n", "cy\\other.sh": answers}
    with senet.load_bot(write(tmp_path, {"cy.zip": zipped(files)}) / "cy.zip") as bot:
        assert bot(START, 1) == front_bot(START, 1)


def test_what_plays_in_this_process(tmp_path):
    assert repr(senet.load_bot("Hard:1")) == repr(senet.Agent("hard", depth=1))
    (network := senet.Network.shipped("standard")).save(tmp_path / "mine.net")
    for name in (tmp_path / "mine.net", tmp_path):
        agent = senet.load_bot(f"{name}:1")
        assert (agent.evaluator, agent.depth) == (network, 1)
    write(tmp_path, {"bot.py": BOT})
    with pytest.raises(ValueError, match="takes no depth"):
        senet.load_bot(f"{tmp_path}:1")
    with pytest.raises(ValueError, match="move_time"):
        senet.load_bot("hard", move_time=0)


@pytest.mark.slow
def test_every_command_finds_a_bots_own_files_and_limits_it(command, tmp_path):
    text = f"INDEX = int(open('index').read())\n{source(FRONT.replace('-1', 'INDEX'))}"
    write(tmp_path, {"index": "0", "ann/bot.py": text, "ann/index": "-1", "bo.py": source(REAR)})

    def figure(name, *words):
        return json.loads(command(*words, "--json")[1])[name]

    flags, terms = ("--games=30", "--seed=s"), {"games": 30, "seed": "s"}
    wins = senet.match(front_bot, rear_bot, **terms).wins
    for name in ("ann", "ann/bot.py"):
        assert figure("wins", "match", name, "bo.py", *flags) == wins
    assert figure("per_game", "regret", "ann", *flags) == senet.regret(front_bot, **terms).per_game
    assert figure("per_game", "exam", "ann") == senet.exam(front_bot).per_game
    write(tmp_path, {"stuck.py": source("while True: pass")})
    for words in (("match", "stuck.py", "easy"), ("regret", "stuck.py"), ("exam", "stuck.py")):
        status, _, err = command(*words, "--move-time=0.1", "--load-time=3", "--threads=1")
        assert (status, "it took more than" in err, "later ones have 0.1 s" in err) == (
            1,
            True,
            True,
        )


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Ann Lee=subs/a=b.py", ("Ann Lee", "subs/a=b.py")),
        ("j=java -Dx=1 -jar b.jar", ("j", "java -Dx=1 -jar b.jar")),
        ("java -Dx=1 -jar b.jar", None),
        ("runs/lr=0.1/bot.py", None),
        ("lr=1.py:best", None),
        ("python lr=1.py", None),
    ],
)
def test_name_equals_bot(command, tmp_path, word, parts):
    write(tmp_path, {"lr=1.py": BOT})
    assert bots.split_label(word) == (parts or (None, word))


def test_arguments_from_a_file(command, tmp_path):
    lines = ["\ufeff# the class", " Bo O'Neil=easy ", "", '"top one=hard:1"', "--games 4 --json"]
    write(tmp_path, {"list.txt": "\r\n".join(lines), "wide.txt": "easy".encode("utf-16")})
    report = json.loads(command("match", "@list.txt", "--seed", "@1")[1])
    assert [report[x] for x in ("a", "b", "games", "seed")] == ["Bo O'Neil", "top one", 4, "@1"]
    assert command("match", "@missing")[::2] == (2, "senet: missing: No such file or directory\n")
    with pytest.raises(ValueError, match="not in UTF-8"):
        argument_files.expand(["@wide.txt"])


@pytest.mark.parametrize("name", ["class.zip", "mine.net", "mine.ONNX", "bot.jar"])
def test_a_missing_file_is_not_taken_for_a_level(name):
    with pytest.raises(FileNotFoundError, match=name):
        senet.load_bot(name)


@pytest.mark.parametrize("name", ["hard:1", "mine.py", "tables/mine"])
def test_a_match_says_how_to_load_what_is_not_a_level(name):
    with pytest.raises(ValueError, match=rf"senet\.load_bot\('{name}'\)"):
        senet.match(name, "easy")


@pytest.mark.slow
def test_a_failure_is_told_by_the_bots_own_exception(submit):
    with pytest.raises(senet.BotError, match=r"l 5'\. KeyError: 7"):
        senet.play(senet.load_bot(submit("ann", "raise KeyError(7)"), move_time=30), "easy")
