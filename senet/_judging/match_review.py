"""Where both bots went wrong in a match that has been played, and the regret of each."""

from __future__ import annotations

from typing import Any, Self

from senet._base.files import StrPath
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._core import Agent, Rules
from senet._drawing import cards, pages
from senet._drawing.result import Result
from senet._judging.regret import Regret, in_steps, regret_in
from senet._judging.tally import Tally, tally_games
from senet._matches.match import match
from senet._matches.result import MatchResult
from senet._parallel.workers import Report, Workers

NOT_KEPT = (
    "This match was pickled, which keeps only the built-in levels, so the bot could not play the"
    " judge. Pass the bot itself to senet.regret."
)


@public
class MatchReview(Result):
    """What `review` gives for a `MatchResult`."""

    result: MatchResult
    regrets: tuple[Regret, Regret]
    """The regret of `a` and of `b`.

    Each is measured in new games against the judge, as many as the match had. The mistakes in
    `worst` and the shares in `by_kind` are those of the match itself.
    """

    def __init__(self) -> None:
        raise TypeError("a MatchReview comes from senet.review")

    @classmethod
    def _of(cls, result: MatchResult, judge: Agent, progress: ProgressArgument) -> Self:
        games = result._played_games
        if not games:
            raise ValueError("no game of this match was played")
        self, regrets = cls.__new__(cls), []
        with Progress(progress, 6 * games, "steps") as bar:
            judge._prepare(result._setup[0])
            for bot in range(2):
                done = 3 * bot * games
                regrets.append(_review_bot(result, bot, judge, lambda n: bar.update(done + n)))  # noqa: B023
        self.result, self.regrets = result, (regrets[0], regrets[1])
        return self

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the figures may mislead."""
        return tuple(dict.fromkeys(words for each in self.regrets for words in each.warnings))

    def _origin(self) -> tuple[Rules, bytes]:
        return self.result._origin()

    def _figures(self) -> dict[str, Any]:
        return self.result._figures() | {"regrets": self.regrets}

    def save(self, path: StrPath) -> None:
        """Write an `.html` page with each bot's costliest mistakes as boards, grouped by kind."""
        pages.check_path(path)
        pages.save(
            path,
            " against ".join(self.result.names),
            *map(pages.paragraph, repr(self.result).splitlines()),
            *(pages.section(each.name, each._page(level=3)) for each in self.regrets),
        )

    def _lines(self) -> list[str]:
        return [line for each in self.regrets for line in (*each._lines(), *each._remarks())]

    def _card(self) -> list[str]:
        cards_of = ((*each._card(), *map(cards.note, each._remarks())) for each in self.regrets)
        return ["<br>".join(map("".join, cards_of))]


def _review_bot(result: MatchResult, bot: int, judge: Agent, report: Report) -> Regret:
    """For `a` (0) or `b` (1). It reports three steps for each of the match's games."""
    games, name = result._played_games, result.names[bot]
    if (player := result._bots[bot]) is None:
        regret = Regret._of(name, result.rules, result.seed, Tally(), judge)
        regret.warnings = (NOT_KEPT,)
    else:
        start, by_throw, max_plies = result._setup
        against_judge = match(
            player,
            judge,
            games=games,
            seed=result.seed,
            rules=result.rules,
            first="throw" if by_throw else None,
            position=None if by_throw else start,
            max_plies=max_plies,
            on_fault="forfeit",
            progress=lambda done, _: report(done),
        )
        regret = regret_in(against_judge, judge, lambda done: report(games + done))
        regret.name = name

    def work(share: range, report: Report) -> Tally:
        return _tally_of(bot, judge, result, share, report)

    parts = Workers(None, None, [judge]).map(work, games, lambda done: report(2 * games + done))
    regret._list_mistakes(Tally().extend(parts), judge)
    return regret


def _tally_of(bot: int, judge: Agent, result: MatchResult, games: range, report: Report) -> Tally:
    """The judge's verdicts in these games on `a` (0) or `b` (1)."""
    seat = bot ^ result._is_turned
    return Tally().extend(
        tally_games(judge, result._setup, part, result._logs_of(part, playing), seat, judging)
        for part, playing, judging in in_steps(games, report)
    )
