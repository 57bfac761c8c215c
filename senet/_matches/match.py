"""A match between two bots."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from senet import _core
from senet._base.errors import unknown, wrong_type
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument, preparing
from senet._base.setup import RulesLike, Seed, Setup, check_setup
from senet._base.side import First
from senet._core import Agent, Position
from senet._matches.faults import TRIAL_GAMES
from senet._matches.pairing import Pairing, Played
from senet._matches.result import MatchResult
from senet._matches.sprt import SPRT, RunningTest, progress_text
from senet._parallel.workers import Task, Workers
from senet._play.bots import (
    BotLike,
    JudgeLike,
    as_bot,
    as_judge,
    name_of,
    pass_on_output,
    stays_in_c,
)
from senet._play.endless import warn_if_endless

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_GAMES = 10**9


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

    They change colours every game: `a` is light in game 0. The same seed gives the same result
    on any number of threads, unless a bot has a `time_limit` or randomness of its own.

    judge: takes the luck of the sticks out of the scores: True for the default judge, or an
        Agent, a level's name, a Network or a Table. A judge does not change the games.
    until: an `SPRT`, to stop as soon as it has a verdict.
    on_fault: a bot's exception or illegal move comes out as a `BotError` ("raise"), or loses that
        game ("forfeit"). If each of the first 20 games has a fault, the match ends there.
    threads: by default every core, but one thread for bots that run Python in this process.
    executor: in place of threads, any `concurrent.futures.Executor`. The bots must then pickle.
    progress: None shows a bar on a terminal or in a notebook, after a second. True or False
        forces it on or off, and a callable gets (done, total).

    `rules`, `first`, `position` and `max_plies` mean what they do for a `Game`.
    """
    bots = as_bot(a, "a"), as_bot(b, "b")
    games = check_games(games)
    setup = check_setup(rules, first, position, max_plies)
    if not isinstance(until, SPRT | None):
        raise wrong_type("until", "a senet.SPRT", until)
    pairing = Pairing(
        setup,
        *bots,
        _core.check_seed(seed),
        (name_of(bots[0]), name_of(bots[1])),
        forfeits=check_on_fault(on_fault),
    )
    warn_if_endless(setup)
    with preparing(progress):
        agent = check_judge(judge, setup)
    pairing = pairing._replace(judge=agent, keep_logs=pairing.needs_logs(games))
    workers = Workers(threads, executor, (*bots, pairing.judge))
    played, sprt = Played(), RunningTest(until) if until else None

    def play_shares(shares: Iterable[range], bar: Progress) -> bool:
        """Whether more games are wanted. `shares` count from the first that is not yet played."""
        start = len(played.half_points)

        def report(done: float) -> None:
            bar.note = progress_text(sprt.test, sprt.llr) if sprt else ""
            bar.update(start + done)

        tasks = (Task(pairing.play, range(start + x.start, start + x.stop)) for x in shares)
        with contextlib.closing(workers.run(tasks, report)) as outcomes:
            for task, part in outcomes:  # in order, so it ends at one game however they were cut
                played.extend(part, task.share[: sprt.add(part.scores()) if sprt else None])
                pass_on_output(bots, part.output)
                if sprt and sprt.verdict:
                    return False
        return True

    may_fail = pairing.forfeits and not all(map(stays_in_c, bots))
    first_games = TRIAL_GAMES if may_fail and games > TRIAL_GAMES else 0
    unplayed = 0
    with Progress(progress, games, "games") as bar:
        if not first_games or play_shares([range(first_games)], bar):
            if first_games and len(played.faults) == first_games:
                unplayed = games - first_games
            else:
                play_shares(workers.shares(games - first_games, bool(until)), bar)
    return MatchResult._of(pairing, played, unplayed, sprt)


def check_games(games: int) -> int:
    return _core.check_whole(games, "games", 1, MAX_GAMES)


def check_judge(judge: JudgeLike | None, setup: Setup, learn: bool = False) -> Agent | None:
    """`learn` is for the default judge. Taking luck out needs no good judge, but regret does."""
    if judge is None or judge is False:
        return None
    agent = Agent("expert", depth=0, learn=learn) if judge is True else as_judge(judge, "judge")
    agent._prepare(setup[0])
    return agent


def check_on_fault(on_fault: str) -> bool:
    """Whether a fault forfeits."""
    if not isinstance(on_fault, str):
        raise wrong_type("on_fault", "'raise' or 'forfeit'", on_fault)
    if on_fault not in ("raise", "forfeit"):
        raise ValueError(unknown("on_fault", on_fault, ("raise", "forfeit")))
    return on_fault == "forfeit"
