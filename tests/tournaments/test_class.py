"""From a download of submissions to marks and feedback."""

import csv
import html
import json
import os
import re
import sys
import urllib.parse
from pathlib import Path

import pytest
from support import copies, front_bot, run_python
from support.submissions import FLAGS, FRONT, REAR, source, write, zipped

import senet
from senet._cli.entries import Reader

BOT, SMALL = source(FRONT), senet.Rules(pieces=2)


def test_a_class_from_submissions_to_the_pages(command, tmp_path):
    files = {
        "a&i/bot.py": source(f"print('<u>\\x1b[2J')\n{FRONT}"),
        "bob.py": source("raise ValueError('<s>')"),
        "=Zoë.zip": zipped({"notes.txt": ""}),
    }
    write("subs", files)
    outputs = "--json", "--html", "out/class.html", "--csv", "out/m.csv", "--feedback", "own"
    words = "subs", "Normal", *FLAGS, "--out", "out", "--anchor", "normal", "--seed", 1, *outputs
    status, out, _ = command("tournament", *words)
    bots = json.loads(out)["bots"]
    assert (status, set(bots), bots["normal"]["elo"]) == (0, {"a&i", "bob", "=Zoë", "normal"}, 0)
    ai, bob = bots["a&i"], bots["bob"]
    assert (ai["status"], ai["games"], ai["file"], ai["reason"]) == ("rated", 20, "bot.py", None)
    assert ai["regret"] == senet.regret(front_bot, games=20, seed="1", rules=SMALL).per_game
    assert 0 <= ai["seconds_per_move"] < 1
    assert (bob["status"], bob["faults"]["error"], "<s>" in bob["reason"]) == ("unrated", 20, True)
    assert {bob[x] for x in ("elo", "elo_ci95", "score", "regret", "seconds_per_move")} == {None}

    data = Path("out/m.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfname,")
    rows = {row["name"]: row for row in csv.DictReader(data.decode("utf-8-sig").splitlines())}
    assert (rows["'=Zoë"]["reason"], rows["'=Zoë"]["elo"]) == (bots["=Zoë"]["reason"], "")
    cells = [float(rows["a&i"][x]) for x in ("elo_low", "elo_high", "score_against_normal")]
    assert cells == pytest.approx([*ai["elo_ci95"], ai["score"]], abs=1e-6)

    page = Path("out/class.html").read_text("utf-8")
    assert ("a&i" in page, "a&amp;i" in page, page.count('class="bar"')) == (False, True, 2)
    for tag in "us":
        assert (f"<{tag}>" in page, f"&lt;{tag}&gt;" in page) == (False, True)
    assert all(part in page for part in ("gives away", "A game against", "only notes.txt"))
    links = {html.unescape(link) for link in re.findall(r'<a href="([^"]+)">', page)} - {"#"}
    assert all(f'id="{link[1:]}"' in page for link in links if link[0] == "#")
    linked = {Path("out", urllib.parse.unquote(x)).resolve() for x in links if x[0] != "#"}
    assert linked == set((tmp_path / "own").resolve().iterdir())
    assert {path.stem for path in linked} == {"a&i", "bob", "=Zoë"}
    own = Path("own/bob.html").read_text("utf-8")
    assert ("line 3, in choose" in own, "a&amp;i" in own, "senet-" in own) == (True, False, False)


def shaky(position, roll):
    return None if roll == 5 and 26 in position.light else front_bot(position, roll)


def test_a_pairs_games_depend_on_no_other_bot():
    pair, terms = {"Alpha": front_bot, "Omega": shaky}, {"on_fault": "forfeit", "seed": 1}
    alone = senet.tournament(pair, 60, **terms)
    table = senet.tournament(pair | {"Broken": lambda *_: None, "Beta": shaky}, 60, **terms)
    assert table.results["Alpha", "Omega"].to_dict() == alone.results["Alpha", "Omega"].to_dict()
    assert {(result.games, result.unplayed) for result in table.results.values()} == {(60, 0)}
    assert (list(table.unrated), "Broken" in table.elo) == (["Broken"], False)
    assert "Broken is unrated: it finished none of 20 trial games" in repr(table)
    assert all(twin.to_dict() == table.to_dict() for twin in copies(table))
    with pytest.raises(ValueError, match="the anchor Broken cannot be rated"):
        senet.tournament(pair | {"Broken": lambda *_: None}, anchor="Broken", **terms)


