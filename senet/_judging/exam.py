"""A fixed benchmark: the exact values of every real choice in games of perfect play.

docs/exam.md has the protocol and the file's format, and docs/scripts/make_exam.py makes the file.
"""

from __future__ import annotations

import functools
import hashlib
import io
from importlib.resources import files
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import check_setup
from senet._core import Game, Position, Rules
from senet._judging.losses import Losses
from senet._judging.mistakes import Tally
from senet._matches.statistics import loss_interval
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import (
    Bot,
    BotLike,
    as_bot,
    bot_error,
    is_agent,
    name_of,
    pass_on_output,
    seated,
)
from senet._play.plies import Plies

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from numpy.typing import NDArray

# The SHA-256 of each version's file. A version never changes.
CHECKSUMS = {1: "ac6e9df358d137f32bc37d13d1a6637bbc7114c4c24c82787750f93d3f9e760d"}
SEED = b"senet exam 1"
ONE = 65535  # a value of 1, in the file
# A phase begins when a piece of either side has reached this house, or has left the board.
PHASES = {"opening": 1, "middle": 16, "ending": 26}


@public
class Exam(Losses):
    """What `exam` gives. Every value is exact, and a point is a hundredth."""

    version: int
    checksum: str
    """The SHA-256 of the exam's file."""
    best_share: float
    """The share of the choices in which it played a best move."""
    by_phase: dict[str, float]
    """The part of `per_game` that it gives away in the "opening", "middle" and "ending"."""

    def __init__(self) -> None:
        raise TypeError("an Exam comes from senet.exam")

    def _figures(self) -> dict[str, Any]:
        about = {"exam_version": self.version, "checksum": self.checksum}
        return (
            super()._figures() | about | {"best_share": self.best_share, "by_phase": self.by_phase}
        )

    def _lines(self) -> list[str]:
        phases = ", ".join(f"{name} {100 * loss:.2f}" for name, loss in self.by_phase.items())
        return [
            f"{self._headline()} in exam {self.version}",
            f"best move in {self.best_share:.1%} of {self.decisions:,} choices; {phases}",
        ]


class Paper(NamedTuple):
    """The questions, with the best action and its value, and each legal action's loss."""

    rows: Plies
    actions: NDArray[np.uint8]
    losses: NDArray[np.uint16]


@public
def exam(
    bot: BotLike,
    version: int = 1,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Exam:
    """Ask a bot every real choice of 1,000 games of perfect five-piece `standard`, and mark it.

    A version's questions and exact values never change, so its scores can be cited. A `Policy` or
    an evaluator is called in batches. The other arguments are `match`'s.
    """
    bot = as_bot(bot, "bot")
    if _core.check_whole(version, "version", 1, 2**31) not in CHECKSUMS:
        raise ValueError(f"this release has no exam {version}: the latest is {max(CHECKSUMS)}")
    if is_agent(bot):
        bot._prepare(Position.start())
    workers, paper = Workers(threads, executor, [bot]), load(version := int(version))
    with Progress(progress, len(paper.rows), "choices") as bar:
        parts = workers.map(functools.partial(_answer, bot, version), len(paper.rows), bar.update)

    rows = paper.rows.copy()
    rows["action"] = np.concatenate([actions for actions, _ in parts])
    pass_on_output([bot], ["".join(output for _, output in parts)])
    is_answer = paper.actions == rows["action"].repeat(rows["choices"])
    rows["value"] = rows["best_value"] - paper.losses[is_answer] / ONE
    # Each game has the choices of both sides, and a bot would have one.
    losses = paper.losses[is_answer] / ONE / 2
    per_game = np.bincount(rows["game"], losses).astype(np.float64)
    tally = Tally().extend([Tally([per_game], len(rows), rows)])
    result = Exam._blank(name_of(bot), Rules(), SEED, tally)
    result.per_game, result.ci95 = float(per_game.mean()), loss_interval(per_game)
    result.version, result.checksum = version, CHECKSUMS[version]
    result.best_share = float(np.mean(losses == 0))
    by_phase = np.bincount(_phases(rows), losses, len(PHASES)) / result.games
    result.by_phase = dict(zip(PHASES, by_phase.tolist(), strict=True))
    return result


def _answer(bot: Bot, version: int, share: range, report: Report) -> tuple[NDArray[np.uint8], str]:
    """The bot's actions, and what it printed in another process."""
    rows = load(version).rows[share.start : share.stop].copy()
    actions = np.full(len(rows), plies.NO_ACTION, np.uint8)
    failed_polls = []

    def poll(done: int) -> None:
        failed_polls.append(True)
        report(done)
        failed_polls.pop()

    def report_answers() -> None:
        report(int(np.sum(actions != plies.NO_ACTION)))

    with seated([bot], report_answers) as ([seat], output):
        try:
            _core.answer(seat, (Rules(), len(rows), rows), actions, share.start, False, poll)
        except (Exception, SystemExit) as error:
            if failed_polls:
                raise
            row = rows[np.argmax(actions == plies.NO_ACTION)]
            game = Game(position=plies.position_of(row, Rules()), rolls=[int(row["roll"])])
            raise bot_error(error, name_of(bot), game, " in the exam") from error
    return actions, output[0]


def _phases(rows: Plies) -> NDArray[np.int64]:
    occupied = rows["light"] | rows["dark"]
    pieces = np.unpackbits(occupied.view(np.uint8)).reshape(len(rows), -1).sum(axis=1)
    phases = np.searchsorted([1 << house for house in PHASES.values()], occupied, "right") - 1
    return np.where(pieces < 2 * Rules().pieces, len(PHASES) - 1, phases)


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
    return Paper(rows, actions, losses)
