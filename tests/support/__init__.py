"""What many test files use."""

import copy
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import senet
from support import model

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
PINNED_LEVELS = ("random", "easy", "normal", "hard")
CLASSIC_SETS, OTHER_SETS = senet.RULE_SETS[:6], senet.RULE_SETS[6:]


def position_of(state, rules):
    return senet.Position(state[0], state[1], state[2], rules, state[3])


def state_of(position):
    lost = position.captured(senet.LIGHT), position.captured(senet.DARK)
    return frozenset(position.light), frozenset(position.dark), int(position.turn), lost


def random_cases(count, seed, most_pieces=7, draw=model.random_fields):
    """(fields, state, position) under random mixes of the classic fields."""
    rng = random.Random(seed)
    for _ in range(count):
        fields = draw(rng, most_pieces)
        state = model.random_state(rng, fields)
        yield fields, state, position_of(state, senet.Rules(**fields))


def mixed_cases(count, seed, most_pieces=10):
    """As `random_cases`: one in three classic, the others under mixes of all the fields."""

    def draw(rng, most):
        classic = rng.random() < 1 / 3
        return model.random_fields(rng, min(most, 7)) if classic else model.any_fields(rng, most)

    return random_cases(count, seed, most_pieces, draw)


def texts(moves):
    return [str(move) for move in moves]


def reason_for(call, *arguments):
    with pytest.raises(senet.IllegalMoveError) as caught:
        call(*arguments)
    return caught.value.reason


def copies(value):
    """A deep copy, and one through each pickle protocol."""
    yield copy.deepcopy(value)
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        yield pickle.loads(pickle.dumps(value, protocol))


def run_python(*arguments, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )


def front_bot(position, roll):
    return position.legal_moves(roll)[-1]


def rear_bot(position, roll):
    return position.legal_moves(roll)[0]


def front_policy(observations, masks):
    return 30 - np.argmax(masks[:, ::-1], axis=1)


def progress_model(rows):
    """A value from each side's progress. The sums are exact, so a batch's size cannot matter."""
    houses = np.arange(1, 31)
    lead = (rows[:, :30] - rows[:, 30:60]) @ houses + 160.0 * (rows[:, 60] - rows[:, 61])
    return 0.5 + np.rint(lead) / 1024
