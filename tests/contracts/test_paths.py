"""Every writer refuses what is no file to write, and every path may begin at home."""

import io
import shutil

import pytest
from support import DATA

import senet
from senet._cli import main

WRITERS = {
    "game": lambda path: senet.Game().save(path),
    "network": lambda path: senet.Network.shipped().save(path),
    "picture": lambda path: senet.svg.board(senet.Game()).save(path),
    "replay": lambda path: senet.Game().replay().save(path),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["new/", "old/", "old/."])
def test_a_folders_name_is_refused(writer, name, tmp_path):
    (tmp_path / "old").write_text("kept")
    with pytest.raises(IsADirectoryError, match="names a folder"):
        WRITERS[writer](f"{tmp_path}/{name}")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old", "kept")]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_write_protected_file_is_kept(writer, tmp_path):
    (path := tmp_path / "old").write_text("kept")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        WRITERS[writer](path)
    assert path.read_text() == "kept"


def test_the_terminal_finds_and_spares_a_game_at_home(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    saved = shutil.copy(DATA / "terminal-save-v1.senet", tmp_path / "game.senet")
    assert main(["play", "--save=~/game.senet"]) == 2
    assert "exists" in capsys.readouterr().err
    assert main(["play", "--save=~/games/"]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["game.senet"]
    assert saved.read_bytes() == (DATA / "terminal-save-v1.senet").read_bytes()
    assert main(["play", "--continue=~/game.senet", "--side", "Dark"]) == 0


def test_a_page_is_refused_before_its_games_are_judged(tmp_path, monkeypatch):
    table, steps = senet.tournament(["easy", "random"], games=1), []
    with pytest.raises(FileNotFoundError):
        table.save(tmp_path / "no" / "class.html", progress=lambda *step: steps.append(step))
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write in any folder
    with pytest.raises(PermissionError, match="its folder is write-protected"):
        table.save(tmp_path / "class.html", progress=lambda *step: steps.append(step))
    assert steps == []
