"""Using a table, and keeping one on disk through stops and damage."""

import copy
import errno
import json
import math
import os
import pickle
import shutil
import signal
import struct
import subprocess
import sys
import threading

import numpy as np
import pytest
from support import DATA

import senet

RULES = senet.Rules(pieces=2)
START = senet.Position.start(RULES)


@pytest.fixture(scope="module")
def table():
    return senet.solve(RULES)


@pytest.fixture
def folder(table, tmp_path):
    table.save(tmp_path / "table")
    return tmp_path / "table"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def flip_bit(file, offset):
    data = bytearray(file.read_bytes())
    data[offset] ^= 1
    file.write_bytes(data)


def documented_index(mine, theirs):
    """As docs/formats/tables.md has it."""
    houses = sorted([*mine, *theirs], reverse=True)
    row = sum(math.comb(30 - house - (house < 27), i + 1) for i, house in enumerate(houses))
    places = [i for i, house in enumerate(houses) if house in mine]
    column = sum(math.comb(place, i + 1) for i, place in enumerate(places))
    return row * math.comb(len(houses), len(mine)) + column


def test_a_value_is_for_the_side_to_throw(table):
    # Light needs a 1 and dark a 3, and each throws again on a 1, 4 or 5:
    # light = (4 + 2 light + 10 (1 - dark)) / 16 and dark = (4 + 6 dark + 6 (1 - light)) / 16.
    assert table.evaluate(senet.Position([30], [28], "light", RULES)) == pytest.approx(
        0.5, abs=1e-4
    )
    assert table.evaluate(senet.Position([30], [28], "dark", RULES)) == pytest.approx(0.7, abs=1e-4)
    assert table.evaluate(senet.Position([], [28], "light", RULES)) == 1


def test_perfect_play_scores_what_the_table_says(table):
    perfect = senet.Agent(evaluator=table)
    position = senet.Position([2, 4], [9, 20], rules=RULES)
    games = 4000
    result = senet.match(perfect, perfect, position=position, games=games, seed=1)
    as_light = result.scores[::2].mean() / 2 + (1 - result.scores[1::2].mean()) / 2
    assert as_light == pytest.approx(table.evaluate(position), abs=2 / math.sqrt(games))
    assert senet.match(perfect, "random", rules=RULES, seed=1).ci95[0] > 0.5


def test_serves_fewer_pieces_and_the_end_of_a_larger_game(table):
    one = senet.solve(senet.Rules(pieces=1))
    start = senet.Position.start(one.rules)
    assert senet.Agent(evaluator=table).evaluate(start) == one.evaluate(start)
    assert table.evaluate(senet.Position(START.light, START.dark)) == table.evaluate(START)


