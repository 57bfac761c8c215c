"""Training the network that is told the rules, from search and tables."""

import time
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from senet import _core
from senet._base.files import StrPath
from senet._base.progress import Progress, ProgressArgument
from senet._core import DENSE_ONE, GENERAL_ROWS, NETWORK_WIDTH, ROW_ONE, RULE_ROWS, Rules
from senet._exact.solving import solve
from senet._exact.table import Table
from senet._networks import generalist
from senet._networks.network import Network
from senet.training import _layers, _mixes
from senet.training._checkpoint import Checkpoint
from senet.training._learner import WARM_UP_STEPS, State, own_torch_settings
from senet.training._loss import Plies, loss_of
from senet.training._plan import Examples, play

ROUND = 2**16  # positions from the games of the same weights
GAMES_UNTIL, ROOM = 500, 2**14  # positions under one mix
PART, PARTS_PER_STEP = 96, 48
TENSOR_RATE = 0.6  # of the rows' rate: a blend moves with many versions at once
FADE = 0.75  # the lambda of TD(lambda)
SAVE_SECONDS = 30
FINAL_GRAIN = 2  # even weights save a sixth of the file, and the page needs the room
# Only the sets with no network of their own learn from tables. A network that is given the tables
# of random mixes learns those by heart, and is no better under others.
TABLE_PIECES, TABLE_SHARE = 3, 0.22
# How often a mix has 1, 2, ... pieces. A larger game gives far more positions.
PIECE_ODDS = (1, 10, 100, 14, 26, 2, 6, 1, 1, 1)


class Course(NamedTuple):
    start: Network
    positions: int
    learning_rate: float
    seed: bytes

    def settings(self) -> dict[str, object]:
        """All that decides the result."""
        return self._asdict() | {"rules": "any", "start": repr(self.start), "seed": self.seed.hex()}

    def random(self, done: int) -> Random:
        return Random(f"{done}:".encode() + self.seed)


def train_generalist(
    course: Course,
    tables: StrPath,
    checkpoint: StrPath | None = None,
    progress: ProgressArgument = None,
) -> NDArray[np.int16]:
    """A Generalist's weights. `tables` is a folder to solve into. It goes on from a checkpoint."""
    store = Checkpoint(checkpoint)
    store.check(course)
    teachers = _solve_sets(Path(tables))
    with Progress(progress, course.positions, "positions") as bar, own_torch_settings():
        learner, done = GeneralistLearner(course), store.done
        if store.arrays:
            learner.restore(store.arrays)
        store.save(course, done, learner.arrays())  # a bad path shows at once
        saved_at = time.monotonic()
        while done < course.positions:
            random = course.random(done)
            played = _play_round(generalist.Generalist(learner.weights()), teachers, random)
            rate = course.learning_rate * (1 - done / course.positions)
            learner.learn(played, np.random.default_rng(random.getrandbits(64)), rate)
            done += sum(len(examples.values) for _, examples in played)
            if done >= course.positions or time.monotonic() - saved_at >= SAVE_SECONDS:
                store.save(course, done, learner.arrays())
                saved_at = time.monotonic()
            bar.update(min(done, course.positions))
        return learner.weights(FINAL_GRAIN)


def _solve_sets(folder: Path) -> list[Table]:
    folder.mkdir(exist_ok=True)
    return [
        solve(Rules(name, pieces=TABLE_PIECES), path=folder / name, threads=1, progress=False)
        for name in _mixes.OTHER_SETS
    ]


def draw_rules(random: Random) -> Rules:
    """Mostly what people play: the sets with no network of their own, and mixes close to a set."""
    while True:
        kind, [pieces] = random.random(), random.choices(range(1, 11), PIECE_ODDS)
        if kind < 0.05:
            rules = Rules(random.choice(_mixes.OTHER_SETS))
            pieces = random.choice([rules.pieces, rules.pieces, 4, 5])
        elif kind < 0.58:
            rules = _mixes.near_a_set(random, random.choice([0, 1, 1, 2, 2, 3, 3, 3, 3, 4, 5, 7]))
        else:
            rules = _mixes.classic_mix(random) if kind < 0.88 else _mixes.any_mix(random)
        if not _mixes.is_kept_back(rules):
            return Rules(rules, pieces=pieces)


def _play_round(
    player: generalist.Generalist, tables: list[Table], random: Random
) -> list[tuple[Rules, Examples]]:
    played, count = [], 0
    while count < ROUND:
        table = random.choice(tables) if random.random() < TABLE_SHARE else None
        rules = table.rules if table else draw_rules(random)
        net = _core.Net(player.tell(rules), True, player.lender)
        fade = None if table else FADE
        examples = play(net, rules, fade, random.getrandbits(63), GAMES_UNTIL, ROOM)
        if table:
            table._look_up(examples.boards, examples.values, examples.words)
        played.append((rules, examples))
        count += len(examples.values)
    return played


