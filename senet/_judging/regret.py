"""How much a bot gives away, in its own games."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.errors import printable, wrong_type
from senet._base.files import StrPath
from senet._base.pickling import Saved, public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import Agent, Position, Rules
from senet._drawing import cards, pages
from senet._exact.table import Table
from senet._judging import mistakes
from senet._judging.mistakes import Lesson, Mistake, Tally, tally_games
from senet._judging.trust import trust_in, warn
from senet._matches.fixture import JUDGED_AT_ONCE, Fixture
from senet._matches.match import check_games
from senet._matches.statistics import ENOUGH_GAMES, Floats, loss_interval
from senet._parallel.workers import Report, Workers
from senet._play.bots import (
    BotLike,
    JudgeLike,
    Relay,
    as_bot,
    as_judge,
    is_agent,
    name_of,
    pass_on_output,
)
from senet._records import reports
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from concurrent.futures import Executor

TOO_FEW = f"Too few games to trust the interval: play {ENOUGH_GAMES} or more."


class Losses(Saved):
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
        self, losses = cls.__new__(cls), np.concatenate(tally.losses)
        self.name, self.rules, self.seed = name, rules, seed
        self.games, self.decisions, self._losses = len(losses), tally.decisions, losses.tobytes()
        self.per_game, self.ci95 = float(losses.mean()), loss_interval(losses)
        self._lessons = tally.lessons(rules)
        self.worst = tuple(mistake for mistake, _ in self._lessons[: mistakes.WORST_LISTED])
        return self

    @property
    def losses(self) -> Floats:
        """What was given away in each game, as a read-only array."""
        return np.frombuffer(self._losses)

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values: what `--json` prints."""
        return reports.heading(self.rules, self.seed) | {
            "name": self.name,
            "games": self.games,
            "decisions": self.decisions,
            "per_game": self.per_game,
            "ci95": list(self.ci95),
            "worst": [mistakes.as_dict(mistake) for mistake in self.worst],
        }

    def save(self, path: StrPath) -> None:
        """Write an `.html` page with the costliest mistakes as boards, grouped by kind."""
        pages.check_path(path)
        pages.save(path, f"What {self.name} gives away", self._page(level=2))

    def _lines(self) -> list[str]:
        """The result in words."""
        raise NotImplementedError

    def _warnings(self) -> tuple[str, ...]:
        return ()

    def _headline(self) -> str:
        low, high = self.ci95
        style = ".3f" if 0 < self.per_game < 0.001 else ".2f"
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
                *(pages.paragraph(words, is_warning=True) for words in self._warnings()),
                pages.paragraph(
                    f"Rules: {rules_text(self.rules)}. A point is one percent of a win. Each board"
                    " has the value of the move played and, with an arrow, that of the best."
                ),
                mistakes.by_kind(self._lessons, level),
            ]
        )

    def __repr__(self) -> str:
        return "\n".join(map(printable, [*self._lines(), *self._warnings()]))

    def _repr_html_(self) -> str:
        rows = [
            (each.kind, str(each.roll), str(each.move), str(each.best), f"{100 * each.loss:.1f}")
            for each in self.worst[:5]
        ]
        headline, *lines = self._lines()
        return cards.card(
            cards.heading(headline),
            cards.table(("Worst moves", "Roll", "Played", "Best", "Points"), rows) if rows else "",
            *map(cards.note, (*lines, *self._warnings())),
        )


