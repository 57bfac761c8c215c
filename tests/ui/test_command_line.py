import csv
import json
import pickle

import pytest
from support import DATA, front_bot, rear_bot, run_python

import senet

RECORD = DATA / "playthroughs" / "standard.senet"
SMALL = senet.Rules(pieces=2)

PATIENT = "--move-time=30"  # so that a busy machine causes no fault


def test_python_m_senet():
    done = run_python("-m", "senet", "match", "easy", "random", "--games", 50, "--seed", 1)
    assert done.stdout.splitlines()[0] == repr(senet.match("easy", "random", games=50, seed=1))
    assert (done.returncode, done.stderr) == (0, "")


def test_match_with_rule_flags_as_json(command):
    flags = "--rules Kendall --pieces 3 --no-protection --safe 15,26 --exit-30 any --first throw"
    status, out, _ = command("match", "hard:1", "EASY", "--games", 99, "--json", *flags.split())
    report = json.loads(out)
    rules = senet.Rules("kendall", pieces=3, protection=False, safe=[15, 26], exit_30="any")
    expected = senet.match(
        senet.Agent("hard", depth=1),
        "easy",
        games=99,
        seed=report["seed"],
        rules=rules,
        first="throw",
    )
    assert (status, report["wins"], tuple(report["ci95"])) == (0, expected.wins, expected.ci95)
    assert report["light_win_rate"] == expected.light_win_rate


@pytest.mark.parametrize("spelling", ["my_front:bot", "my_front.py:bot"])
def test_match_with_a_python_bot(command, tmp_path, spelling):
    (tmp_path / "my_front.py").write_text("def bot(p, roll): return p.legal_moves(roll)[-1]")
    _, out, _ = command("match", spelling, "easy", "--games", 40, "--seed", "s", "--json", PATIENT)
    assert json.loads(out)["wins"] == senet.match(front_bot, "easy", games=40, seed="s").wins


@pytest.mark.parametrize("names", [("old/bot.py", "new/bot.py"), ("json.py", "new/json.py")])
def test_two_bots_in_files_of_one_name(command, tmp_path, names):
    for name, index in zip(names, (-1, 0), strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"def bot(p, roll): return p.legal_moves(roll)[{index}]")
    _, out, _ = command(
        "match", *(f"{name}:bot" for name in names), "--seed=s", "--games=40", PATIENT
    )
    expected = senet.match(front_bot, rear_bot, games=40, seed="s")
    assert out.splitlines()[0].endswith(repr(expected).partition(": ")[2])


def test_a_seed_means_what_it_means_in_python(command, capsys):
    report = json.loads(command("match", "easy", "easy", "--seed", "\xe9", "--json")[1])
    del report["seconds"]
    assert report == senet.match("easy", "easy", seed="\xe9").to_dict()
    with pytest.raises(SystemExit):
        command("match", "easy", "easy", "--seed", "\u6728")
    assert "Latin-1" in capsys.readouterr().err


def test_a_failing_bot_shows_its_traceback_and_the_game(command, tmp_path):
    (tmp_path / "my_broken.py").write_text("def bot(p, roll):\n    return 1 / 0")
    status, _, err = command("match", "my_broken:bot", "easy")
    assert status == 1
    assert 'my_broken.py", line 2' in err
    assert senet.Game.from_record(err).roll


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match hrad easy", "did you mean 'hard'"),
        ("match no_such_module:bot easy", "No module named"),
        ("match json:nothing easy", "nothing named 'nothing'"),
        ("match nowhere/json.py:loads easy", "No such file"),
        ("match :bot easy", "module:function"),
        ("match hard:99 easy", "from 0 to 16"),
        ("match easy easy --rules stict", "did you mean 'strict'"),
        ("match easy easy --pieces 11", "from 1 to 10"),
        ("match easy easy --safe 27", "27"),
        ("match easy easy --games 0", "games must be"),
        ("match easy easy --position dl", "three groups of ten"),
        ("review missing.senet", "review: missing.senet: No such file"),
        ("bench egnine", "did you mean 'engine'"),
    ],
)
def test_a_mistake_gets_one_line(command, words, message):
    status, out, err = command(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("match hard", "required: OPPONENT. See senet match --help"),
        ("match --judge hard normal", "put the bots first"),
        ("exam easy --rules long", "senet exam: unrecognized arguments: --rules long"),
        ("mtach", "See senet --help"),
    ],
)
def test_so_does_one_of_usage(command, capsys, words, message):
    with pytest.raises(SystemExit, match="2"):
        command(*words.split())
    err = capsys.readouterr().err
    assert (message in err, err.count("\n")) == (True, 1)


def test_a_bot_by_the_wrong_name(command, tmp_path):
    for name in ("mine.py", "mine.ipynb"):
        (tmp_path / name).write_text("{}")
    assert "did you mean mine.py?" in command("match", "mine", "easy")[2]
    assert "A Python bot is a .py file" in command("match", "mine.ipynb", "easy")[2]
    assert "mine.ipynb is not a bot" in command("check", "mine.ipynb")[2]


def test_an_error_tells_which_of_two_files_failed(command, tmp_path):
    (tmp_path / "old.py").write_text("def choose(p, roll): return p.legal_moves(roll)[0]")
    (tmp_path / "new.py").write_text("def choose(p, roll): return 30")
    assert "new.py made an illegal move" in command("match", "old.py", "new.py", "--games=2")[2]


def test_a_judge_in_python_finds_the_files_beside_it(command, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "level").write_text("normal")
    source = "import pathlib, senet\njudge = senet.Agent(pathlib.Path('level').read_text())"
    (tmp_path / "own" / "judge.py").write_text(source)
    said = command("review", RECORD, "--judge", "own/judge.py")
    assert said == command("review", RECORD, "--judge", "normal")


