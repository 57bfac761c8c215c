"""A match between two bots."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from senet import _core
from senet._base.errors import wrong_type
from senet._base.machine import thread_count
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed, check_setup
from senet._base.side import First
from senet._core import Position
from senet._matches import workers
from senet._matches.fixture import Fixture
from senet._matches.result import MatchResult
from senet._play.bots import BotLike, as_bot, name_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10**9

Runner: TypeAlias = Callable[[Fixture, int, workers.Report], workers.Shares]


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
    threads: int | None = None,
    executor: Executor | None = None,
    progress: ProgressArgument = None,
) -> MatchResult:
    """Play `games` games (at most 10**9) between two bots, or levels by name.

    They change colours every game: `a` is light in game 0. One seed gives one result however the
    games are shared out, `time_limit` and a bot's own randomness aside.

    threads: by default every core for two Agents that stay in C, and one thread for Python bots.
    executor: in place of threads, any `concurrent.futures.Executor`. The bots must then pickle.
    progress: None shows a bar on a terminal or in a notebook, after a second. True or False
        forces it on or off, and a callable gets (done, total).

    `rules`, `first`, `position` and `max_plies` are `Game`'s. A bot's exception or illegal move
    comes out as a `BotError`.
    """
    bots = as_bot(a, "a"), as_bot(b, "b")
    games = check_games(games)
    fixture = Fixture(check_setup(rules, first, position, max_plies), *bots, _core.check_seed(seed))
    runner = choose_runner(threads, executor)
    with Progress(progress, games, "games") as bar:
        return run(fixture, (name_of(bots[0]), name_of(bots[1])), games, runner, bar.update)


def check_games(games: int) -> int:
    return _core.check_whole(games, "games", 1, MAX_GAMES)


def choose_runner(threads: int | None, executor: Executor | None) -> Runner:
    count = thread_count(threads)
    if executor is not None:
        from concurrent.futures import Executor

        if not isinstance(executor, Executor):
            advice = "a concurrent.futures.Executor (from Dask: client.get_executor())"
            raise wrong_type("executor", advice, executor)
        if threads is not None:
            raise ValueError("give threads or an executor, not both")
        return functools.partial(workers.on_executor, executor=executor)

    def locally(fixture: Fixture, games: int, report: workers.Report) -> workers.Shares:
        if min(count, games) == 1 or (threads is None and not fixture.in_c):
            return workers.in_this_thread(fixture, games, report)
        return workers.in_threads(fixture, games, report, min(count, games))

    return locally


def run(
    fixture: Fixture, names: tuple[str, str], games: int, runner: Runner, report: workers.Report
) -> MatchResult:
    half_points = bytearray()
    fixture = fixture._replace(keep_logs=fixture.needs_logs(games))
    logs: list[bytes] | None = [] if fixture.keep_logs else None
    with contextlib.closing(runner(fixture, games, report)) as shares:
        for share, played in shares:
            # Room is made as the games come in: for a huge match, all at once takes seconds.
            half_points += bytes(max(0, share.stop - len(half_points)))
            half_points[share.start : share.stop] = played.half_points
            if logs is not None and played.logs is not None:
                logs += [b""] * (share.stop - len(logs))
                logs[share.start : share.stop] = played.logs
    return MatchResult._of(fixture, names, half_points, logs)
