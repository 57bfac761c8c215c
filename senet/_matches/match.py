"""A match between two bots."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable
from typing import TYPE_CHECKING, Literal

from senet import _core
from senet._base.errors import unknown, wrong_type
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, Setup, check_setup
from senet._base.side import First
from senet._core import Agent, Position
from senet._matches.faults import Streaks
from senet._matches.fixture import Fixture, Played
from senet._matches.result import MatchResult
from senet._matches.sprt import SPRT, Trial, progress_text
from senet._parallel.workers import Task, Workers
from senet._play.bots import BotLike, JudgeLike, as_bot, as_judge, name_of, pass_on_output

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10**9
FORFEITS_AT_ONCE = 2**16


@public
def match(
    a: BotLike,
    b: BotLike,
    *,
    games: int = 1000,
    seed: Seed | None = None,
    rules: RulesLike = None,
    first: First = None,
    position: Position | None = None,
    max_plies: int = _core.DEFAULT_MAX_PLIES,
    judge: JudgeLike | None = None,
    until: SPRT | None = None,
    on_fault: Literal["raise", "forfeit"] = "raise",
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> MatchResult:
    """Play `games` games (at most 10**9) between two bots, or levels by name.

    They change colours every game: `a` is light in game 0. One seed gives one result however the
    games are shared out, `time_limit` and a bot's own randomness aside.

    judge: takes the luck of the sticks out of the scores: True for the quickest one that is near
        perfect, or an Agent, a level's name, a Network or a Table. The games are the same.
    until: an `SPRT`, to stop as soon as it has a verdict.
    on_fault: a bot's exception or illegal move comes out as a `BotError` ("raise"), or loses that
        game ("forfeit"). After five in a row, a bot forfeits the rest unplayed.
    threads: by default every core, but one thread for bots that run Python in this process.
    executor: in place of threads, any `concurrent.futures.Executor`. The bots must then pickle.
    progress: None shows a bar on a terminal or in a notebook, after a second. True or False
        forces it on or off, and a callable gets (done, total).

    `rules`, `first`, `position` and `max_plies` are `Game`'s.
    """
    bots = as_bot(a, "a"), as_bot(b, "b")
    games = check_games(games)
    setup = check_setup(rules, first, position, max_plies)
    if not isinstance(until, SPRT | None):
        raise wrong_type("until", "a senet.SPRT", until)
    fixture = Fixture(
        setup,
        *bots,
        _core.check_seed(seed),
        (name_of(bots[0]), name_of(bots[1])),
        judge=check_judge(judge, setup),
        forfeits=check_on_fault(on_fault),
    )
    workers = Workers(threads, executor, (*bots, fixture.judge))
    ledger = Ledger(fixture, games, Streaks(), (0, 1), until)
    tasks = (Task(ledger.fixture.play, share) for share in workers.shares(games, bool(until)))
    with Progress(progress, games, "games") as bar:

        def report(done: int) -> None:
            bar.note = progress_text(ledger.trial.test, ledger.trial.llr) if ledger.trial else ""
            bar.update(done)

        with contextlib.closing(workers.run(tasks, report)) as outcomes:
            for task, played in outcomes:
                ledger.add(task.share, played)
                if ledger.is_settled:
                    break
    return ledger.close()


def check_games(games: int) -> int:
    return _core.check_whole(games, "games", 1, MAX_GAMES)


def check_judge(judge: JudgeLike | None, setup: Setup) -> Agent | None:
    if judge is None or judge is False:
        return None
    # Any judge takes the luck out without bias, so this one need not wait to learn the rules.
    agent = Agent("expert", depth=0, learn=False) if judge is True else as_judge(judge, "judge")
    agent._prepare(setup[0])
    return agent


def check_on_fault(on_fault: str) -> bool:
    """Whether a fault forfeits."""
    if not isinstance(on_fault, str):
        raise wrong_type("on_fault", "'raise' or 'forfeit'", on_fault)
    if on_fault not in ("raise", "forfeit"):
        raise ValueError(unknown("on_fault", on_fault, ("raise", "forfeit")))
    return on_fault == "forfeit"


class Ledger:
    """Takes a match's shares in order, and so ends it at the same game however they were cut.

    `keys` are the two bots' in `streaks`, which the matches of a tournament share.
    """

    def __init__(
        self,
        fixture: Fixture,
        games: int,
        streaks: Streaks,
        keys: tuple[Hashable, Hashable],
        until: SPRT | None = None,
    ) -> None:
        self.fixture = fixture._replace(keep_logs=fixture.needs_logs(games))
        self.trial = Trial(until) if until else None
        self._games, self._streaks, self._keys = games, streaks, keys
        self._played = Played()

    @property
    def is_settled(self) -> bool:
        """Whether no more of its games are to be played."""
        return self._has_verdict or any(map(self._streaks.is_out, self._keys))

    @property
    def _has_verdict(self) -> bool:
        return bool(self.trial and self.trial.verdict)

    def add(self, share: range, played: Played) -> None:
        if not self.is_settled:
            self._count(self._streaks.follow(self._keys, share, played.faults), played)
            pass_on_output((self.fixture.a, self.fixture.b), played.output)

    def _count(self, games: range, played: Played) -> None:
        if self.trial:
            games = games[: self.trial.add(played.scores()[: len(games)])]
        self._played.extend(played, games)

    def close(self) -> MatchResult:
        """A bot that is out loses the games that are left; if both are out, those are drawn."""
        a_is_out, b_is_out = map(self._streaks.is_out, self._keys)
        played = start = len(self._played.half_points)
        while start < self._games and not self._has_verdict:
            rest = range(start, start := min(self._games, start + FORFEITS_AT_ONCE))
            half_points = bytearray([1 + b_is_out - a_is_out]) * len(rest)
            luck = bytearray(8 * len(rest) if self.fixture.judge else 0)
            self._count(rest, Played(half_points, [b""] * len(rest), luck))
        unplayed = len(self._played.half_points) - played
        return MatchResult._of(self.fixture, self._played, unplayed, self.trial)
