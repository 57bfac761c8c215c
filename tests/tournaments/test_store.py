"""Which games a tournament's folder gives back."""

import json
import shutil
from pathlib import Path

import pytest
from support import DATA
from support.submissions import FLAGS, FRONT, source, write

from senet._tournaments import store

slow = pytest.mark.slow


@pytest.fixture
def kept(command):
    """Runs a tournament against `easy`, and gives how many games it did not play again."""

    def run(*words):
        status, out, err = command("tournament", "easy", *words, *FLAGS, "--no-judge", "--out=kept")
        assert (status, "unrated" in out) == (0, False), out + err
        return int(out.rpartition("; ")[2].split()[0]) if "were kept" in out else 0

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


LOG = "open('log.txt', 'a').write('x')\n"
OTHER_PYTHON = "import subprocess; subprocess.run([sys.executable, '-B', 'other.py'])"
USES = {
    "src/weights_1.txt": "open(f'weights_{1}.txt').read()",
    "data/w.txt": "open('../data/w.txt').read()",
    "src/package/deep.py": "import package.deep",
    "src/maybe.txt": "os.path.exists('maybe.txt')",
    "src/other.py": f"hasattr(sys, 'ran') or exec({OTHER_PYTHON!r}); sys.ran = 1",
}


@slow
@pytest.mark.parametrize("word", ["subs", "subs/ann/src/bot.py"])
@pytest.mark.parametrize("used", USES)
def test_any_file_that_a_bot_uses_counts_but_not_its_log(kept, word, used):
    write("subs/ann", {"src/bot.py": source(f"{LOG}{USES[used]}\n{FRONT}"), used: "1"})
    assert (kept(word), kept(word)) == (0, 20)
    write("subs/ann", {used: "2"})
    assert kept(word) == 0


@slow
def test_a_late_entry_and_the_runs_own_files_leave_the_games(kept):
    write(".", {"ann.py": source(LOG + FRONT), "bob.py": source("import ann\n" + FRONT)})
    assert kept("*.py", "--csv=marks.csv", "--feedback=own") == 0
    write(".", {"cy.py": source(FRONT), "di/bot.py": source(FRONT)})
    write("own/earlier", {"ed.html": ""})
    assert kept("*.py", "di") == 3 * 20
    write(".", {"ann.py": source(FRONT)})  # which bob imports
    assert kept("*.py", "di") == 3 * 20


@slow
def test_in_a_class_only_a_loose_files_own_change_counts(kept):
    write(".", {"ann.py": source(LOG + FRONT), "bob.py": source(FRONT)})
    assert kept(".", "--csv=marks.csv", "--feedback=own") == 0
    write(".", {"bob.py": source(LOG + FRONT)})
    assert kept(".") == 20


@slow
def test_feedback_in_the_bots_own_folder_hides_no_change(kept):
    write(".", {"ann.py": source(f"open('w.txt')\n{FRONT}"), "w.txt": "1"})
    assert (kept("ann.py", "--feedback=."), kept("ann.py")) == (0, 20)
    write(".", {"w.txt": "2"})
    assert kept("ann.py") == 0


@pytest.mark.posix
def test_a_program_counts_with_all_that_lies_beside_it(kept):
    answers = "read l; echo ready; while read l; do echo ${l##* }; done"
    write("cy", {"start.sh": ". ./cy/rest.sh", "rest.sh": answers})
    assert (kept("sh cy/start.sh"), kept("sh cy/start.sh")) == (0, 20)
    write("cy", {"rest.sh": answers + "\n"})
    assert kept("sh cy/start.sh") == 0


@slow
@pytest.mark.parametrize("failure", ["raise", "return None"])
def test_faults_for_want_of_a_library_are_not_kept(command, monkeypatch, tmp_path, failure):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "libraries", {"other.py": ""})))
    lazily = f"if roll == 5 and 26 in position.light:\n try: import quick\n except: {failure}"
    write("subs/ann", {"bot.py": source(f"{lazily}\n{FRONT}")})
    words = "tournament", "subs", "easy", *FLAGS, "--no-judge", "--out=kept", "--seed=1"
    assert "has faults" in command(*words)[1]
    assert ("were kept" in command(*words)[1]) == (failure != "raise")
    write("libraries", {"quick.py": ""})
    status, out, _ = command(*words)
    assert (status, "has faults" in out) == (0, False)