@pytest.mark.parametrize(
    ("rules", "of_the_position", "of_the_rules"),
    [
        (senet.Rules("kendall", pieces=2), "other rules", "other rules"),
        (senet.Rules(pieces=3), "up to 2 pieces", "pieces=2 or fewer, not pieces=3"),
        (senet.Rules(pieces=7), "up to 2 pieces", "pieces=2 or fewer, not pieces=7"),
    ],
)
def test_refuses_other_rules_and_more_pieces(table, rules, of_the_position, of_the_rules):
    position, perfect = senet.Position.start(rules), senet.Agent(evaluator=table)
    for call, message in (
        (lambda: table.evaluate(position), of_the_position),
        (lambda: perfect(position, 1), of_the_rules),
        (lambda: senet.match(perfect, "random", rules=rules), of_the_rules),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_refuses_what_is_no_position(table):
    with pytest.raises(TypeError, match="Position"):
        table.evaluate(str(START))
    with pytest.raises(TypeError, match=r"senet\.solve"):
        senet.Table("folder")


def test_solving_into_a_folder_saving_and_copying_give_the_same_files(folder, tmp_path):
    solved = senet.solve(RULES, path=tmp_path / "new" / "solved")
    solved.save(tmp_path / "copied")
    solved.save(solved.path)
    assert contents(folder) == contents(solved.path) == contents(tmp_path / "copied")


def test_the_files_are_as_documented(table, folder):
    for mine, theirs in ([2, 4], [1, 3]), ([28], [5, 30]), ([12, 29], [26]):
        data = (folder / f"{len(mine)}-{len(theirs)}.layer").read_bytes()
        (value,) = struct.unpack_from("<H", data, 2 * documented_index(mine, theirs))
        expected = table.evaluate(senet.Position(mine, theirs, rules=RULES))
        assert value / 65535 == pytest.approx(expected, abs=1e-7)


def test_reads_the_saved_samples():
    pickled = pickle.loads((DATA / "pickles/Table-v1.pickle").read_bytes())
    for saved in senet.Table.load(DATA / "table-v1"), pickled:
        assert saved.rules == senet.Rules(pieces=1)
        assert saved.evaluate(senet.Position.start(saved.rules)) == pytest.approx(0.5359, abs=1e-4)


def test_pickles_whole_from_memory_and_by_its_path_from_disk(table, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    mapped = senet.Table.load(folder.name)
    monkeypatch.chdir("/")
    assert len(pickle.dumps(mapped)) < 1000
    for original in table, mapped:
        for twin in copy.deepcopy(original), pickle.loads(pickle.dumps(original, 0)):
            assert (twin.rules, twin.residual, twin.path) == (RULES, table.residual, original.path)
            assert twin.evaluate(START) == table.evaluate(START)


def test_a_pickle_notices_that_its_folder_now_holds_other_rules(folder):
    saved = pickle.dumps(senet.Table.load(folder))
    shutil.rmtree(folder)
    senet.solve(senet.Rules(pieces=1), path=folder)
    with pytest.raises(ValueError, match="is now for"):
        pickle.loads(saved)


@pytest.mark.posix
def test_an_altered_block_is_found_when_it_is_used_and_can_be_made_again(table, folder, tmp_path):
    before = contents(folder)
    flip_bit(folder / "2-2.layer", 2 * documented_index(START.light, START.dark) - 100)
    mapped = senet.Table.load(folder)
    elsewhere = senet.Position([20, 21], [22, 23], rules=RULES)
    assert mapped.evaluate(elsewhere) == table.evaluate(elsewhere)
    for call in (
        lambda: mapped.evaluate(START),
        lambda: senet.Agent(evaluator=mapped, depth=1).rank(START, 1),
        lambda: mapped.save(tmp_path / "copy"),
    ):
        with pytest.raises(ValueError, match=r"damaged.*2-2\.layer"):
            call()
    (folder / "2-2.layer").unlink()
    senet.solve(RULES, path=folder)
    assert contents(folder) == before


def test_a_batch_names_a_damaged_layer_on_any_number_of_threads(folder):
    flip_bit(folder / "1-1.layer", 200)
    agent = senet.Agent(evaluator=senet.Table.load(folder), depth=1)
    near_the_damage = senet.Batch(1, position=senet.Position([10, 28], [5], rules=RULES)).states[0]
    for threads in (1, 4, 4, 4):
        batch = senet.Batch(4000, rules=RULES, seed=1, threads=threads)
        batch.set(near_the_damage, 3, np.arange(4000) == 3000)
        with pytest.raises(ValueError, match=r"damaged.*1-1\.layer"):
            agent.choose(batch)
        batch = senet.Batch(4000, rules=RULES, seed=1, side="dark", threads=threads)
        batch.set(near_the_damage, 3, np.arange(4000) == 3000)
        with pytest.raises(senet.BotError, match=r"damaged.*1-1\.layer"):
            batch.opponent = agent


def test_a_layer_from_elsewhere_is_found(folder, tmp_path):
    shutil.copy(folder / "2-1.layer", folder / "1-2.layer")
    other = senet.solve(senet.Rules("kendall", pieces=1), path=tmp_path / "other")
    shutil.copy(other.path / "1-1.layer", folder)
    for theirs in [5], [5, 6]:
        with pytest.raises(ValueError, match="damaged"):
            senet.Table.load(folder).evaluate(senet.Position([1], theirs, rules=RULES))


def test_a_solve_does_not_build_on_a_damaged_layer(folder):
    (folder / "2-2.layer").unlink()
    flip_bit(folder / "1-2.layer", -1)
    with pytest.raises(ValueError, match=r"damaged.*1-2\.layer"):
        senet.solve(RULES, path=folder)


def edit_header(folder, old, new):
    text = (folder / "table.json").read_text()
    assert old in text
    (folder / "table.json").write_text(text.replace(old, new))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: os.truncate(folder / "2-1.layer", 5000), r"2-1\.layer is cut short"),
        (lambda folder: os.truncate(folder / "2-1.layer", 10**6), r"2-1\.layer is too long"),
        (lambda folder: os.truncate(folder / "table.json", 100), r"table\.json is damaged"),
        (lambda folder: edit_header(folder, '"blockade": 3', '"blockade": 2'), "was altered"),
        (lambda folder: edit_header(folder, '"version": 1', '"version": 3'), "newer release"),
        (lambda folder: (folder / "table.json").write_text("[1]"), "not a table's folder"),
        (lambda folder: (folder / "table.json").unlink(), "not a table's folder"),
    ],
)
def test_a_damaged_folder_is_refused_and_left_alone(table, folder, damage, message):
    damage(folder)
    before = contents(folder)
    for call in senet.Table.load, table.save, lambda path: senet.solve(RULES, path=path):
        with pytest.raises(ValueError, match=message):
            call(folder)
    assert contents(folder) == before


