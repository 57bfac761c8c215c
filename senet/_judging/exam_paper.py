"""The exam's questions with their exact values, and the fixed samples of them.

docs/formats/exam.md has the file's format, and docs/scripts/make_exam.py makes the file.
"""

from __future__ import annotations

import functools
import hashlib
import io
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np

from senet import _core
from senet._base.pickling import public
from senet._base.setup import check_setup
from senet._core import ACTION_COUNT, Rules
from senet._matches.statistics import Floats, sample_interval
from senet._play import plies
from senet._play.plies import Plies

if TYPE_CHECKING:
    from numpy.typing import NDArray

# The SHA-256 of each version's file. A version never changes, and neither do its samples.
CHECKSUMS = {1: "ac6e9df358d137f32bc37d13d1a6637bbc7114c4c24c82787750f93d3f9e760d"}
GAMES = 1000
ONE = 65535  # a value of 1, in the file
# A phase begins when a piece of either side has reached this house, or has left the board.
PHASES = {"opening": 1, "middle": 16, "ending": 26}
FEWEST_QUESTIONS = 50
SHORT_EXAM = 500
# Added to every question's stake, in 65,535ths, so that one whose moves are all equal can be drawn.
LEAST_STAKE = 16


@dataclass(frozen=True, eq=False)
class Paper:
    """Some of the exam's questions. Arrays of moves have each question's legal ones in turn."""

    rows: Plies  # with the best action and its value
    numbers: NDArray[np.int64]  # each question's, in the whole exam
    chances: Floats  # that each question had of being drawn
    actions: NDArray[np.uint8]  # for each move
    losses: NDArray[np.uint16]  # for each move, in 65,535ths
    logs: list[bytes]  # of all the exam's games

    def __len__(self) -> int:
        return len(self.rows)

    @functools.cached_property
    def owners(self) -> NDArray[np.int64]:
        """For each move, the index of its question."""
        return np.arange(len(self)).repeat(self.rows["choices"])

    @functools.cached_property
    def _ends(self) -> NDArray[np.int64]:
        return np.cumsum(self.rows["choices"], dtype=np.int64)

    def moves_of(self, chosen: slice | NDArray[np.int64]) -> NDArray[np.int64]:
        """The indices of these questions' moves."""
        counts = self.rows["choices"][chosen].astype(np.int64)
        shifts = (self._ends[chosen] - np.cumsum(counts)).repeat(counts)
        return np.arange(len(shifts)) + shifts

    @functools.cached_property
    def states(self) -> NDArray[np.uint32]:
        return np.stack([self.rows[name] for name in ("light", "dark", "word")], axis=1)

    @property
    def values(self) -> Floats:
        """The exact value of each move, for the mover."""
        best = np.rint(self.rows["best_value"].astype(np.float64) * ONE)
        return np.asarray((best[self.owners] - self.losses) / ONE)

    @property
    def weights(self) -> Floats:
        """What turns losses into a game's. A game has both sides' choices, and a bot has one's."""
        return 1 / self.chances / (2 * GAMES)

    @functools.cached_property
    def phases(self) -> NDArray[np.int64]:
        occupied = self.rows["light"] | self.rows["dark"]
        phases = np.searchsorted([1 << house for house in PHASES.values()], occupied, "right") - 1
        return np.where(np.bitwise_count(occupied) < 2 * Rules().pieces, len(PHASES) - 1, phases)

    def total(self, of_moves: NDArray[Any]) -> Floats:
        """For each question, the sum over its moves."""
        return np.bincount(self.owners, of_moves, len(self)).astype(np.float64)

    def interval(self, losses: Floats) -> tuple[float, float]:
        """The 95% interval of the whole exam's score, from the losses in this sample of it."""
        # A strong bot's rare mistakes may all be missed. One of those costs about as a random move.
        at_random = self.total(self.losses) / self.rows["choices"] / ONE * self.weights
        unseen = float(np.mean(at_random * (1 - self.chances)))
        return sample_interval(losses * self.weights, self.chances, unseen)

    def worst_actions(self) -> NDArray[np.uint8]:
        order = np.lexsort((self.losses, self.owners))
        return self.actions[order[self._ends - 1]]

    def part(self, chosen: slice | NDArray[np.int64], chances: Floats | None = None) -> Paper:
        """These questions, whose indices rise, with new chances if those are given."""
        moves = self.moves_of(chosen)
        chances = self.chances[chosen] if chances is None else chances
        questions = self.rows[chosen], self.numbers[chosen], chances
        return Paper(*questions, self.actions[moves], self.losses[moves], self.logs)


