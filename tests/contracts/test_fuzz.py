"""Damaged text and files. The folders for contestants and tournaments have their own."""

import contextlib
import hashlib
import json
import shutil
import struct
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from support import DATA, front_policy
from support.fuzzing import counts, fuzz, mutations

import senet
from senet import Batch, Game, Position
from senet._exact.layers import digest
from senet._judging import exam_paper
from senet._networks.file_format import split
from senet._play import plies
from senet._play.seats import Seats, read_save, write_save
from senet._terminal.saves import Save
from senet.training._checkpoint import Checkpoint

POSITION = Position([12, 26], [1, 15])
BATCH = Batch(2, seed=1, opponent="easy")
GAME = senet.play("easy", "easy", seed=1, first="throw", max_plies=40)
MIXED = senet.Rules("shop", pieces=2, hit="remove", water="choice", must_leave=[15])
MIXED_GAME = senet.play("easy", "easy", seed=1, rules=MIXED)
TABLE = DATA / "table-v1"
NETWORK = (DATA / "network-v1.net").read_bytes()
*_, ABOUT, PACKED = split(NETWORK, "the sample")


def text(data):
    return data.decode(errors="surrogateescape")


def read_position(data):
    position = Position.parse(text(data))
    assert Position.parse(str(position)) == position


def read_move(data):
    assert POSITION.move(5, text(data)) in POSITION.legal_moves(5)


def read_record(data):
    game = Game.from_record(text(data))
    assert Game.from_record(game.to_record()).history == game.history


def read_position_with_captures(data):
    position = Position.parse(text(data), "bell")
    assert Position.parse(str(position), "bell") == position
    for roll, _ in position.rules.rolls if not position.is_over else ():
        assert all(position.after(move) != position for move in position.legal_moves(roll))


def read_record_of_other_rules(data):
    read_record(data)


def read_record_of_game_senet(data):
    read_record(data)


def read_save_with_notes(data):
    """Whatever is done to the game, its save reads back as that game."""
    game, seats = read_save(data)
    for change in (game.copy, game.undo, game.undo, game.resign, game.undo):
        with contextlib.suppress(ValueError):
            change()
        saved = write_save(game, seats or Seats(), data)
        try:
            again, seats_again = read_save(saved)
        except senet.RecordError as error:  # which `fuzz` would take for a refusal of `data`
            pytest.fail(f"{data!r} became {saved!r}: {error}")
        assert (again.to_record(), seats_again.side) == (game.to_record(), (seats or Seats()).side)
        assert write_save(game, seats_again, saved) == saved


def read_actions(data):
    saved, game = GAME.__getstate__(), Game()
    game.__setstate__((*saved[:4], data, *saved[5:]))
    assert Game.from_record(game.to_record()).position == game.position


def read_lanes(data):
    (version, attributes), batch = BATCH.__getstate__(), Batch.__new__(Batch)
    batch.__setstate__((version, attributes | {"_lanes": data}))
    batch.step(front_policy(None, batch.action_mask()))
    assert np.isin(batch.observe()[:, :60], (0, 1)).all()


def log_of(game):
    """As the exam's file and a tournament's folder hold a game."""
    throws = [(roll, plies.NO_ACTION) for roll in game.opening_rolls[:-1]]
    throws += [(move.roll, int(move)) for move in game.history]
    return bytes(32 * roll + action for roll, action in throws)


def read_log(data, game=GAME):
    rows = plies.replay((game.start, bool(game.opening_rolls), game.max_plies), [data])
    positions = [plies.position_of(row, game.rules) for row in rows]
    for row, before, after in zip(rows, positions, positions[1:], strict=False):
        assert before.after(before.move(row["roll"], row["action"])) == after


def read_log_of_other_rules(data):
    read_log(data, MIXED_GAME)


def table_values(folder):
    table = senet.Table.load(folder)
    return [table.evaluate(Position([house], [30], rules=table.rules)) for house in (1, 15, 29)]


def written(path, data):
    Path(path).write_bytes(data)
    return Path(path)