class GeneralistLearner(State):
    def __init__(self, course: Course) -> None:
        layers = _layers.general(_layers.of_weights(course.start._weights()))
        rows = layers.pop("rows")
        tensors = {}
        for name, layer in ({"rule_rows": rows[GENERAL_ROWS:]} | layers).items():
            tensors[name] = np.zeros((generalist.BLENDS, *layer.shape), np.float32)
            tensors[name][0] = layer
        self._blended = list(tensors)
        tensors |= _first_reader(np.random.default_rng(course.random(-1).getrandbits(64)))
        super().__init__(rows[:GENERAL_ROWS].copy(), tensors)

    def weights(self, grain: int = 1) -> NDArray[np.int16]:
        """The rows and the versions are rounded to multiples of `grain`."""
        arrays = self.arrays()
        versions = [
            arrays[name].reshape(generalist.BLENDS, -1) * (ROW_ONE if i == 0 else DENSE_ONE)
            for i, name in enumerate(self._blended)
        ]
        reader = [arrays[name] * DENSE_ONE for name in ("direct", "hidden", "indirect")]
        large = [np.rint(x / grain) * grain for x in (self._rows * ROW_ONE, np.hstack(versions))]
        return _layers.rounded([*large, *reader])

    def learn(
        self, played: list[tuple[Rules, Examples]], random: np.random.Generator, rate: float
    ) -> None:
        """Go once through the examples, in parts of one mix each, many mixes to a step."""
        parts = []
        for rules, examples in played:
            plies, facts = Plies(examples), generalist.facts_of(rules)
            order = random.permutation(plies.count)
            boards, ply_of = plies.boards_of(order)
            # The last part is filled up from the first.
            places = np.arange(-(-len(boards) // PART) * PART).reshape(-1, PART) % len(boards)
            for at in places:
                begins = np.diff(ply_of[at], prepend=-1) != 0
                parts.append((rules, facts, *plies.take(boards[at]), begins))
        rounded = _layers.aligned(
            (GENERAL_ROWS + PARTS_PER_STEP * RULE_ROWS, NETWORK_WIDTH), np.int16
        )
        rounded[:GENERAL_ROWS] = np.rint(self._rows * ROW_ONE)
        order = random.permutation(len(parts))
        for chosen in np.array_split(order, -(-len(parts) // PARTS_PER_STEP)):
            self._steps += 1
            mixes, *columns = zip(*(parts[i] for i in chosen), strict=True)
            warmth = min(1, int(self._steps) / WARM_UP_STEPS)
            self._step(rounded, mixes, [np.stack(column) for column in columns], rate * warmth)

    def _step(
        self,
        rounded: NDArray[np.int16],
        rules: tuple[Rules, ...],
        columns: list[NDArray[Any]],
        rate: float,
    ) -> None:
        facts, boards, words, goals, begins = columns
        count, rounded = words.size, rounded[: GENERAL_ROWS + len(rules) * RULE_ROWS]
        layers = self._blend(torch.from_numpy(facts).float())
        rule_rows = layers.pop("rule_rows").view(-1, NETWORK_WIDTH)
        torch.from_numpy(rounded[GENERAL_ROWS:]).copy_((rule_rows.detach() * ROW_ONE).round_())
        sums = _layers.aligned((count, NETWORK_WIDTH), np.int16)
        outputs = _layers.aligned((count, NETWORK_WIDTH // 2), np.float32)
        batch = (True, rules, count, boards, words, rounded, sums)
        _core.first_layer_forward(batch, outputs)

        gated = torch.from_numpy(outputs).view(len(rules), PART, -1).requires_grad_()
        values = _layers.values(layers, gated).view(-1)
        loss = loss_of(values, goals.reshape(count, -1), begins.ravel().cumsum() - 1)
        gradient, *dense_slopes = torch.autograd.grad(loss, [gated, *layers.values()])

        slopes = torch.empty_like(rule_rows)
        _core.first_layer_learn(
            batch, gradient.numpy(), GENERAL_ROWS, self._rows, self._moments, rate, slopes.numpy()
        )
        torch.autograd.backward([rule_rows, *layers.values()], [slopes, *dense_slopes])
        for optimiser in self._optimisers.values():
            optimiser.step(int(self._steps), rate * TENSOR_RATE)

    def _blend(self, facts: Tensor) -> dict[str, Tensor]:
        """Generalist.tell, in floats, for each row of facts."""
        tensors, ones = self._tensors, torch.ones(len(facts), 1)
        hidden = (torch.cat([facts, ones], 1) @ tensors["hidden"]).relu()
        shares = torch.cat([ones, facts @ tensors["direct"] + hidden @ tensors["indirect"]], 1)
        return {name: torch.tensordot(shares, tensors[name], 1) for name in self._blended}


def _first_reader(random: np.random.Generator) -> dict[str, NDArray[np.float32]]:
    """Facts about plain houses begin at 0: what is seldom seen then does no harm."""
    usual = np.array(
        [
            name not in ("safe", "must_leave") or value in _mixes.MARKED_HOUSES
            for name, value in generalist.FACTS
        ]
    )
    scales = {
        "direct": 0.1 * usual[:, None],
        "hidden": 0.3 * np.append(usual, True)[:, None],
        "indirect": 0.03,
    }
    return {
        name: (scale * random.standard_normal(generalist.SHAPES[name])).astype(np.float32)
        for name, scale in scales.items()
    }
