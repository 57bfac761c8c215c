"""Seeded mutations of what the readers take. CI runs the long form under the sanitizers."""

import random

import numpy as np
import pytest
from support import DATA, front_policy

import senet
from senet import Batch, Game, Position

POSITION = Position([12, 26], [1, 15])
BATCH = Batch(2, seed=1, opponent="easy")
GAME = senet.play("easy", "easy", seed=1, first="throw", max_plies=40)


def mutate(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data) + 1)
        pool = rng.choice([data or b"0", b"0123456789 -/.ld[]\n", range(256)])
        new = bytes(rng.choices(pool, k=rng.choice([0, 1, 1, 1, 3])))
        data[at : at + rng.choice([len(new), len(new), 0, 2])] = new
    return bytes(data)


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


def read_actions(data):
    saved, game = GAME.__getstate__(), Game()
    game.__setstate__((*saved[:4], data, *saved[5:]))
    assert Game.from_record(game.to_record()).position == game.position


def read_lanes(data):
    (version, attributes), batch = BATCH.__getstate__(), Batch.__new__(Batch)
    batch.__setstate__((version, attributes | {"_lanes": data}))
    batch.step(front_policy(None, batch.action_mask()))
    assert np.isin(batch.observe()[:, :60], (0, 1)).all()


READERS = {
    read_position: str(POSITION).encode(),
    read_move: "26 → off".encode(),
    read_record: (DATA / "records" / "format-1.senet").read_bytes(),
    read_actions: GAME.__getstate__()[4],
    read_lanes: BATCH.__getstate__()[1]["_lanes"],
}


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    "count", [400, pytest.param(20_000, marks=[pytest.mark.slow, pytest.mark.fuzz])]
)
def test_a_reader_gives_a_sound_object_or_a_value_error(read, count):
    rng, refused = random.Random(count), 0
    for _ in range(count):
        try:
            read(mutate(rng, READERS[read]))
        except ValueError:
            refused += 1
    assert 0 < refused < count