@pytest.mark.posix
def test_a_bot_that_did_not_load_is_tried_again(command, tmp_path_factory):
    program = tmp_path_factory.mktemp("bin") / "engine"
    write("subs/ann", {"run": f"#!/bin/sh\nexec sh {program}"})
    words = "tournament", "subs", "easy", *FLAGS, "--no-judge", "--out=kept"
    assert "did not load" in command(*words)[1]
    program.write_text("read l; echo ready; while read l; do echo ${l##* }; done")
    status, out, _ = command(*words)
    assert (status, "unrated" in out) == (0, False)


@pytest.mark.pinned
def test_the_stored_sample(command, tmp_path):
    shutil.copytree(DATA / "tournament-v1", tmp_path / "kept")
    (tmp_path / "kept" / "bot.py").rename(tmp_path / "bot.py")
    words = "tournament", "bot.py", "easy", *FLAGS, "--judge", "normal"
    _, out, _ = command(*words, "--out", "kept")
    assert "20 games were kept" in out
    assert "bot has faults" in out
    assert command(*words, "--seed", "sample")[1].rstrip() in out


@pytest.mark.pinned
def test_the_stored_sample_that_accounts_for_its_bots_files(command, tmp_path, monkeypatch):
    shutil.copytree(DATA / "tournament-v1-files", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr("senet._tournaments.jobs.Job.play", None)  # so nothing can be played
    _, out, _ = command("tournament", "subs", "easy", *FLAGS, "--judge=normal", "--out=kept")
    assert ("ann   -13  ±72  46.0%" in out, "20 games were kept" in out) == (True, True)


def test_the_seed_of_a_folder_from_release_0_2_was_utf_8(tmp_path):
    store._write(tmp_path / store.HEADER, {"seed": "\u6728"})
    assert store.Store(tmp_path).seed == "\u6728".encode()


def test_a_rerun_gives_the_same_figures(command):
    words = "tournament", "easy", "random", *FLAGS, "--max-plies=60", "--json", "--out=kept"
    first = json.loads(command(*words, "--seed=\xe9")[1])
    assert (first["capped"] > 0, json.loads(command(*words)[1])) == (True, first)


@pytest.mark.parametrize(
    "mistake", ["--anchor=nobody", "--html=no/page.html", "--csv=marks.xlsx", "--threads=0"]
)
def test_a_refused_run_changes_nothing(command, mistake):
    words = "tournament", "easy", "random", *FLAGS, "--no-judge", "--out=kept"
    assert (command(*words, mistake)[0], Path("kept").exists()) == (2, False)
    command(*words)
    before = files_in("kept")
    assert (command(*words, "--seed=other", mistake)[0], files_in("kept")) == (2, before)


def test_the_header_may_be_deleted(command, tmp_path):
    words = "tournament", "easy", "random", *FLAGS, "--no-judge", "--seed", "1", "--out", "kept"
    command(*words)
    (tmp_path / "kept" / store.HEADER).unlink()
    assert "20 games were kept" in command(*words)[1]
    (tmp_path / "kept" / store.HEADER).unlink()
    (tmp_path / "kept" / "games" / "mine.senet").touch()
    assert "holds other files" in command(*words)[2]


def test_a_damaged_or_foreign_folder_is_refused(command, tmp_path):
    words = "tournament", "easy", "random", *FLAGS, "--no-judge", "--out"
    command(*words, "kept")
    [games] = (tmp_path / "kept" / "games").iterdir()
    games.write_text(games.read_text().replace('"luck": "', '"luck": "AAAA'))
    assert "is damaged" in command(*words, "kept")[2]
    games.write_text(json.dumps({"format": store.FORMAT + 1}))
    assert "newer release" in command(*words, "kept")[2]
    assert "holds other files" in command(*words, ".")[2]