def test_rules_are_taken_as_results_print_them(command):
    def match(*flags):
        return command("match", "easy", "easy", "--games=2", *flags)

    printed = "shop pieces=2 safe=26,28"
    assert f"rules {printed};" in match("--rules=shop", "--pieces=2", "--safe=26,28")[1]
    assert f"rules {printed};" in match("--rules", printed)[1]
    assert f"rules {printed};" in match("--rules", "Shop pieces=2", "--safe=26,28")[1]
    assert match("--rules", printed, "--position", senet.Position.start())[0] == 2


def test_review(command):
    review = senet.review(senet.Game.load(RECORD), "normal")
    assert command("review", RECORD, "--judge", "normal") == (0, f"{review!r}\n", "")
    _, out, _ = command("review", RECORD, "--judge", "normal", "--csv")
    assert [float(row["luck"]) for row in csv.DictReader(out.splitlines())] == [
        p.luck for p in review.plies
    ]
    _, out, _ = command("review", RECORD, "--judge", "normal", "--json")
    assert json.loads(out)["totals"]["dark"]["error"] == review.totals[senet.DARK].error
    assert command("review", RECORD, "--all")[1].count("\n") > len(review.plies)


def test_review_saves_its_chart(command, tmp_path):
    assert command("review", RECORD, "--judge", "normal", "--chart", tmp_path / "game.svg")[0] == 0
    review = senet.review(senet.Game.load(RECORD), "normal")
    assert (tmp_path / "game.svg").read_text() == review.chart() != review.chart("dark")


def test_web_writes_one_small_page_with_the_network_for_its_rules(command, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert command("web", "--rules", "strict", "--out", tmp_path / "mine.html")[0] == 0
    page = (tmp_path / "mine.html").read_bytes()
    assert (len(page) <= 4_800_000, b'id="network-strict"' in page, opened) == (True, True, [])
    assert command("web", "--out", tmp_path / "mine.txt")[0] == 2


def test_review_takes_the_last_game_and_saves_a_page(command, tmp_path):
    assert "no saved game" in command("review")[2]
    (tmp_path / "senet").mkdir(exist_ok=True)
    (tmp_path / "senet" / "last.senet").write_bytes(RECORD.read_bytes())
    said = command("review", "--judge", "normal", "--html", tmp_path / "game.html")
    assert said == command("review", RECORD, "--judge", "normal")
    senet.review(senet.Game.load(RECORD), "normal").save(tmp_path / "same.html")
    assert (tmp_path / "game.html").read_bytes() == (tmp_path / "same.html").read_bytes()
    pickle.loads((DATA / "pickles" / "Review-v1.pickle").read_bytes()).save(tmp_path / "old.html")
    with pytest.raises(ValueError, match="nothing to review"):
        senet.review(senet.Game()).save(tmp_path / "empty.html")


def test_bench_reports_figures(command):
    status, out, _ = command("bench", "batch", "--seconds", 0.01, "--json")
    assert (status, json.loads(out)["batch_steps_per_s"] > 0) == (0, True)


def test_two_bots_with_helpers_of_one_name(command, tmp_path):
    for folder, index in (("a", -1), ("b", 0)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helpers.py").write_text(f"INDEX = {index}")
        source = "from helpers import INDEX\ndef f(p, roll): return p.legal_moves(roll)[INDEX]"
        (tmp_path / folder / "bot.py").write_text(source)
    _, out, _ = command(
        "match", "a/bot.py:f", "b/bot.py:f", "--games", 40, "--seed", 1, "--json", PATIENT
    )
    expected = senet.match(front_bot, rear_bot, games=40, seed=1)
    assert json.loads(out)["wins"] == expected.wins


def test_a_bots_prints_stay_out_of_the_json(tmp_path):
    source = "import os\ndef f(p, r): print(1); os.write(1, b'2'); return p.legal_moves(r)[0]"
    (tmp_path / "loud.py").write_text(source)
    done = run_python(
        "-m", "senet", "match", tmp_path / "loud.py", "easy", "--games=2", "--json", PATIENT
    )
    assert (json.loads(done.stdout)["games"], set(done.stderr)) == (2, set("12\n"))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise SystemExit(0)", "SystemExit"),
        ("raise MemoryError", "MemoryError"),
        ("raise ValueError('\\x1b[2J')", "[2J"),
    ],
)
def test_no_failure_of_a_bot_passes_for_success_or_reaches_the_terminal_raw(
    command, tmp_path, body, words
):
    (tmp_path / "bad.py").write_text(f"def f(p, r): {body}\nf.__name__ = '\\x1b[1m'")
    status, _, err = command("match", "bad.py", "easy")
    assert (status, words in err, "\x1b" in err) == (1, True, False)


@pytest.mark.slow
def test_the_judging_commands(command, tmp_path):
    def report(*words):
        status, out, _ = command(*words, "--json")
        assert status == 0
        return json.loads(out)

    small = "--pieces", 2, "--seed", 1
    found = report("match", "normal", "easy", "--judge", "--until", 0.5, 0.51, *small)
    assert (found["verdict"], found["adjusted_win_rate"] > 0.51) == ("above", True)
    found = report("regret", "easy", "--games", 30, "--html", "easy.html", *small)
    assert found["per_game"] == senet.regret("easy", games=30, seed=1, rules=SMALL).per_game
    assert report("exam", "Normal")["per_game"] == senet.exam("normal").per_game
    found = report("compare", "Standard  Pieces=2", "--games", 20, "--seed", 1, "--chart", "c.svg")
    assert found["rows"] == senet.compare_rules([SMALL], 20, 1).to_dict()["rows"]
    assert {"easy.html", "c.svg"} <= {path.name for path in tmp_path.iterdir()}