@pytest.mark.slow
def test_nor_do_those_of_a_bot_with_state(submit):
    body = "import random\nsys.luck = getattr(sys, 'luck', random.Random(1))\n"
    path = submit("a", body + "return sys.luck.choice(position.legal_moves(roll))")
    pair = {"a": senet.load_bot(path, move_time=30), "b": "easy"}
    one = senet.tournament(pair, 600, 1, rules=SMALL, threads=2)
    other = senet.tournament(pair | {"c": "easy"}, 600, 1, rules=SMALL, threads=1)
    assert one.results["a", "b"].scores.tolist() == other.results["a", "b"].scores.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("word", ["subs", "subs/*.py"])
def test_a_classmates_file_does_not_stand_in_for_a_library(command, word):
    write("subs", {"ann.py": source(f"import colorsys; colorsys.rgb_to_hsv\n{FRONT}")})
    write("subs", {"colorsys.py": BOT})
    bots = json.loads(command("tournament", word, *FLAGS, "--no-judge", "--json")[1])["bots"]
    assert (bots["ann"]["status"], bots["colorsys"]["status"]) == ("rated", "rated")


@pytest.mark.slow
def test_but_a_bots_own_helper_does(command):
    write(".", {"ann.py": source(f"from colorsys import mine\n{FRONT}"), "colorsys.py": "mine = 1"})
    status, out, _ = command("tournament", "ann.py", "easy", *FLAGS, "--no-judge")
    assert (status, "unrated" in out) == (0, False)


@pytest.mark.slow
def test_a_loose_file_neither_sees_nor_changes_the_classs_folder(command):
    alone = f"assert set(os.listdir()) <= {{'ann.py', 'log'}}; open('log', 'w').close()\n{FRONT}"
    write("subs", {"ann.py": source(alone), "utils.py": BOT})
    bots = json.loads(command("tournament", "subs", *FLAGS, "--no-judge", "--json")[1])["bots"]
    assert (bots["ann"]["status"], sorted(os.listdir("subs"))) == ("rated", ["ann.py", "utils.py"])


@pytest.mark.posix
def test_a_loose_program_is_a_submission(command):
    answers = "#!/bin/sh\nread l; echo ready; while read l; do echo ${l##* }; done"
    for name in ("ann", "bob"):
        (write("subs", {name: answers}) / name).chmod(0o755)
    bots = json.loads(command("tournament", "subs", *FLAGS, "--no-judge", "--json")[1])["bots"]
    assert (bots["ann"]["status"], bots["ann"]["file"]) == ("rated", "ann")


@pytest.mark.slow
def test_a_bot_that_stops_loading_gives_nobody_free_games(submit):
    path = submit("once", f"open('loaded', 'x').close()\n{BOT}", whole=True)
    table = senet.tournament([senet.load_bot(path), "easy", "random"], 20, on_fault="forfeit")
    assert set(table.elo) == {"easy", "random"}
    assert table.unrated[str(path)].startswith("after its trial, it did not load")


def test_feedback_tells_nothing_of_a_classmate(tmp_path):
    bots = {"Alpha": front_bot, "../Omega": shaky, "alpha": front_bot}
    table = senet.tournament(bots, 20, 1, rules=SMALL, on_fault="forfeit", max_plies=60)
    table.save_feedback(tmp_path / "own")
    assert len({path.name.lower() for path in (tmp_path / "own").iterdir()}) == 3
    [page] = (path.read_text("utf-8") for path in (tmp_path / "own").glob("*Omega*"))
    parts = "games by illegal moves", "Typical mistakes", "<svg", "A game against a classmate"
    assert ([x for x in parts if x not in page], "Alpha" in page) == ([], False)
    assert table.capped == sum(result.capped for result in table.results.values()) / 2 > 0
    assert f"{table.capped} of 60 games were capped" in repr(table)


