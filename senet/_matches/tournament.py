"""A round robin, with Elo ratings."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from senet import _core
from senet._base.errors import brief, wrong_type
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import Position
from senet._matches import match
from senet._matches.fixture import Fixture
from senet._matches.result import MatchResult
from senet._matches.statistics import fit_elo
from senet._play.bots import Bot, BotLike, as_bot, name_of
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_BOTS = 1000


@public
class Tournament(Saved):
    """What `tournament` gives. It prints as a cross-table."""

    results: dict[tuple[str, str], MatchResult]
    """`results[a, b]` is the match between two bots, for `a`. Both orders are there, with the same
    games: the name that sorts first is light in game 0."""
    elo: dict[str, float]
    """Each bot's rating, best first. The mean is 0."""
    elo_ci95: dict[str, tuple[float, float]]
    """The 95% confidence interval of each rating, as (low, high)."""
    seed: bytes
    """The tournament's seed."""

    def __init__(self) -> None:
        raise TypeError("a Tournament comes from senet.tournament")

    @classmethod
    def _of(
        cls, names: list[str], results: dict[tuple[str, str], MatchResult], seed: bytes
    ) -> Self:
        scores = np.zeros((len(names), len(names)))
        for (i, a), (j, b) in itertools.permutations(enumerate(names), 2):
            scores[i, j] = results[a, b].wins + results[a, b].draws / 2
        ratings, margins = fit_elo(scores)
        rows = sorted(
            zip(names, ratings.tolist(), margins.tolist(), strict=True), key=lambda row: -row[1]
        )
        self = cls.__new__(cls)
        self.results, self.seed = results, seed
        self.elo = {name: elo for name, elo, _ in rows}
        self.elo_ci95 = {name: (elo - margin, elo + margin) for name, elo, margin in rows}
        return self

    def _cells(self) -> list[list[str]]:
        """The cross-table, heading first: each row's win rate against each column."""
        rows = [["", "Elo", "95%", *self.elo]]
        for a, elo in self.elo.items():
            rates = ["-" if a == b else f"{self.results[a, b].win_rate:.1%}" for b in self.elo]
            rows.append([a, f"{elo:+z.0f}", f"±{self.elo_ci95[a][1] - elo:.0f}", *rates])
        return rows

    def __repr__(self) -> str:
        rows = self._cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
            for name, *cells in rows
        )

    def _repr_html_(self) -> str:
        from senet._drawing import cards

        def rate(a: str, b: str) -> str | tuple[str, str]:
            return "" if a == b else cards.rate_cell(self.results[a, b].win_rate)

        columns, *lines = self._cells()
        rows = [
            [*line[:3], *(rate(a, b) for b in self.elo)]
            for a, line in zip(self.elo, lines, strict=True)
        ]
        sample = next(iter(self.results.values()))
        return cards.card(
            cards.heading("Tournament"),
            cards.table(columns, rows),
            cards.note(
                f"Each row's win rate against each column, in {sample.games:,} games."
                f" Rules: {rules_text(sample.rules)}."
            ),
        )


@public
def tournament(
    bots: Mapping[str, BotLike] | Sequence[BotLike],
    games: int = 1000,
    seed: Seed | None = None,
    *,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Tournament:
    """Play a `match` of `games` games between each two bots: a dict by name, or a list.

    Each match's seed derives from the tournament's and the two names, so adding a bot leaves the
    other matches as they were. The other arguments are `match`'s.
    """
    import hashlib

    named = _by_name(bots)
    games, seed = match.check_games(games), _core.check_seed(seed)
    setup = check_setup(rules, first, position, max_plies)
    runner = match.choose_runner(threads, executor)
    pairs = list(itertools.combinations(sorted(named), 2))
    results = {}
    with Progress(progress, games * len(pairs), "games") as bar:
        for index, (a, b) in enumerate(pairs):
            label = b"\0".join([seed, a.encode(errors="replace"), b.encode(errors="replace")])
            fixture = Fixture(setup, named[a], named[b], hashlib.sha256(label).digest())

            def report(done: int, before: int = index * games) -> None:
                bar.update(before + done)

            results[a, b] = match.run(fixture, (a, b), games, runner, report)
            results[b, a] = results[a, b]._for_b()
    return Tournament._of(list(named), results, seed)


def _by_name(bots: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, Bot]:
    if isinstance(bots, str) or not isinstance(bots, Mapping | Sequence):
        raise wrong_type("bots", "a dict of bots by name, or a list of bots", bots)
    if not 2 <= len(bots) <= MAX_BOTS:
        raise ValueError(f"a tournament has 2 to {MAX_BOTS} bots, not {len(bots)}")
    if isinstance(bots, Mapping):
        for name in bots:
            if not isinstance(name, str):
                raise wrong_type("a bot's name", "a str", name)
        return {name: as_bot(bot, f"the bot {brief(name)}") for name, bot in bots.items()}
    named = {name_of(bot): bot for bot in (as_bot(bot, "a bot") for bot in bots)}
    if len(named) < len(bots):
        raise ValueError("two of the bots have the same name: give a dict of bots by name")
    return named