def read_table_header(data):
    written("table/table.json", data)
    assert table_values("table") == TABLE_VALUES


def read_resealed_table_header(data):
    header = json.loads(data)
    if isinstance(header, dict):
        header.pop("sha256", None)
        read_table_header(json.dumps(header | {"sha256": digest(header)}).encode())


def read_layer(data):
    written("table/1-1.layer", data)
    assert table_values("table") == TABLE_VALUES


def read_network(data):
    senet.Network.load(written("net", data))
    assert data == NETWORK


def read_resealed_network(about, packed):
    body = struct.pack("<8sIII", b"SENETNET", 1, len(about), len(packed)) + about + packed
    network = senet.Network.load(written("net", body + hashlib.sha256(body).digest()))
    assert 0 <= network.evaluate(POSITION) <= 1


def read_network_description(data):
    read_resealed_network(data, PACKED)


def read_network_weights(data):
    read_resealed_network(ABOUT, data)


def read_checkpoint(data):
    assert Checkpoint(written("checkpoint", data)).seed


def read_terminal_save(data):
    save = Save(written("save", data))
    game, seats = save.read()
    save.write(game, seats)
    assert save.read()[0].history == game.history


READERS = {
    read_position: str(POSITION).encode(),
    read_move: "move 26 → off.".encode(),
    read_record: (DATA / "records" / "format-1.senet").read_bytes(),
    read_position_with_captures: str(
        Position([2, 27], [7], rules="bell", captured=(3, 1))
    ).encode(),
    read_record_of_other_rules: MIXED_GAME.to_record().encode(),
    read_record_of_game_senet: (DATA / "records" / "game-senet.txt").read_bytes(),
    read_save_with_notes: (
        b"\xef\xbb\xbf# senet play 1: side=dark sticks=real opponent=hard\r\n[Rules of K\xf6ln]\r\n"
        b"[first l] # us\r\n[senet 1]\r\n[rolls 1,3 2]\r\n1. l 1: 2 to 3\xc2\xa0# a swap\r\n"
        b"2. L 3: to 13\r\n[result dark resign] # late"
    ),
    read_actions: GAME.__getstate__()[4],
    read_lanes: BATCH.__getstate__()[1]["_lanes"],
    read_log: log_of(GAME),
    read_log_of_other_rules: log_of(MIXED_GAME)[:40],
}
FILE_READERS = {
    read_table_header: (TABLE / "table.json").read_bytes(),
    read_resealed_table_header: (TABLE / "table.json").read_bytes(),
    read_layer: (TABLE / "1-1.layer").read_bytes(),
    read_network: NETWORK,
    read_network_description: ABOUT,
    read_network_weights: PACKED,
    read_checkpoint: (DATA / "checkpoint-v1.npz").read_bytes(),
    read_terminal_save: (DATA / "terminal-save-v1.senet").read_bytes(),
}
TABLE_VALUES = table_values(TABLE)


@pytest.mark.parametrize("read", READERS)
@counts(400, 20_000)
def test_a_reader_gives_a_sound_object_or_a_value_error(read, count):
    fuzz(read, READERS[read], count)


@pytest.mark.parametrize("read", FILE_READERS)
@counts(40, 300)
def test_a_file_gives_a_sound_object_or_a_value_error(read, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(TABLE, "table")
    fuzz(read, FILE_READERS[read], count)


@counts(4, 200)
def test_any_damage_to_the_exam_is_named(count, tmp_path, monkeypatch):
    sample = exam_paper.files("senet").joinpath("data", "exam-1.npz").read_bytes()
    (tmp_path / "data").mkdir()
    monkeypatch.setattr(exam_paper, "files", lambda package: tmp_path)
    for data in filter(sample.__ne__, chain([b"", sample[:-1]], mutations(sample, count))):
        written(tmp_path / "data" / "exam-1.npz", data)
        with pytest.raises(ValueError, match=r"exam-1\.npz is damaged.*Install senet again"):
            exam_paper.load.__wrapped__(1)
