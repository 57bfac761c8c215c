"""The choices that gave value away: adding them up, keeping the worst, and showing those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from senet._base.pickling import public
from senet._base.setup import Setup
from senet._core import Agent, Move, Position, Rules
from senet._drawing import pages
from senet._matches.fixture import is_as
from senet._matches.statistics import Floats
from senet._parallel.workers import Report
from senet._play import plies
from senet._play.plies import Plies
from senet.svg import board

WORST_LISTED = 20
WORST_KEPT = 60  # enough that a page has several kinds
BOARDS_OF_A_KIND = 3


@public
class Mistake(NamedTuple):
    """A choice that gave value away."""

    loss: float
    """The best move's value less the chosen one's."""
    position: Position
    roll: int
    move: Move
    """What the bot played."""
    best: Move

    @property
    def kind(self) -> str:
        """What most plainly sets the move apart from the best one, in a few words."""
        move, best, side = self.move, self.best, self.position.turn
        after, better = self.position.after(move), self.position.after(best)
        walls, pairs, risks = (
            len(count(after, side)) - len(count(better, side))
            for count in (Position.blockades, Position.protected, Position.threats)
        )
        rules = self.position.rules
        hit, is_gate = "swap" if rules.hit == "swap" else "hit", rules.overshoot != "free"
        kinds = {
            "A pass that did not pay": move.is_pass,
            "A move where a pass was better": best.is_pass,
            "A needless fall into the water": move.is_water and not best.is_water,
            "Bearing off too soon": move.is_off and not best.is_off,
            f"A missed {hit}": best.is_hit and not move.is_hit,
            "Leaving 26 too soon": is_gate and move.source == 26,
            "Not taking 26": is_gate and best.target == 26,
            "A wall broken or not built": walls < 0,
            "A pair broken or not made": pairs < 0,
            "A piece left open": risks > 0,
            f"A {hit} that did not pay": move.is_hit and not best.is_hit,
            "Too much fear of the water": best.is_water and not move.is_water,
            "Bearing off too late": best.is_off and not move.is_off,
        }
        return next((kind for kind, applies in kinds.items() if applies), "The wrong piece")

    def __str__(self) -> str:
        return (
            f"{self.position}, roll {self.roll}: {self.move} gives away"
            f" {100 * self.loss:.1f} points against {self.best}"
        )


#: A mistake with the best move's value.
Lesson = tuple[Mistake, float]


@dataclass
class Tally:
    """One bot's choices in some games."""

    losses: list[Floats] = field(default_factory=list)  # what was given away in each game
    decisions: int = 0
    worst: Plies = field(default_factory=lambda: np.zeros(0, plies.ROW))
    capped: int = 0

    def add(self, rows: Plies, games: int) -> None:
        """Judged rows of its real choices, whose games count from 0."""
        losses = np.bincount(rows["game"], plies.loss(rows), games).astype(np.float64)
        self.extend([Tally([losses], len(rows), rows)])

    def extend(self, others: Iterable[Tally]) -> Tally:
        for other in others:
            self.losses += other.losses
            self.decisions += other.decisions
            self.capped += other.capped
            self.worst = _worst_of(np.concatenate([self.worst, other.worst], dtype=plies.ROW))
        return self

    def lessons(self, rules: Rules) -> tuple[Lesson, ...]:
        found = []
        for row, loss in zip(self.worst, plies.loss(self.worst).tolist(), strict=True):
            position, roll = plies.position_of(row, rules), int(row["roll"])
            move, best = (position.move(roll, int(row[name])) for name in ("action", "best"))
            found.append((Mistake(loss, position, roll, move, best), float(row["best_value"])))
        return tuple(found)


def _worst_of(rows: Plies) -> Plies:
    """The costliest different choices, worst first. The colours do not make one different."""
    losses, seen = plies.loss(rows), set()
    kept: list[int] = []
    for index in np.argsort(-losses, kind="stable"):
        if len(kept) == WORST_KEPT or losses[index] <= 0:
            break
        row = rows[index]
        sides = (row["light"], row["dark"])[:: -1 if row["word"] & 1 else 1]
        if (choice := (*sides, row["roll"], row["action"])) not in seen:
            seen.add(choice)
            kept.append(index)
    return rows[kept]


def tally_games(
    judge: Agent, setup: Setup, games: range, logs: Sequence[bytes], bot: int, report: Report
) -> Tally:
    """Judge the choices of `a` (0) or `b` (1) in these games of a match."""
    tally = Tally()
    for part, rows in plies.in_parts(setup, logs):
        is_choice = (rows["choices"] > 1) & (rows["action"] != plies.NO_ACTION)
        rows = rows[is_choice & is_as(rows, games[part.start] + bot)]
        plies.judge(judge, setup[0].rules, rows, False, lambda _: report(part.start))  # noqa: B023
        tally.add(rows, len(part))
    return tally


def as_dict(mistake: Mistake) -> dict[str, Any]:
    names = "loss", "roll", "position", "move", "best", "kind"
    return {name: getattr(mistake, name) for name in names}


def gallery(lessons: Iterable[Lesson], with_kinds: bool = True) -> str:
    """Boards that show both moves' values, with an arrow for the best."""
    pictures = []
    for mistake, value in lessons:
        loss, position, roll, move, best = mistake
        ranking = [(best, value), (move, max(0.0, value - loss))]
        words = (
            f"{str(position.turn).capitalize()} threw {roll} and played {move}."
            f" {best} was {100 * loss:.1f} points better."
        )
        words = f"{mistake.kind}. {words}" if with_kinds else words
        pictures.append((str(board(position, roll, ranking=ranking)), words))
    return pages.gallery(pictures)


def by_kind(lessons: Sequence[Lesson], level: int) -> str:
    """A section of a page for each kind of mistake, the costliest kind first."""
    kinds: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        kinds.setdefault(lesson[0].kind, []).append(lesson)
    costs = {kind: sum(mistake.loss for mistake, _ in each) for kind, each in kinds.items()}
    sections = [
        pages.section(
            kind,
            pages.paragraph(
                f"{len(kinds[kind])} of the {len(lessons)} costliest mistakes, worth"
                f" {100 * costs[kind]:.1f} points."
            ),
            gallery(kinds[kind][:BOARDS_OF_A_KIND], with_kinds=False),
            level=level,
        )
        for kind in sorted(costs, key=lambda kind: -costs[kind])
    ]
    return "".join(sections) or pages.paragraph("The judge found no mistake.")
