"""What holds for every kind of file that is saved."""

import shutil

import pytest
from support import DATA, run_python

import senet
from senet import Game, Position, Rules


def run_until_a_save(call, path):
    """End the process as a kill would, when it has written a file but not yet put it in place."""
    script = f"""if True:
        import os, senet, sys
        from senet._cli import main
        path = sys.argv[1]
        os.fsync = lambda descriptor: os._exit(9)
        {call}"""
    assert run_python("-c", script, path, input="resign\n").returncode == 9


SAVES = {
    "record": ("records/format-1.senet", "senet.Game().save(path)"),
    "terminal": ("terminal-save-v1.senet", "main(['play', '--continue', path])"),
    "network": ("network-v1.net", "senet.Network.shipped().save(path)"),
    "checkpoint": (
        "checkpoint-v2.npz",
        f"start = senet.Network.load({str(DATA / 'network-v1.net')!r}); senet.training.train("
        "senet.Rules(pieces=2, safe=[26]), start=start, positions=32, checkpoint=path)",
    ),
    "picture": ("perft.json", "senet.svg.board(senet.Game()).save(path)"),
    "replay": ("perft.json", "senet.Game().replay().save(path)"),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", SAVES)
def test_a_kill_during_a_save_leaves_the_old_file(tmp_path, kind):
    sample, call = SAVES[kind]
    shutil.copy(DATA / sample, tmp_path / "old")
    run_until_a_save(call, tmp_path / "old")
    assert (tmp_path / "old").read_bytes() == (DATA / sample).read_bytes()


def test_a_path_may_begin_at_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    game, network = senet.play("easy", "easy"), senet.Network.shipped()
    game.save("~/game")
    network.save("~/network")
    senet.svg.board(game).save("~/picture")
    senet.solve(Rules(pieces=1), path="~/table")
    assert {path.name for path in tmp_path.iterdir()} == {"game", "network", "picture", "table"}
    assert Game.load("~/game").history == game.history
    assert senet.Network.load("~/network") == network
    assert senet.Table.load("~/table").path == tmp_path / "table"


def test_a_kill_during_a_save_leaves_the_old_table(tmp_path):
    folder = shutil.copytree(DATA / "table-v1", tmp_path / "table")
    start = Position.start(senet.Table.load(folder).rules)
    value = senet.Table.load(folder).evaluate(start)
    run_until_a_save("senet.solve(senet.Table.load(path).rules).save(path)", folder)
    assert senet.Table.load(folder).evaluate(start) == value