def test_feedback_for_a_bot_that_has_left_is_set_aside_and_nothing_else_is(tmp_path):
    def save(*names):
        bots = dict.fromkeys(names, front_bot)
        senet.tournament(bots, 2, 1, rules=SMALL).save_feedback(tmp_path)

    save("ann", "bob", "c&y", "d/i")
    bobs = (tmp_path / "bob.html").read_bytes()
    write(tmp_path, {"bob marked.html": bobs, "ed.html": "<title>Feedback for ed</title>"})
    save("ann", "flo")
    assert {x.stem for x in tmp_path.glob("*.html")} == {"ann", "flo", "bob marked", "ed"}
    assert {x.stem[:3] for x in (tmp_path / "earlier").iterdir()} == {"bob", "c&y", "d_i"}
    assert (tmp_path / "earlier" / "bob.html").read_bytes() == bobs


def test_a_level_as_the_anchor_must_take_part(command):
    assert "add normal to" in command("tournament", "easy", "random", "--anchor=normal")[2]


@pytest.mark.parametrize("sound", [0, 1])
def test_too_few_sound_bots_still_give_every_file(tmp_path, sound):
    bots = {"a": lambda *_: None, "b": front_bot if sound else lambda *_: None}
    table = senet.tournament(bots, 2, on_fault="forfeit", judge="normal")
    table.save(tmp_path / "class.html")
    table.save_feedback(tmp_path)
    table.save_csv(tmp_path / "marks.csv")
    assert json.loads(json.dumps(table.to_dict(), allow_nan=False))["bots"]["b"]["score"] is None
    assert (len(table.elo), len(list(tmp_path.iterdir()))) == (sound, 4)


def test_a_spreadsheet_keeps_names_as_text(tmp_path):
    guarded, plain = ["=1+1", "@a", "-b", " +c", "007", "1-2", "1e5", "True"], ["20231", 'a,"b"']
    table = senet.tournament(dict.fromkeys(guarded + plain, "random"), 1, rules=SMALL)
    table.save_csv(tmp_path / "marks.csv")
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {*plain, *(f"'{name}" for name in guarded)}


@pytest.fixture
def entries(command, tmp_path_factory):
    """What some words stand for: each name's file, or the reason that it has none."""

    def read(*words):
        reader = Reader((1.0, 20.0, None), tmp_path_factory.mktemp("copies"), lambda _: False)
        return {name: x.reason or x.file for name, x in reader.read(words).items()}

    return read


@pytest.mark.parametrize("name", ["subs", "subs.zip", "wrapped.zip"])
def test_what_a_download_holds(entries, name):
    files = {
        "Ann O'Neil/bot.py": BOT,
        "bob/bob.zip": zipped({"unzipped/Bot (1).py": BOT}),
        "cy v2.PY": BOT,
        "cy v2.docx": "",
        "di/a.py": BOT,
        "di/b.py": BOT,
        "Zoe\u0308_123_assignsubmission_file_/main.py": BOT,
        "Ed_4_assignsubmission_file_ed.py": BOT,
        "Ed_5_assignsubmission_file/bot.py": BOT,
        "Ed_5_assignsubmission_onlinetext/onlinetext.html": "",
        "HW_1_gus_attempt_2026-10-01-23-59-00.txt": "",
        "HW_1_gus_attempt_2026-10-01-23-59-00_my_bot.py": BOT,
        "leeflo_LATE_1234_56789_main-1.py": "from search import choose",
        "leeflo_LATE_1234_56790_search.py": BOT,
        **dict.fromkeys(("._cy.py", ".DS_Store", "__MACOSX/di/._a.py", "Thumbs.db"), "\0"),
    }
    wrapped = {f"Assignment 1/{path}": text for path, text in files.items()}
    write("subs", files)
    write(".", {"subs.zip": zipped(files), "wrapped.zip": zipped(wrapped)})
    assert entries(name) == {
        "Ann O'Neil": "bot.py",
        "bob": "bob.zip/unzipped/Bot (1).py",
        "cy v2": "cy v2.PY",
        "cy v2.docx": "it holds no bot, only cy v2.docx. Hand in a .py file that has"
        " choose(position, roll)",
        "di": "it holds several bots (a.py, b.py): rename the right one to bot.py",
        "Zoë": "main.py",
        "Ed 4": "ed.py",
        "Ed 5": "bot.py",
        "gus": "my_bot.py",
        "leeflo": "main.py",
    }