class Sampler:
    """Draws `count` questions, each with a chance in proportion to what is at stake in it.

    The stake is the root mean square of its moves' losses. The questions are lined up with like
    beside like, and taken at even steps of stake: systematic sampling. Whole numbers decide all of
    it, so every machine draws the same.
    """

    def __init__(self, whole: Paper, count: int) -> None:
        losses, choices = whole.losses.astype(np.float64), whole.rows["choices"]
        stakes = np.sqrt(whole.total(losses**2) / choices).astype(np.int64) + LEAST_STAKE
        spread = 16 * whole.total(losses).astype(np.int64) // (stakes * choices)
        # A question whose stake is more than a step is certain to be drawn.
        is_certain = np.zeros(len(whole), bool)
        while True:
            left, total = count - int(is_certain.sum()), int(stakes[~is_certain].sum())
            if not (more := ~is_certain & (stakes * left > total)).any():
                break
            is_certain |= more
        order = np.lexsort((stakes, spread, whole.phases))
        self.chances = np.where(is_certain, 1.0, stakes * left / total)
        self._certain, self._line = np.flatnonzero(is_certain), order[~is_certain[order]]
        self._ends, self._step, self._left = np.cumsum(stakes[self._line] * left), total, left

    def draw(self, seed: str) -> NDArray[np.int64]:
        """The questions' indices, rising."""
        start = int.from_bytes(hashlib.sha256(seed.encode()).digest()) % self._step
        marks = start + self._step * np.arange(self._left, dtype=np.int64)
        drawn = self._line[np.searchsorted(self._ends, marks, "right")]
        return np.sort(np.concatenate([self._certain, drawn]))


def check_paper(version: int, questions: int | None) -> tuple[int, int | None]:
    """A user's `version` and `questions`. The latter is None for the whole exam."""
    if (version := _core.check_whole(version, "version", 1, 2**31)) not in CHECKSUMS:
        raise ValueError(f"this release has no exam {version}: the latest is {max(CHECKSUMS)}")
    if questions is None:
        return version, None
    most = len(load(version))
    questions = _core.check_whole(questions, "questions", FEWEST_QUESTIONS, most)
    return version, None if questions == most else questions


@functools.lru_cache(4)
def paper_of(version: int, questions: int | None) -> Paper:
    """The whole exam, or its one sample of that size."""
    whole = load(version)
    if questions is None:
        return whole
    sampler = Sampler(whole, questions)
    drawn = sampler.draw(f"senet exam {version}")
    return whole.part(drawn, sampler.chances[drawn])


@functools.cache
def load(version: int) -> Paper:
    file = files("senet").joinpath("data", f"exam-{version}.npz")
    if hashlib.sha256(data := file.read_bytes()).hexdigest() != CHECKSUMS[version]:
        raise ValueError(f"{file} is damaged: its checksum does not match. Install senet again")
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        logs = [log.tobytes() for log in np.split(arrays["throws"], arrays["ends"][:-1])]
        actions, losses, best_values = (arrays[name] for name in ("actions", "losses", "values"))
    rows = plies.replay(check_setup(None, None, None, _core.DEFAULT_MAX_PLIES), logs)
    rows = rows[rows["choices"] > 1]
    rows["best"], rows["best_value"] = rows["action"], best_values / ONE
    return Paper(rows, np.arange(len(rows)), np.ones(len(rows)), actions, losses, logs)


@public
def exam_questions(version: int = 1, *, questions: int | None = None) -> dict[str, NDArray[Any]]:
    """The exam's questions and their exact answers, as fresh arrays with a row for each.

    states: shape (n, 3), as `senet.states` has them, under the rules `standard`.
    roll: the roll in hand.
    action_values: shape (n, 31). The mover's exact value of each action, or NaN if it is illegal.
    phase: 0 for the opening, 1 for the middle and 2 for the ending.
    game: the number of the game that it came from.

    With `questions`, the rows are those of the short exam of that size. They then also have
    `question` and `weight`, as in `Exam.to_arrays`.
    """
    paper = paper_of(*check_paper(version, questions))
    values = np.full((len(paper), ACTION_COUNT), np.nan, np.float32)
    values[paper.owners, paper.actions] = paper.values
    arrays: dict[str, NDArray[Any]] = {
        "states": paper.states.copy(),
        "roll": paper.rows["roll"].astype(np.int64),
        "action_values": values,
        "phase": paper.phases.copy(),
        "game": paper.rows["game"].astype(np.int64),
    }
    if questions is not None:
        arrays |= {"question": paper.numbers.copy(), "weight": paper.weights}
    return arrays
