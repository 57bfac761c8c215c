"""Adding up a bot's mistakes over any number of games, in bounded memory."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from senet._base.setup import Setup
from senet._core import Agent, Move, Position
from senet._judging.explain import kind_of_mistake
from senet._judging.mistakes import Mistake
from senet._matches.pairing import is_as
from senet._matches.statistics import Floats
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.plies import Plies

WORST_KEPT = 20
# Up to this many mistakes are all sorted into kinds. Beyond it a priority sample is (Duffield, Lund
# and Thorup, 2007), which holds every costly one and stands for the rest without bias.
MOST_SORTED = 4000
EXAMPLES_OF_A_KIND = 3

# A judged row, what it counts for in the total, its priority in the sample, and its game's log.
KEPT = np.dtype([("row", plies.ROW), ("cost", "f8"), ("priority", "f8"), ("log", "O")])


class Kind(NamedTuple):
    name: str
    share: float  # of all that was given away
    examples: tuple[Mistake, ...]  # the costliest


def _none_kept() -> Plies:
    return np.zeros(0, KEPT)


@dataclass
class Tally:
    """One bot's choices in some games, which all start alike."""

    losses: list[Floats] = field(default_factory=list)  # what was given away in each game
    decisions: int = 0
    capped: int = 0
    setup: Setup | None = None
    worst: Plies = field(default_factory=_none_kept)
    sample: Plies = field(default_factory=_none_kept)
    threads: int | None = None  # for sorting the sample into kinds

    @classmethod
    def of(
        cls, rows: Plies, setup: Setup, logs: Sequence[bytes], weights: Floats | float = 1
    ) -> Tally:
        """From judged rows of its real choices, whose `game` is an index into `logs`.

        weights: what each row's loss counts for in its game.
        """
        costs = plies.loss(rows) * weights
        losses = np.bincount(rows["game"], costs, len(logs)).astype(np.float64)
        kept = np.zeros(np.count_nonzero(costs > 0), KEPT)
        kept["row"], kept["cost"] = rows[costs > 0], costs[costs > 0]
        kept["log"] = np.array(logs, object)[kept["row"]["game"]]
        kept["priority"] = kept["cost"] / _draws(kept["row"], logs)
        return cls().extend([cls([losses], len(rows), 0, setup, kept, kept)])

    def extend(self, others: Iterable[Tally]) -> Tally:
        for other in others:
            self.losses += other.losses
            self.decisions += other.decisions
            self.capped += other.capped
            self.setup = self.setup or other.setup
            self.worst = _worst_of(_joined(self.worst, other.worst), WORST_KEPT)
            sample = _joined(self.sample, other.sample)
            self.sample = sample[np.argsort(-sample["priority"], kind="stable")[: MOST_SORTED + 1]]
        return self

    def mistakes(self, judge: Agent, kept: Plies) -> tuple[Mistake, ...]:
        found = []
        for each, loss in zip(kept, plies.loss(kept["row"]).tolist(), strict=True):
            position, best, move = self._choice(each["row"])
            mistake = Mistake(loss, position, move.roll, move, best)
            mistake._judge, mistake._best_value = judge, float(each["row"]["best_value"])
            mistake._played_in = self.setup and (self.setup, each["log"])
            found.append(mistake)
        return tuple(found)

    def kinds(self, judge: Agent) -> list[Kind]:
        """The costliest first."""
        sample, threshold = self.sample[:MOST_SORTED], self.sample["priority"][MOST_SORTED:].sum()
        costs = np.maximum(sample["cost"], threshold)

        def work(share: range, report: Report) -> list[str]:
            names: list[str] = []
            for row in sample["row"][share.start : share.stop]:
                report(len(names))
                names.append(kind_of_mistake(judge, *self._choice(row)))
            return names

        parts = Workers(self.threads, None, [judge]).map(work, len(sample), lambda _: None)
        names = np.array([name for part in parts for name in part])
        kinds = [
            Kind(
                name,
                float(costs[names == name].sum() / costs.sum()),
                self.mistakes(judge, _worst_of(sample[names == name], EXAMPLES_OF_A_KIND)),
            )
            for name in np.unique(names).tolist()
        ]
        return sorted(kinds, key=lambda kind: -kind.share)

    def _choice(self, row: np.void) -> tuple[Position, Move, Move]:
        """With the best move, and then the one that was played."""
        assert self.setup
        position, roll = plies.position_of(row, self.setup[0].rules), int(row["roll"])
        best, move = (position.move(roll, int(row[name])) for name in ("best", "action"))
        return position, best, move


def _joined(first: Plies, second: Plies) -> Plies:
    return np.concatenate([first, second], dtype=KEPT)


def _draws(rows: Plies, logs: Sequence[bytes]) -> Floats:
    """A number spread evenly over (0, 1] for each row, which does not depend on how the games
    were shared out.
    """
    words = np.array([zlib.crc32(log) for log in logs], np.uint64)[rows["game"]]
    for name in ("light", "dark", "roll"):
        words = (words ^ rows[name]) * np.uint64(0x9E3779B97F4A7C15)
        words ^= words >> np.uint64(32)
    return np.asarray((words.astype(np.uint32) + 1.0) / 2**32)


def _worst_of(kept: Plies, most: int) -> Plies:
    """The costliest different choices, worst first. The colours do not make one different."""
    seen, chosen = set(), list[int]()
    rows = kept["row"][["light", "dark", "word", "roll", "action"]]
    for index in np.argsort(-plies.loss(kept["row"]), kind="stable"):
        if len(chosen) == most:
            break
        light, dark, word, roll, action = rows[index].item()
        sides = (dark, light) if word & 1 else (light, dark)
        if (choice := (*sides, roll, action)) not in seen:
            seen.add(choice)
            chosen.append(index)
    return kept[chosen]


def real_choices(rows: Plies) -> Plies:
    """The rows in which the mover had more than one move, and made one."""
    return np.asarray(rows[(rows["choices"] > 1) & (rows["action"] != plies.NO_ACTION)])


def tally_games(
    judge: Agent, setup: Setup, games: range, logs: Sequence[bytes], bot: int, report: Report
) -> Tally:
    """Judge the choices of `a` (0) or `b` (1) in these games of a match."""
    tally = Tally()
    for part, rows in plies.in_parts(setup, logs):
        rows = real_choices(rows[is_as(rows, games[part.start] + bot)])
        plies.judge(judge, setup[0].rules, rows, False, lambda _: report(part.start))  # noqa: B023
        tally.extend([Tally.of(rows, setup, logs[part.start : part.stop])])
    return tally
