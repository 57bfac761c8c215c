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
from senet._judging.tally import Tally, real_choices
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

    judge: an Agent, a level's name, a Network or a Table. The default is the expert without
        search. A Table is exact, and `rules` then defaults to the table's.

    The games are those that `match` would play, and the other arguments are as for `match`.
    """
    bot, games = as_bot(bot, "bot"), check_games(games)
    agent, setup = judge_and_setup(judge, rules, first, position, max_plies)
    pairing = Pairing(setup, bot, agent, _core.check_seed(seed), (name_of(bot), name_of(agent)))
    workers = Workers(threads, executor, (bot, agent))
    warn_if_endless(setup)
    with Progress(progress, games, "games") as bar:
        agent._prepare(setup[0])
        parts = workers.map(functools.partial(_play_and_judge, pairing, agent), games, bar.update)
    tallies, outputs = zip(*parts, strict=True)
    pass_on_output([bot], ["".join(outputs)])
    tally = Tally(threads=threads).extend(tallies)
    result = Regret._of(name_of(bot), setup[0].rules, pairing.seed, tally, agent)
    if result.exact and is_agent(bot) and bot.evaluator is agent.evaluator and not result.per_game:
        result.ci95 = 0.0, 0.0  # it is perfect, and no mistake is waiting to be seen
    warn(tuple(words for words in result.warnings if words != TOO_FEW))
    return result


def judge_and_setup(
    judge: JudgeLike | None, rules: RulesLike, first: First, position: Position | None, cap: int
) -> tuple[Agent, Setup]:
    """A user's arguments, checked. A Table's rules are the default."""
    agent = as_judge(True if judge is None else judge)
    if rules is None and position is None and isinstance(agent.evaluator, Table):
        rules = agent.evaluator.rules
    return agent, check_setup(rules, first, position, cap)


def regret_in(
    result: MatchResult, judge: Agent, report: Report = lambda _: None, threads: int | None = None
) -> Regret:
    """The regret of `a`, from a match in which `b` was this judge. A forfeit is a lost game."""

    def work(share: range, report: Report) -> Tally:
        tally = Tally()
        for part, playing, judging in in_steps(share, report):
            # The games are numbered as if `a` were light in the even ones.
            numbers = range(part.start + result._is_turned, part.stop + result._is_turned)
            logs, scores = result._logs_of(part, playing), result.scores[part.start : part.stop]
            tally.extend(_tallies_against(judge, result._setup, numbers, logs, scores, judging))
        return tally

    parts = Workers(threads, None, [judge]).map(work, result._played_games, report)
    tally = Tally(capped=result.capped, threads=threads).extend(parts)
    found = Regret._of(result.names[0], result.rules, result.seed, tally, judge)
    if faults := sum(bot == 0 for bot, _ in result._faults):
        found.warnings += (f"It lost {counted(faults, 'game')} against the judge by a fault.",)
    return found


def in_steps(games: range, report: Report) -> Iterator[tuple[range, Report, Report]]:
    """Parts that are small enough to judge at once.

    Each comes with two reports, which take how many of its games are played, and then judged.
    """

    def report_half(before: float, count: float) -> None:
        report(before + count / 2)

    for done in range(0, len(games), JUDGED_AT_ONCE):
        report(done)  # a quick part ends before the engine polls
        part = games[done : done + JUDGED_AT_ONCE]
        playing = functools.partial(report_half, done)
        yield part, playing, functools.partial(report_half, done + len(part) / 2)


def _is_exact(judge: Agent) -> bool:
    return isinstance(judge.evaluator, Table)


def _play_and_judge(
    pairing: Pairing, judge: Agent, games: range, report: Report
) -> tuple[Tally, str]:
    """The bot's choices, and what it printed in another process."""
    tally, output = Tally(), ""
    for part, playing, judging in in_steps(games, report):
        played = pairing.play(part, playing)
        output = RemoteBot.trimmed(output + played.output[0])
        tally.extend(
            _tallies_against(judge, pairing.setup, part, played.logs, played.scores(), judging)
        )
        tally.capped += played.capped.count(1)
    return tally, output


def _tallies_against(
    judge: Agent, setup: Setup, games: range, logs: list[bytes], scores: Floats, report: Report
) -> Iterator[Tally]:
    """The choices of `a` in games against the judge, with each game's shortfall as its loss."""
    rules = setup[0].rules
    for part, rows in plies.in_parts(setup, logs):
        numbers, these = games[part.start : part.stop], slice(part.start, part.stop)

        def poll(_: int, done: int = part.start) -> None:
            report(done)

        if _is_exact(judge):
            # Its verdicts add up to the shortfall, free of rounding, unless a game is cut short.
            choices = real_choices(rows[is_as(rows, numbers.start)])
            plies.judge(judge, rules, choices, False, poll)
            cut_short = rows["game"][rows["is_last"] | (rows["action"] == plies.NO_ACTION)]
            rows = rows[np.isin(rows["game"], cut_short)]
            plies.judge(judge, rules, rows, True, poll)
        else:
            plies.judge(judge, rules, rows, True, poll)
            choices = real_choices(rows[is_as(rows, numbers.start)])
        tally = Tally.of(choices, setup, logs[these])
        adjusted = scores[these] - luck_of_a(rows, numbers)
        # The judge's value of the start stands for its score in each colour: a half over both.
        starts = rows[np.unique(rows["game"], return_index=True)[1]]
        value = starts["expected"].astype(np.float64)
        par = np.where(is_as(starts, numbers.start), value, 1 - value)
        tally.losses[0][starts["game"]] = par - adjusted[starts["game"]]
        yield tally
