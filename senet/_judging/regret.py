"""How far a bot's score against a judge falls short of the judge's own."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from senet import _core
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, Setup, check_setup
from senet._base.side import First
from senet._core import Agent, Position, Rules
from senet._drawing.result import counted
from senet._exact.table import Table
from senet._judging.losses import Losses
from senet._judging.tally import Tally, tally_games
from senet._judging.trust import trust_in, warn
from senet._matches.match import check_games
from senet._matches.pairing import JUDGED_AT_ONCE, Pairing, is_as, luck_of_a
from senet._matches.result import MatchResult
from senet._matches.statistics import ENOUGH_GAMES, Floats, regret_estimate
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import (
    BotLike,
    JudgeLike,
    RemoteBot,
    as_bot,
    as_judge,
    is_agent,
    name_of,
    pass_on_output,
)
from senet._play.endless import capped_words, warn_if_endless

if TYPE_CHECKING:
    from concurrent.futures import Executor

TOO_FEW = f"Too few games to trust the interval: play {ENOUGH_GAMES} or more."
SUMMED = (
    "Release 0.2 or an earlier one stored this figure. It is the sum of the judge's verdicts,"
    " which overstates in long games: measure it again."
)


@public
class Regret(Losses):
    """What `regret` gives. Values run from 0 to 1; a point is a hundredth.

    `per_game` lies between -0.5 and 0.5, and is negative for a bot that beats the judge.
    """

    judge: str = "a table"
    """The judge's name."""
    exact: bool = True
    """Whether a Table judged."""
    capped: int | None = None
    """How many of the games reached `max_plies`; None in a result that release 0.2 stored."""
    warnings: tuple[str, ...] = ()
    """Why the figures may mislead: the judge's own error, or too few games."""

    def __init__(self) -> None:
        raise TypeError("a Regret comes from senet.regret")

    @classmethod
    def _of(cls, name: str, rules: Rules, seed: bytes, tally: Tally, judge: Agent) -> Self:
        """`tally` is of games against the judge. With no games, the figures are NaN."""
        self, trust = cls._blank(name, rules, seed, tally, judge), trust_in(judge, rules)
        self.judge, self.exact, self.capped = trust.name, _is_exact(judge), tally.capped
        self.per_game, self.ci95 = math.nan, (math.nan, math.nan)
        if self.games:
            self.per_game, self.ci95 = regret_estimate(self.losses, self.exact)
            self.warnings = trust.doubts(self.per_game) + (TOO_FEW,) * (self.games < ENOUGH_GAMES)
        return self

    @property
    def per_decision(self) -> float:
        """The value given away in a decision, on average."""
        return self.per_game * self.games / max(1, self.decisions)

    def _figures(self) -> dict[str, Any]:
        names = "per_decision", "judge", "exact", "capped", "warnings"
        return super()._figures() | {name: getattr(self, name) for name in names}

    def _lines(self) -> list[str]:
        if not self.games:
            return [f"The regret of {self.name} is not known, as it has not played the judge."]
        games = counted(self.games, "game")
        return [f"{self._headline()}, {100 * self.per_decision:.3f} a decision; {games}"]

    def _remarks(self) -> list[str]:
        summed = [SUMMED] if self.capped is None and not self.exact else []
        return [*capped_words(self.capped or 0, self.games), *summed, *self.warnings]


