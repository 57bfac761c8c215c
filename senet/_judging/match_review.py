"""What both bots gave away in a match that has been played."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from senet._base.files import StrPath
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._core import Agent
from senet._drawing import pages
from senet._judging.mistakes import Tally, tally_games
from senet._judging.regret import Regret
from senet._matches.fixture import JUDGED_AT_ONCE
from senet._matches.result import MatchResult
from senet._parallel.workers import Report, Workers


@public
class MatchReview(Saved):
    """What `review` gives for a `MatchResult`."""

    result: MatchResult
    regrets: tuple[Regret, Regret]
    """What `a` and `b` gave away in the games that were played."""

    def __init__(self) -> None:
        raise TypeError("a MatchReview comes from senet.review")

    @classmethod
    def _of(cls, result: MatchResult, judge: Agent, progress: ProgressArgument) -> Self:
        games = result.games - result.unplayed
        if not games:
            raise ValueError("no game of this match was played")
        judge._prepare(result._setup[0])

        def work(share: range, report: Report) -> list[Tally]:
            return tally_result(judge, result, share, (0, 1), report)

        with Progress(progress, games, "games") as bar:
            parts = Workers(None, None, [judge]).map(work, games, bar.update)
        self = cls.__new__(cls)
        a, b = (
            Regret._of(name, result.rules, result.seed, Tally().extend(tallies), judge)
            for name, tallies in zip(result.names, zip(*parts, strict=True), strict=True)
        )
        self.result, self.regrets = result, (a, b)
        return self

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the figures may mislead."""
        return tuple(dict.fromkeys(words for each in self.regrets for words in each.warnings))

    def to_dict(self) -> dict[str, Any]:
        """The match's figures and both regrets, as plain JSON values."""
        return self.result.to_dict() | {"regrets": [each.to_dict() for each in self.regrets]}

    def save(self, path: StrPath) -> None:
        """Write an `.html` page with each bot's costliest mistakes as boards, grouped by kind."""
        pages.check_path(path)
        pages.save(
            path,
            " against ".join(self.result.names),
            *map(pages.paragraph, repr(self.result).splitlines()),
            *(pages.section(each.name, each._page(level=3)) for each in self.regrets),
        )

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.regrets))

    def _repr_html_(self) -> str:
        return "<br>".join(each._repr_html_() for each in self.regrets)


def tally_result(
    judge: Agent, result: MatchResult, games: range, bots: Iterable[int], report: Report
) -> list[Tally]:
    """A tally of these games for each of the bots: 0 for `a`, 1 for `b`."""
    tallies = {bot: Tally() for bot in bots}
    for done in range(0, len(games), JUDGED_AT_ONCE):
        part = games[done : done + JUDGED_AT_ONCE]

        def poll(_: int, done: int = done) -> None:
            report(done)

        logs = result._logs_of(part, poll)
        for bot, tally in tallies.items():
            seat = bot ^ result._is_turned
            tally.extend([tally_games(judge, result._setup, part, logs, seat, poll)])
    return list(tallies.values())
