"""The result of a tournament."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from senet._base.files import StrPath, check_path, check_suffix, write_atomically
from senet._base.pickling import public
from senet._base.progress import ProgressArgument
from senet._core import Rules
from senet._drawing import cards, intervals, options, pages
from senet._drawing.result import Result, counted
from senet._judging.regret import Regret
from senet._matches.faults import Fault, describe_faults
from senet._matches.result import MatchResult
from senet._matches.statistics import Z95, fit_elo
from senet._play.bots import RemoteBot
from senet._play.endless import capped_words
from senet._records.rules_text import rules_text
from senet._tournaments import class_page, feedback_pages
from senet._tournaments.marks import Mark, as_csv
from senet.svg import Picture

# A wider table names its columns by their ranks.
MOST_NAMED_COLUMNS = 8


@public
class Tournament(Result):
    """What `tournament` gives. It prints as a cross-table. With a judge, scores are adjusted."""

    results: dict[tuple[str, str], MatchResult]
    """`results[a, b]` is the match between two rated bots, for `a`. Both orders are there, with the
    same games: the name that sorts first is light in game 0."""
    elo: dict[str, float]
    """Each rated bot's rating, best first. The anchor's is 0, or else the mean is."""
    elo_ci95: dict[str, tuple[float, float]]
    """The 95% confidence interval of each rating, as (low, high)."""
    unrated: dict[str, str]
    """The reason for each bot that could not play."""
    regrets: dict[str, Regret]
    """With a judge, each rated bot's regret, from games against the judge."""
    seconds_per_move: dict[str, float]
    """Each rated Contestant's mean time for a move. An Agent's is a median, to the millisecond."""
    rules: Rules
    seed: bytes
    """The tournament's seed."""
    anchor: str | None = None

    _games: int  # in a match
    _judge: str | None
    _levels: set[str]
    _last_games: dict[str, tuple[list[Fault], str]]  # an unrated bot's faults and output
    _files: dict[str, str]  # which file of a submission was taken for its bot

    def __init__(self) -> None:
        raise TypeError("a Tournament comes from senet.tournament")

    @classmethod
    def _blank(
        cls, rules: Rules, games: int, seed: bytes, judge: str | None, anchor: str | None
    ) -> Self:
        """One with no bots yet."""
        self = cls.__new__(cls)
        self.rules, self._games, self.seed, self._judge = rules, games, seed, judge
        self.anchor, self.results, self.elo, self.elo_ci95 = anchor, {}, {}, {}
        self.unrated, self.regrets, self.seconds_per_move = {}, {}, {}
        self._levels, self._last_games, self._files = set(), {}, {}
        return self

    def _rate(self, names: list[str], results: Iterable[MatchResult]) -> None:
        """`results` has one match for each two of the names."""
        for result in results:
            a, b = result.names
            self.results[a, b], self.results[b, a] = result, result._for_b()
        if not names:
            return
        scores, variances = np.zeros((2, len(names), len(names)))
        for (i, a), (j, b) in itertools.combinations(enumerate(names), 2):
            (rate, low, high), games = self.results[a, b]._best_estimate, self._games
            scores[i, j], scores[j, i] = games * rate, games * (1 - rate)
            variances[i, j] = variances[j, i] = (games * max(rate - low, high - rate) / Z95) ** 2
        anchor = None if self.anchor is None else names.index(self.anchor)
        ratings, margins = fit_elo(scores, variances if self._judge else None, anchor)
        rows = sorted(
            zip(names, ratings.tolist(), margins.tolist(), strict=True), key=lambda row: -row[1]
        )
        self.elo = {name: elo for name, elo, _ in rows}
        self.elo_ci95 = {name: (elo - margin, elo + margin) for name, elo, margin in rows}

    def _matches_of(self, name: str) -> list[MatchResult]:
        return [self.results[name, other] for other in sorted(self.elo) if other != name]

    @property
    def _pairs(self) -> list[MatchResult]:
        return [result for (a, b), result in self.results.items() if a < b]

    @property
    def scores(self) -> dict[str, float]:
        """Each rated bot's mean score over all its games, 0 to 1; NaN if it had no opponent."""
        rates = {a: [each._best_estimate[0] for each in self._matches_of(a)] for a in self.elo}
        return {a: sum(each) / len(each) if each else math.nan for a, each in rates.items()}

    @property
    def capped(self) -> int:
        """How many of the pairs' games reached `max_plies`."""
        return sum(result.capped for result in self._pairs)

    @property
    def faults(self) -> dict[str, list[Fault]]:
        """With `on_fault="forfeit"`, each bot's faults, in the order of its opponents' names.

        An unrated bot's are those that it is unrated for.
        """
        rated = {a: [f for each in self._matches_of(a) for f in each.faults[a]] for a in self.elo}
        return rated | {a: list(self._last_games.get(a, ([], ""))[0]) for a in self.unrated}

    @property
    def output(self) -> dict[str, str]:
        """The last of what each `Contestant` printed."""
        printed = {a: "".join(each.output[a] for each in self._matches_of(a)) for a in self.elo}
        printed |= {a: self._last_games.get(a, ([], ""))[1] for a in self.unrated}
        return {name: RemoteBot.trimmed(text) for name, text in printed.items()}

    def _marks(self) -> list[Mark]:
        """The rated bots', best first, and then the others'."""
        scores, faults, output = self.scores, self.faults, self.output
        marks = [
            Mark(name, faults[name], output[name], self._files.get(name), self.unrated.get(name))
            for name in (*self.elo, *self.unrated)
        ]
        for rank, mark in enumerate(marks[: len(self.elo)], 1):
            name = mark.name
            mark.rank, mark.elo, mark.elo_ci95 = rank, self.elo[name], self.elo_ci95[name]
            mark.matches, mark.is_level = self._matches_of(name), name in self._levels
            mark.score = scores[name] if mark.matches else None
            mark.regret, mark.seconds_per_move = (
                self.regrets.get(name),
                self.seconds_per_move.get(name),
            )
            mark.against_levels = {
                x.names[1]: x for x in mark.matches if x.names[1] in self._levels
            }
        return marks

    def chart(self, theme: str = "light") -> Picture:
        """The ratings with their intervals."""
        figures = [(elo, *self.elo_ci95[name]) for name, elo in self.elo.items()]
        panel = intervals.Panel("Elo, with 95% intervals", figures)
        return Picture(intervals.chart(list(self.elo), [panel], options.palette_of(theme)))

    def save(
        self, path: StrPath, *, feedback: StrPath | None = None, progress: ProgressArgument = None
    ) -> None:
        """Write one `.html` page: ranks, cross-table, and each bot's faults and worst mistakes.

        feedback: the folder of `save_feedback`, whose pages this one then links to.
        """
        pages.check_path(path)
        marks = self._marks()
        own_pages = {} if feedback is None else feedback_pages.paths(_folder(feedback), marks)
        about = (
            f"{counted(len(marks), 'bot')}, {counted(self._games, 'game')} a pair, under the rules"
            f" {rules_text(self.rules)}. A bot that makes a fault loses that game.",
            *self._capped_remarks(),
        )
        crossed = pages.paragraph(self._terms()) + pages.wide(self._cross_table(with_ratings=False))
        class_page.save(check_path(path), marks, about, self.chart(), crossed, own_pages, progress)

    def save_feedback(self, folder: StrPath, *, progress: ProgressArgument = None) -> None:
        """Write a page for each bot but the levels. A page names no other student's bot.

        Pages that this wrote for bots that no longer take part are moved to `folder`/earlier.
        """
        rules = rules_text(self.rules)
        feedback_pages.save(_folder(folder), self._marks(), rules, self.anchor, progress)

    def save_csv(self, path: StrPath) -> None:
        """Write a row for each bot, for a spreadsheet."""
        check_suffix(path, "a spreadsheet", (".csv",))
        write_atomically(path, as_csv(self._marks()))

    def _terms(self) -> str:
        score = "score, with the luck taken out," if self._judge else "win rate"
        return (
            f"Each row's {score} against each column, in {counted(self._games, 'game')}."
            f" Rules: {rules_text(self.rules)}."
        )

    def _cells(self) -> list[list[Any]]:
        """The cross-table, heading first. A score is a float, and a bot's against itself None."""
        is_wide = len(self.elo) > MOST_NAMED_COLUMNS
        columns = [str(rank) for rank in range(1, len(self.elo) + 1)] if is_wide else self.elo
        rows: list[list[Any]] = [["", "Elo", "95%", *columns]]
        for rank, (a, elo) in enumerate(self.elo.items(), 1):
            rates = [None if a == b else self.results[a, b]._best_estimate[0] for b in self.elo]
            margin = f"±{self.elo_ci95[a][1] - elo:.0f}"
            rows.append([f"{rank}. {a}" if is_wide else a, f"{elo:+z.0f}", margin, *rates])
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

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        return {
            "games": self._games,
            "judge": self._judge,
            "anchor": self.anchor,
            "capped": self.capped,
            "bots": {mark.name: mark.figures() for mark in self._marks()},
            "matches": self._pairs,
        }

    def _lines(self) -> list[str]:
        rows = [
            [f"{x:.1%}" if isinstance(x, float) else "-" if x is None else x for x in row]
            for row in self._cells()
        ]
        return cards.text_table(rows) + ["The scores have the luck taken out."] * bool(self._judge)

    def _card(self) -> tuple[str, ...]:
        table = self._cross_table(with_ratings=True)
        return cards.heading("Tournament"), table, cards.note(self._terms())

    def _capped_remarks(self) -> list[str]:
        return capped_words(self.capped, self._games * len(self._pairs))

    def _remarks(self) -> list[str]:
        faults = self.faults
        remarks = [describe_faults(name, faults[name]) for name in self.elo if faults[name]]
        for name, reason in self.unrated.items():
            remarks.append(f"{name} is unrated: {' '.join(reason.splitlines())}")
        if unplayed := sum(result.unplayed for result in self._pairs):  # stored by release 0.2
            remarks.append(f"{unplayed:,} games were forfeited unplayed.")
        return self._capped_remarks() + remarks

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        if "rules" not in saved[1]:  # release 0.2 stored only the matches and the ratings
            some = next(iter(self.results.values()))
            blank = self._blank(some.rules, some.games, self.seed, some.judge, self.anchor)
            vars(self).update(vars(blank) | vars(self))
        for (a, b), result in self.results.items():
            result._is_turned = a > b  # which the first release did not store


def _folder(path: StrPath) -> Path:
    return Path(os.path.abspath(check_path(path, "the folder for feedback")))