@public
def regret(
    bot: BotLike,
    judge: JudgeLike | None = None,
    *,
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
    """Play a bot, a `Policy` or a level against a judge, and measure what it gives away a game.

    That is how far its score, with the luck of the sticks taken out, falls short of the half that
    the judge would score in its place. The judge's verdicts on single moves give `worst` and
    `by_kind`.

    judge: by default the quickest one that is near perfect; or an Agent, a level's name, a Network
        or a Table. A Table is exact, and its rules are the default.

    The games are those of `match` between the bot and the judge, whose other arguments these are.
    """
    bot = as_bot(bot, "bot")
    if judge is False:
        raise ValueError("regret needs a judge: leave it out for the usual one")
    agent = as_judge(True if judge is None else judge, "judge")
    games = check_games(games)
    if rules is None and position is None and isinstance(agent.evaluator, Table):
        rules = agent.evaluator.rules
    setup = check_setup(rules, first, position, max_plies)
    pairing = Pairing(setup, bot, agent, _core.check_seed(seed), (name_of(bot), name_of(agent)))
    workers = Workers(threads, executor, (bot, agent))
    warn_if_endless(setup)
    agent._prepare(setup[0])
    with Progress(progress, games, "games") as bar:
        parts = workers.map(functools.partial(_play_and_judge, pairing, agent), games, bar.update)
    tallies, outputs = zip(*parts, strict=True)
    pass_on_output([bot], ["".join(outputs)])
    result = Regret._of(name_of(bot), setup[0].rules, pairing.seed, Tally().extend(tallies), agent)
    if result.exact and is_agent(bot) and bot.evaluator is agent.evaluator and not result.per_game:
        result.ci95 = 0.0, 0.0  # it is perfect, and no mistake is waiting to be seen
    warn(tuple(words for words in result.warnings if words != TOO_FEW))
    return result


def regret_in(result: MatchResult, judge: Agent, report: Report = lambda _: None) -> Regret:
    """The regret of `a`, from a match in which `b` was this judge. A forfeit is a lost game."""

    def work(share: range, report: Report) -> Tally:
        tally = Tally()
        for part, poll in in_steps(share, report):
            # The games are numbered as if `a` were light in the even ones.
            numbers = range(part.start + result._is_turned, part.stop + result._is_turned)
            logs, scores = result._logs_of(part, poll), result.scores[part.start : part.stop]
            tally.extend([_tally_against(judge, result._setup, numbers, logs, scores, poll)])
        return tally

    parts = Workers(None, None, [judge]).map(work, result._played_games, report)
    tally = Tally(capped=result.capped).extend(parts)
    return Regret._of(result.names[0], result.rules, result.seed, tally, judge)


def in_steps(games: range, report: Report) -> Iterator[tuple[range, Report]]:
    """Parts that are small enough to judge at once, each with a report of the games before it."""
    for done in range(0, len(games), JUDGED_AT_ONCE):
        report(done)  # a quick part ends before the engine polls
        yield games[done : done + JUDGED_AT_ONCE], functools.partial(_report_done, report, done)


def _report_done(report: Report, done: int, _: float) -> None:
    report(done)


def _is_exact(judge: Agent) -> bool:
    return isinstance(judge.evaluator, Table)


def _play_and_judge(
    pairing: Pairing, judge: Agent, games: range, report: Report
) -> tuple[Tally, str]:
    """The bot's choices, and what it printed in another process."""
    tally, output = Tally(), ""
    for done in range(0, len(games), JUDGED_AT_ONCE):
        part = games[done : done + JUDGED_AT_ONCE]

        def poll(count: float, done: int = done) -> None:
            report(done + count / 2)

        poll(0)  # a quick part ends before the engine polls
        played = pairing.play(part, poll)
        output = RemoteBot.trimmed(output + played.output[0])
        rest = functools.partial(poll, done=done + len(part) // 2)
        tally.extend(
            [_tally_against(judge, pairing.setup, part, played.logs, played.scores(), rest)]
        )
        tally.capped += played.capped.count(1)
    return tally, output


def _tally_against(
    judge: Agent, setup: Setup, games: range, logs: list[bytes], scores: Floats, report: Report
) -> Tally:
    """The choices of `a` in games against the judge, with each game's shortfall as its loss."""
    tally = tally_games(judge, setup, games, logs, 0, lambda _: report(0))
    for losses, (part, rows) in zip(tally.losses, plies.in_parts(setup, logs), strict=True):
        # A table's verdicts add up to the shortfall, free of rounding, unless a game is cut short.
        is_wanted = np.full(len(part), not _is_exact(judge))
        is_wanted[rows["game"][rows["is_last"] | (rows["action"] == plies.NO_ACTION)]] = True
        rows, numbers = rows[is_wanted[rows["game"]]], games[part.start : part.stop]
        plies.judge(judge, setup[0].rules, rows, True, lambda _: report(part.start))  # noqa: B023
        adjusted = scores[part.start : part.stop] - luck_of_a(rows, numbers)
        # The judge's value of the start stands for its score in each colour: a half over both.
        starts = rows[np.unique(rows["game"], return_index=True)[1]]
        value = starts["expected"].astype(np.float64)
        par = np.where(is_as(starts, numbers.start), value, 1 - value)
        losses[starts["game"]] = par - adjusted[starts["game"]]
    return tally