@public
class Regret(Losses):
    """What `regret` gives. Values run from 0 to 1; a point is a hundredth."""

    judge: str = "a table"
    """The judge's name."""
    exact: bool = True
    """Whether a Table judged."""
    warnings: tuple[str, ...] = ()
    """Why the figures may mislead: the judge's own error, or too few games."""

    def __init__(self) -> None:
        raise TypeError("a Regret comes from senet.regret")

    @classmethod
    def _of(cls, name: str, rules: Rules, seed: bytes, tally: Tally, judge: Agent) -> Self:
        self, trust = cls._blank(name, rules, seed, tally), trust_in(judge, rules)
        self.judge, self.exact = trust.name, isinstance(judge.evaluator, Table)
        self.warnings = trust.doubts(self.per_game) + (TOO_FEW,) * (self.games < ENOUGH_GAMES)
        return self

    @property
    def per_decision(self) -> float:
        """The value given away in a decision, on average."""
        return self.per_game * self.games / max(1, self.decisions)

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain JSON values: what `senet regret --json` prints."""
        more = {"per_decision": self.per_decision, "judge": self.judge, "exact": self.exact}
        return super().to_dict() | more | {"warnings": list(self.warnings)}

    def _lines(self) -> list[str]:
        games = f"{self.games:,} game{'s' * (self.games != 1)}"
        return [f"{self._headline()}, {100 * self.per_decision:.3f} a decision; {games}"]

    def _warnings(self) -> tuple[str, ...]:
        return self.warnings


@public
def regret(
    bot: BotLike,
    table: Table | None = None,
    *,
    judge: JudgeLike | None = None,
    games: int = 1000,
    seed: Seed | None = None,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> Regret:
    """Play a bot, a `Policy` or a level against a judge, and add up what its choices cost.

    Each costs the best move's value less the chosen one's. On average their sum is what the bot's
    score falls short of a perfect player's, but with the luck of the sticks taken out.

    judge: by default True, the quickest one that is near perfect; or an Agent, a level's name, a
        Network or a Table. The result warns where it cannot be trusted.
    table: the same as `judge=table`. It is exact, and its rules are the default.

    The games are those of `match` between the bot and the judge, whose other arguments these are.
    """
    bot = as_bot(bot, "bot")
    if not isinstance(table, Table | None):
        advice = "a Table, from senet.solve or Table.load (give any other judge as judge=)"
        raise wrong_type("table", advice, table)
    if table is not None and judge is not None:
        raise ValueError("give a table or a judge, not both")
    if judge is False:
        raise ValueError("regret needs a judge: leave it out for the usual one")
    agent = as_judge(table or (True if judge is None else judge), "judge")
    games = check_games(games)
    if rules is None and position is None and isinstance(agent.evaluator, Table):
        rules = agent.evaluator.rules
    setup = check_setup(rules, first, position, max_plies)
    agent._prepare(setup[0])
    fixture = Fixture(setup, bot, agent, _core.check_seed(seed), (name_of(bot), name_of(agent)))
    workers = Workers(threads, executor, (bot, agent))
    with Progress(progress, games, "games") as bar:
        parts = workers.map(functools.partial(_play_and_judge, fixture, agent), games, bar.update)
    tallies, outputs = zip(*parts, strict=True)
    pass_on_output([bot], ["".join(outputs)])
    result = Regret._of(name_of(bot), setup[0].rules, fixture.seed, Tally().extend(tallies), agent)
    if result.exact and is_agent(bot) and bot.evaluator is agent.evaluator and not result.per_game:
        result.ci95 = 0.0, 0.0  # it is perfect, and no mistake is waiting to be seen
    warn(tuple(words for words in result.warnings if words != TOO_FEW))
    return result


def _play_and_judge(
    fixture: Fixture, judge: Agent, games: range, report: Report
) -> tuple[Tally, str]:
    """The bot's choices, and what it printed in another process."""
    tally, output = Tally(), ""
    for done in range(0, len(games), JUDGED_AT_ONCE):
        part = games[done : done + JUDGED_AT_ONCE]

        def poll(count: int, done: int = done) -> None:
            report(done + count // 2)

        played = fixture.play(part, poll)
        output = Relay.trimmed(output + played.output[0])
        second_half = functools.partial(poll, done=done + len(part) // 2)
        tally.extend([tally_games(judge, fixture.setup, part, played.logs, 0, second_half)])
    return tally, output
