"""What a `Regret` and an `Exam` share: the points that a bot gave away, and where."""

from __future__ import annotations

from typing import Any, Self

import numpy as np

from senet._base.files import StrPath
from senet._core import Rules
from senet._drawing import cards, pages
from senet._drawing.result import Result
from senet._judging import mistakes
from senet._judging.mistakes import Lesson, Mistake, Tally
from senet._matches.statistics import Floats
from senet._records.rules_text import rules_text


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
    _lessons: tuple[Lesson, ...] = ()

    @classmethod
    def _blank(cls, name: str, rules: Rules, seed: bytes, tally: Tally) -> Self:
        """One that still lacks `per_game` and `ci95`."""
        self, losses = cls.__new__(cls), np.concatenate([[], *tally.losses])
        self.name, self.rules, self.seed = name, rules, seed
        self.games, self.decisions, self._losses = len(losses), tally.decisions, losses.tobytes()
        self._list_mistakes(tally)
        return self

    def _list_mistakes(self, tally: Tally) -> None:
        self._lessons = tally.lessons(self.rules)
        self.worst = tuple(mistake for mistake, _ in self._lessons[: mistakes.WORST_LISTED])

    @property
    def losses(self) -> Floats:
        """What was given away in each game, as a read-only array."""
        return np.frombuffer(self._losses)

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        names = "name", "games", "decisions", "per_game", "ci95"
        worst = [mistakes.as_dict(mistake) for mistake in self.worst]
        return {name: getattr(self, name) for name in names} | {"worst": worst}

    def save(self, path: StrPath) -> None:
        """Write an `.html` page with the costliest mistakes as boards, grouped by kind."""
        pages.check_path(path)
        pages.save(path, f"What {self.name} gives away", self._page(level=2))

    def _headline(self) -> str:
        low, high = self.ci95
        style = ".3f" if 0 < abs(self.per_game) < 0.001 else ".2f"
        return (
            f"{self.name} gives away {100 * self.per_game:{style}} points a game (95% interval"
            f" {100 * low:{style}} to {100 * high:{style}})"
        )

    def _page(self, level: int) -> str:
        if self.worst and not self._lessons:
            raise ValueError(
                "this result is from a release that kept too little to draw: judge again"
            )
        return "".join(
            [
                *map(pages.paragraph, self._lines()),
                *(pages.paragraph(words, is_warning=True) for words in self._remarks()),
                pages.paragraph(
                    f"Rules: {rules_text(self.rules)}. A point is one percent of a win. Each board"
                    " has the value of the move played and, with an arrow, that of the best."
                ),
                mistakes.by_kind(self._lessons, level),
            ]
        )

    def _card(self) -> tuple[str, ...]:
        rows = [
            (each.kind, str(each.roll), str(each.move), str(each.best), f"{100 * each.loss:.1f}")
            for each in self.worst[:5]
        ]
        headline, *lines = self._lines()
        return (
            cards.heading(headline),
            cards.table(("Worst moves", "Roll", "Played", "Best", "Points"), rows) if rows else "",
            *map(cards.note, lines),
        )
