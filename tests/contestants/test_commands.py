import json
import shutil
from pathlib import Path

import pytest
from support import DATA

from senet._cli import entries
from senet._tournaments import store

FRONT, REAR = (f"return position.legal_moves(roll)[{index}]" for index in (-1, 0))
FLAGS = "--games", 20, "--move-time", 30, "--pieces", 2


def test_a_class_from_submissions_to_the_page(command, submit, tmp_path):
    submit("a&i", f"print('<u>\\x1b[2J')\n{FRONT}")
    submit("bob", "raise ValueError('<s>')")
    words = "tournament", "subs", "Normal", *FLAGS, "--out", "kept", "--anchor", "normal"
    status, out, _ = command(*words, "--json", "--html", "class.html")
    bots = json.loads(out)["bots"]
    assert (status, set(bots), bots["normal"]["elo"]) == (0, {"a&i", "bob", "normal"}, 0)
    assert (bots["bob"]["faults"]["error"], bots["bob"]["score"] < 0.1) == (5, True)
    page = (tmp_path / "class.html").read_text()
    assert ("a&i" in page, "a&amp;i" in page) == (False, True)
    for tag in "us":
        assert (f"<{tag}>" in page, f"&lt;{tag}&gt;" in page) == (False, True)
    assert all(part in page for part in ("gives away", "A game against", "Each against each"))

    submit("bob", REAR)
    _, out, _ = command(*words, "--show-output")
    assert ("20 games were kept" in out, "faults" in out, "\x1b" in out) == (True, False, False)
    _, again, _ = command(*words)
    assert "60 games were kept" in again
    assert again.partition("games a pair")[0] in out


def test_a_folder_stands_for_what_was_handed_in(command, capsys):
    taken = {
        "Ann O'Neil": "subs/Ann O'Neil/bot.py",
        "bob": "subs/bob/unzipped/Bot (1).py",
        "cy v2": "subs/cy v2.py",
    }
    others = "Ann O'Neil/helper.py", "bob/__MACOSX/bot.py", "._cy.py", "di/a.py", "di/b.py", "e.zip"
    for path in *map(Path, taken.values()), *(Path("subs", other) for other in others):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert entries.named(["subs"]) == {name: str(Path(path)) for name, path in taken.items()}
    assert capsys.readouterr().err.splitlines() == [
        f"{Path('subs/di')} is left out: several .py files, and not one bot.py",
        f"{Path('subs/e.zip')} is left out: no .py file",
    ]
    Path("empty").mkdir()
    assert "holds no .py file" in command("tournament", "empty", "easy")[2]


def test_a_pattern_that_the_shell_left_is_expanded(submit, tmp_path):
    paths = {name: submit(name, FRONT) for name in ("ann", "bob")}
    named = entries.named([f"{tmp_path / 'subs' / '*' / 'bot.py'}:best", "Easy"])
    assert named == {name: f"{path}:best" for name, path in paths.items()} | {"easy": "Easy"}


def test_a_change_to_a_helper_counts_as_a_change_to_the_bot(command, submit):
    path = submit("ann", "import helper; return position.legal_moves(roll)[helper.INDEX]")
    for index, is_kept in ((0, False), (0, True), (-1, False)):
        path.with_name("helper.py").write_text(f"INDEX = {index}")
        _, out, _ = command("tournament", path, "easy", *FLAGS, "--out", "kept")
        assert ("were kept" in out) == is_kept


@pytest.mark.pinned
def test_the_stored_sample(command, tmp_path):
    shutil.copytree(DATA / "tournament-v1", tmp_path / "kept")
    (tmp_path / "kept" / "bot.py").rename(tmp_path / "bot.py")
    words = "tournament", "bot.py", "easy", *FLAGS, "--judge", "normal"
    _, out, _ = command(*words, "--out", "kept")
    assert "20 games were kept" in out
    assert "bot has faults" in out
    assert command(*words, "--seed", "sample")[1].rstrip() in out


def test_a_damaged_or_foreign_folder_is_refused(command, tmp_path):
    words = "tournament", "easy", "random", *FLAGS, "--out"
    command(*words, "kept")
    [games] = (tmp_path / "kept" / "games").iterdir()
    games.write_text(games.read_text().replace('"luck": "', '"luck": "AAAA'))
    assert "is damaged" in command(*words, "kept")[2]
    games.write_text(json.dumps({"format": store.FORMAT + 1}))
    assert "newer release" in command(*words, "kept")[2]
    assert "holds other files" in command(*words, ".")[2]


def test_check_passes_a_sound_bot(command, submit):
    status, out, _ = command("check", submit("ann", FRONT), *FLAGS)
    assert status == 0
    assert all(words in out for words in ("ok    a pass", "against hard", "A move takes"))


def test_check_shows_the_students_own_traceback(command, submit):
    path = submit("bob", "return [m for m in position.legal_moves(roll) if not m.is_pass][0]")
    status, out, _ = command("check", path, "--move-time", 30)
    assert status == 1
    assert all(words in out for words in ("FAULT a pass", "ok    the water", "line 3, in choose"))
    assert "_contestants" not in out