def test_the_header_may_be_laid_out_in_any_way(table, folder):
    header = json.loads((folder / "table.json").read_text())
    text = json.dumps(header, indent="\t", sort_keys=True).replace("\n", "\r\n")
    (folder / "table.json").write_bytes(text.encode("utf-8-sig"))
    assert senet.Table.load(folder).evaluate(START) == table.evaluate(START)


def test_the_wrong_folder_is_refused(folder):
    before = contents(folder)
    with pytest.raises(FileNotFoundError):
        senet.Table.load(folder / "nothing")
    with pytest.raises(ValueError, match="is a file"):
        senet.Table.load(folder / "table.json")
    with pytest.raises(ValueError, match="is a file"):
        senet.solve(RULES, path=folder / "table.json")
    with pytest.raises(ValueError, match="other rules"):
        senet.solve(senet.Rules("kendall", pieces=2), path=folder)
    assert contents(folder) == before


def test_a_killed_solve_resumes_without_redoing_its_finished_layers(folder, tmp_path):
    script = """if True:
        import os, sys, senet
        def progress(done, total):
            if done > total // 7:
                os._exit(9)
        senet.solve(senet.Rules(pieces=2), path=sys.argv[1], progress=progress)
    """
    killed = tmp_path / "killed"
    assert subprocess.run([sys.executable, "-c", script, killed]).returncode == 9
    with pytest.raises(ValueError, match="unfinished: 1 of its 4 layers is missing"):
        senet.Table.load(killed)
    (killed / ".senet-0123.tmp").write_bytes(b"half a layer")
    finished = (killed / "2-1.layer").stat().st_ino
    senet.solve(RULES, path=killed)
    assert (killed / "2-1.layer").stat().st_ino == finished
    assert contents(killed) == contents(folder)


def test_ctrl_c_stops_a_solve_and_its_threads_and_frees_the_folder(tmp_path):
    def progress(done, total):
        if done > 200_000:
            signal.raise_signal(signal.SIGINT)

    threads, rules = threading.active_count(), senet.Rules(pieces=4)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            senet.solve(rules, path=tmp_path, threads=3, progress=progress)
    assert threading.active_count() == threads
    assert (tmp_path / "2-2.layer").exists()


def test_a_second_solve_in_the_same_folder_is_refused(table, tmp_path):
    refusals = []

    def progress(done, total):
        if done < total:
            with pytest.raises(BlockingIOError, match="another solve") as refusal:
                senet.solve(RULES, path=tmp_path)
            refusals.append(refusal)

    solved = senet.solve(RULES, path=tmp_path, progress=progress)
    assert refusals
    assert solved.evaluate(START) == table.evaluate(START)


def test_a_disk_without_room_is_refused_first(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=100 << 10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(OSError, match=r"more of disk, and only 100\.0 KiB is free"):
        senet.solve(RULES, path=tmp_path / "table")
    assert not any(tmp_path.iterdir())


def test_a_disk_that_fills_up_loses_no_finished_layer(folder, tmp_path, monkeypatch):
    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 100_000:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    full = tmp_path / "full"
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match=r"No space left.*finished layers are kept"):
            senet.solve(RULES, path=full)
    assert set(contents(full)) - {".lock"} == {"1-1.layer", "1-2.layer", "2-1.layer", "table.json"}
    senet.solve(RULES, path=full)
    assert contents(full) == contents(folder)


def test_play_refuses_a_table_for_other_rules_as_a_match_does():
    perfect = senet.Agent(evaluator=senet.solve(senet.Rules(pieces=1)))
    for run in senet.play, senet.match:
        with pytest.raises(ValueError, match="pieces=1 or fewer, not pieces=5"):
            run(perfect, "random")
