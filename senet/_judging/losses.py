"""What a `Regret` and an `Exam` share: the points that a bot gave away, and where."""

from __future__ import annotations

import functools
from typing import Any, Self

import numpy as np

from senet._base.files import StrPath
from senet._core import Agent, Rules
from senet._drawing import cards, pages
from senet._drawing.result import Result
from senet._judging import mistakes
from senet._judging.mistakes import Mistake
from senet._judging.tally import Kind, Tally
from senet._matches.statistics import Floats
from senet._records.rules_text import rules_text

# Past these, the table adds the kinds together, and a notebook folds their boards away.
KINDS_LISTED, KINDS_IN_VIEW = 8, 4


class Losses(Result):
    """What a bot gave away: the base of `Regret` and `Exam`."""

    name: str
    """The bot's name."""
    rules: Rules
    seed: bytes
    games: int
    decisions: int
    """The plies that had more than one legal move."""
    per_game: float
    """The value given away in a game, on average. A point is a hundredth."""
    ci95: tuple[float, float]
    """The 95% confidence interval of `per_game`, as (low, high)."""
    worst: tuple[Mistake, ...]
    """The 20 costliest different choices, worst first."""

    # Pickles may lack these.
    _losses: bytes = b""
    # Sorting mistakes into kinds takes a moment, so it waits until they are wanted.
    _unsorted: tuple[Tally, Agent] | None = None

    @classmethod
    def _blank(cls, name: str, rules: Rules, seed: bytes, tally: Tally, judge: Agent) -> Self:
        """One that still lacks `per_game` and `ci95`."""
        self, losses = cls.__new__(cls), np.concatenate([[], *tally.losses])
        self.name, self.rules, self.seed = name, rules, seed
        self.games, self.decisions, self._losses = len(losses), tally.decisions, losses.tobytes()
        self._list_mistakes(tally, judge)
        return self

    def _list_mistakes(self, tally: Tally, judge: Agent) -> None:
        self.worst, self._unsorted = tally.mistakes(judge, tally.worst), (tally, judge)

    @functools.cached_property
    def _kinds(self) -> tuple[tuple[str, float, tuple[Mistake, ...]], ...]:
        """Each a `Kind`, as the plain tuple that pickles hold."""
        kinds = self._unsorted[0].kinds(self._unsorted[1]) if self._unsorted else []
        return tuple((name, share, examples) for name, share, examples in kinds)

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        version, attributes = super().__getstate__()
        return version, attributes | {"_kinds": self._kinds, "_unsorted": None}

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        for mistake, value in vars(self).pop("_lessons", ()):  # as release 0.2 kept the values
            mistake._best_value = value

    @property
    def by_kind(self) -> dict[str, float]:
        """The part of `per_game` that each kind of mistake gives away, the costliest first.

        The kinds are `explain`'s, and the parts are in proportion to the judge's verdicts on all
        of the bot's moves. It is empty in a result that release 0.2 stored.
        """
        return {name: share * max(self.per_game, 0.0) for name, share, _ in self._kinds}

    @property
    def losses(self) -> Floats:
        """What was given away in each game, as a read-only array."""
        return np.frombuffer(self._losses)

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        names = "name", "games", "decisions", "per_game", "ci95"
        worst = [mistakes.as_dict(mistake) for mistake in self.worst]
        return {name: getattr(self, name) for name in names} | {
            "by_kind": self.by_kind,
            "worst": worst,
        }

    def save(self, path: StrPath) -> None:
        """Write an `.html` page on where the points go, with boards for each kind of mistake."""
        pages.check_path(path)
        pages.save(path, f"What {self.name} gives away", self._page(level=2))

    def _headline(self) -> str:
        low, high = self.ci95
        style = ".3f" if 0 < abs(self.per_game) < 0.001 else ".2f"
        return (
            f"{self.name} gives away {100 * self.per_game:{style}} points a game (95% interval"
            f" {100 * low:{style}} to {100 * high:{style}})"
        )

    def _kinds_shown(self) -> list[Kind]:
        """An old pickle has only the kinds of its `worst`, and no shares."""
        kinds = [Kind(*each) for each in self._kinds] or [
            Kind(name, 0, tuple(each for each in self.worst if each.kind == name))
            for name in dict.fromkeys(each.kind for each in self.worst)
        ]
        return sorted(kinds, key=lambda kind: not kind.examples[0].reasons)

    def _kinds_table(self) -> str:
        shares = [(name, share) for name, share, _ in self._kinds]
        if len(rest := shares[KINDS_LISTED:]) > 1:
            shares[KINDS_LISTED:] = [(f"{len(rest)} other kinds", sum(share for _, share in rest))]
        most, points = max((share for _, share in shares), default=0), 100 * self.per_game
        rows = [
            (name, f"{share * points:.2f}" if points > 0 else "-", cards.bar_cell(share, most))
            for name, share in shares
        ]
        return cards.table(("Where the points go", "Points a game", "Share"), rows) if rows else ""

    def _page(self, level: int) -> str:
        sections = [
            pages.section(
                kind.name,
                mistakes.gallery(kind.examples, with_kinds=False),
                level=level,
            )
            for kind in self._kinds_shown()
        ]
        return "".join(
            [
                *map(pages.paragraph, self._lines()),
                *(pages.paragraph(words, is_warning=True) for words in self._remarks()),
                pages.paragraph(
                    f"Rules: {rules_text(self.rules)}. A point is one percent of a win. Each board"
                    " has the value of the move played and, with an arrow, that of the best."
                ),
                self._kinds_table(),
                *(sections or [pages.paragraph("The judge found no mistake.")]),
            ]
        )

    def _card(self) -> tuple[str, ...]:
        headline, *lines = self._lines()
        boards = [
            cards.figure(kind.examples[0]._picture(), kind.examples[0]._caption(), kind.name)
            for kind in self._kinds_shown()
        ]
        rarer = boards[KINDS_IN_VIEW:]
        return (
            cards.heading(headline),
            *map(cards.note, lines),
            self._kinds_table(),
            *boards[:KINDS_IN_VIEW],
            cards.folded("The worst mistake of each other kind", *rarer) if rarer else "",
        )
