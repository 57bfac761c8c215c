"""The result of a tournament."""

from __future__ import annotations

import itertools
from typing import Any, Self

import numpy as np

from senet._base.errors import printable
from senet._base.files import StrPath
from senet._base.pickling import Saved, public
from senet._base.progress import ProgressArgument
from senet._core import Rules
from senet._drawing import cards, intervals, options, pages
from senet._matches.faults import MOST_IN_A_ROW, Fault
from senet._matches.result import MatchResult, count_kinds, describe_faults
from senet._matches.statistics import Z95, fit_elo
from senet._play.bots import Relay
from senet._records import reports
from senet._records.rules_text import rules_text
from senet._tournaments import class_page
from senet.svg import Picture

# A wider table names its columns by their ranks.
MOST_NAMED_COLUMNS = 8


@public
class Tournament(Saved):
    """What `tournament` gives. It prints as a cross-table. With a judge, scores are adjusted."""

    results: dict[tuple[str, str], MatchResult]
    """`results[a, b]` is the match between two bots, for `a`. Both orders are there, with the same
    games: the name that sorts first is light in game 0."""
    elo: dict[str, float]
    """Each bot's rating, best first. The anchor's is 0, or else the mean is."""
    elo_ci95: dict[str, tuple[float, float]]
    """The 95% confidence interval of each rating, as (low, high)."""
    seed: bytes
    """The tournament's seed."""
    anchor: str | None = None

    def __init__(self) -> None:
        raise TypeError("a Tournament comes from senet.tournament")

    @classmethod
    def _of(
        cls,
        names: list[str],
        results: dict[tuple[str, str], MatchResult],
        seed: bytes,
        anchor: str | None,
    ) -> Self:
        self = cls.__new__(cls)
        self.results, self.seed, self.anchor = results, seed, anchor
        scores, variances = np.zeros((2, len(names), len(names)))
        for (i, a), (j, b) in itertools.combinations(enumerate(names), 2):
            rate, low, high = results[a, b]._best_estimate
            games = results[a, b].games
            scores[i, j], scores[j, i] = games * rate, games * (1 - rate)
            variances[i, j] = variances[j, i] = (games * max(rate - low, high - rate) / Z95) ** 2
        ratings, margins = fit_elo(
            scores,
            variances if self._sample.judge else None,
            None if anchor is None else names.index(anchor),
        )
        rows = sorted(
            zip(names, ratings.tolist(), margins.tolist(), strict=True), key=lambda row: -row[1]
        )
        self.elo = {name: elo for name, elo, _ in rows}
        self.elo_ci95 = {name: (elo - margin, elo + margin) for name, elo, margin in rows}
        return self

    @property
    def _sample(self) -> MatchResult:
        return next(iter(self.results.values()))

    def _matches_of(self, name: str) -> list[MatchResult]:
        return [self.results[name, other] for other in sorted(self.elo) if other != name]

    @property
    def rules(self) -> Rules:
        return self._sample.rules

    @property
    def scores(self) -> dict[str, float]:
        """Each bot's mean score over all its games, 0 to 1."""
        rates = {a: [each._best_estimate[0] for each in self._matches_of(a)] for a in self.elo}
        return {a: sum(each) / len(each) for a, each in rates.items()}

    @property
    def faults(self) -> dict[str, list[Fault]]:
        """With `on_fault="forfeit"`, each bot's faults, in the order of its opponents' names."""
        return {a: [f for each in self._matches_of(a) for f in each.faults[a]] for a in self.elo}

    @property
    def output(self) -> dict[str, str]:
        """The last of what each `Contestant` printed."""
        return {
            a: Relay.trimmed("".join(each.output[a] for each in self._matches_of(a)))
            for a in self.elo
        }

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values: what `senet tournament --json` prints."""
        scores, faults = self.scores, self.faults
        bots = {
            name: {
                "elo": elo,
                "elo_ci95": list(self.elo_ci95[name]),
                "score": scores[name],
                "faults": count_kinds(faults[name]),
            }
            for name, elo in self.elo.items()
        }
        return reports.heading(self.rules, self.seed) | {
            "games": self._sample.games,
            "judge": self._sample.judge,
            "anchor": self.anchor,
            "bots": bots,
            "matches": [result.to_dict() for (a, b), result in self.results.items() if a < b],
        }

    def chart(self, theme: str = "light") -> Picture:
        """The ratings with their intervals. A bot whose every game had a fault is left out."""
        colours = options.palette_of(theme)
        names = [name for name in self.elo if self._has_a_sound_game(name)] or list(self.elo)
        figures = [(self.elo[name], *self.elo_ci95[name]) for name in names]
        panel = intervals.Panel("Elo, with 95% intervals", figures)
        return Picture(intervals.chart(names, [panel], colours))

    def _has_a_sound_game(self, name: str) -> bool:
        matches = self._matches_of(name)
        return not any(each.faults[name] for each in matches) or any(
            each.games - each.unplayed > len(each._faults) for each in matches
        )

    def save(self, path: StrPath, *, progress: ProgressArgument = None) -> None:
        """Write one `.html` page: ranks, cross-table, and each bot's faults and worst mistakes."""
        pages.check_path(path)
        scores, faults = self.scores, self.faults
        ranks = [
            [
                f"{rank}. {name}",
                f"{elo:+z.0f}",
                self._margin(name),
                f"{scores[name]:.1%}",
                str(len(faults[name]) or ""),
            ]
            for rank, (name, elo) in enumerate(self.elo.items(), 1)
        ]
        pages.save(
            path,
            "Senet tournament",
            pages.paragraph(
                f"{len(self.elo)} bots, {self._sample.games:,} games a pair, under the rules"
                f" {rules_text(self.rules)}. A fault loses its game, and after {MOST_IN_A_ROW} in"
                " a row a bot forfeits the rest."
            ),
            pages.section(
                "Ranks",
                pages.paragraph("Where two bots' bars overlap widely, their order may be chance."),
                pages.abreast(
                    cards.table(("", "Elo", "95%", "Score", "Faults"), ranks), self.chart()
                ),
            ),
            pages.section(
                "Each against each",
                pages.paragraph(self._terms()),
                pages.wide(self._cross_table(with_ratings=False)),
            ),
            class_page.bots(
                {name: self._matches_of(name) for name in self.elo}, self.output, progress
            ),
        )

    def _margin(self, name: str) -> str:
        return f"±{self.elo_ci95[name][1] - self.elo[name]:.0f}"

    def _terms(self) -> str:
        score = "score, with the luck taken out," if self._sample.judge else "win rate"
        return (
            f"Each row's {score} against each column, in {self._sample.games:,} games."
            f" Rules: {rules_text(self.rules)}."
        )

    def _cells(self) -> list[list[Any]]:
        """The cross-table, heading first. A score is a float, and a bot's against itself None."""
        is_wide = len(self.elo) > MOST_NAMED_COLUMNS
        columns = [str(rank) for rank in range(1, len(self.elo) + 1)] if is_wide else self.elo
        rows: list[list[Any]] = [["", "Elo", "95%", *columns]]
        for rank, (a, elo) in enumerate(self.elo.items(), 1):
            rates = [None if a == b else self.results[a, b]._best_estimate[0] for b in self.elo]
            rows.append([f"{rank}. {a}" if is_wide else a, f"{elo:+z.0f}", self._margin(a), *rates])
        return rows

    def _cross_table(self, with_ratings: bool) -> str:
        style = ".1%" if len(self.elo) <= 2 * MOST_NAMED_COLUMNS else ".0%"
        columns, *rows = (
            [cards.rate_cell(x, style) if isinstance(x, float) else x or "" for x in row]
            for row in self._cells()
        )
        if not with_ratings:
            for row in (columns, *rows):
                del row[1:3]
        return cards.table(list(map(str, columns)), rows)

    def _remarks(self) -> list[str]:
        remarks = [describe_faults(name, each) for name, each in self.faults.items() if each]
        if unplayed := sum(result.unplayed for result in self.results.values()) // 2:
            why = f"after {MOST_IN_A_ROW} faults in a row"
            remarks.append(f"{unplayed:,} games were forfeited unplayed, {why}.")
        return remarks

    def __repr__(self) -> str:
        rows = [
            [f"{x:.1%}" if isinstance(x, float) else "-" if x is None else x for x in row]
            for row in self._cells()
        ]
        judged = ["The scores have the luck taken out."] * bool(self._sample.judge)
        return "\n".join([*cards.text_table(rows), *judged, *map(printable, self._remarks())])

    def _repr_html_(self) -> str:
        return cards.card(
            cards.heading("Tournament"),
            self._cross_table(with_ratings=True),
            *map(cards.note, (self._terms(), *self._remarks())),
        )

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        for (a, b), result in self.results.items():
            result._is_turned = a > b  # which the first release did not store