def test_folders_named_one_by_one_are_submissions(command, entries):
    files = {"ann/bot.py": BOT, "ann/greedy.py": BOT, "bob/src/x.py": BOT, "cy/notes.txt": ""}
    write("subs", files | {"di.zip": zipped({"mine.py": BOT})})
    found = entries("subs/*", "Easy")
    assert list(found) == ["ann", "bob", "cy", "di", "easy"]
    assert (found["ann"], "no bot" in found["cy"]) == ("bot.py", True)
    assert entries("subs/bob", "top=subs/ann") == {"bob": "src/x.py", "top": "bot.py"}
    assert list(entries("subs/ann/*.py:choose", "subs/di.zip")) == ["bot", "greedy", "di"]
    assert "holds no bot" in command("tournament", "subs/cy", "easy", "hard")[2]
    assert "NAME=BOT" in command("tournament", "top=hard", "top=easy")[2]
    write("subs", {"easy/bot.py": BOT})
    assert {"easy", "subs/easy"} < set(entries("subs", "easy"))


@pytest.mark.slow
@pytest.mark.posix
def test_an_ascii_locale(tmp_path):
    write(tmp_path / "subs", {"Zoë.zip": zipped({"é.py": source(REAR)}), "Éd/bot.py": BOT})
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    words = "-m", "senet", "tournament", "subs", *FLAGS, "--csv=m.csv", "--feedback=own", "--out=o"
    done = run_python(*words, "--html=c.html", cwd=tmp_path, env=os.environ | plain)
    assert (done.returncode, "20 games a pair" in done.stdout) == (0, True), done.stderr
    assert "Zoë,rated" in (tmp_path / "m.csv").read_text("utf-8")
    assert (tmp_path / "own" / "Éd.html").exists()


@pytest.mark.slow
def test_a_slow_bot_shows_progress_and_the_time_left_before_any_game_ends(command, submit):
    class Enough(BaseException):
        pass

    class Log:
        isatty = staticmethod(lambda: False)

        def write(self, text):
            raise Enough(text)

    path = submit("slow", f"import time; time.sleep(0.1)\n{FRONT}")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Enough) as caught:  # noqa: PT012
        patch.setattr(sys, "stderr", Log())
        command("tournament", path, "easy", "--threads=1", "--move-time=30")
    # 400 games of about 85 moves take an hour, and a busy machine adds to that.
    hours, minutes = re.search(r"about (?:(\d+) h )?(\d+) min left", str(caught.value)).groups("0")
    assert 40 < 60 * int(hours) + int(minutes) < 240


@pytest.mark.slow
def test_progress_counts_a_slow_bots_games_long_before_they_all_end(submit, tmp_path):
    (moves := tmp_path / "moves").touch()
    counting = f"import time; time.sleep(0.01)\nwith open({str(moves)!r}, 'a') as f: f.write('.')"
    bot, moves_by_games = senet.load_bot(submit("count", f"{counting}\n{FRONT}"), move_time=30), {}

    def note(games, _):
        moves_by_games.setdefault(games, moves.stat().st_size)

    senet.match(bot, "easy", games=8, seed=1, threads=1, progress=note)
    assert moves_by_games[1] < moves_by_games[8] / 4
