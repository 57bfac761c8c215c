"""The pieces of work in a tournament, and how long they will take."""

import statistics
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from senet._base.setup import Setup
from senet._contestants.connections import Connection, Usage
from senet._contestants.contestant import Contestant
from senet._core import Agent
from senet._matches.pairing import Pairing, Played, usual_moves
from senet._parallel.workers import Report
from senet._play import plies
from senet._play.bots import connected, reseeded

# What a job costs apart from its bots' thinking: starting them, and the engine and the judge.
START_SECONDS, PLY_SECONDS = 0.4, 1e-5
TIMED_MOVES, TIMING_SECONDS = 15, 0.2


Kind: TypeAlias = Literal["pair", "judge", "trial"]


class Outcome(NamedTuple):
    played: Played
    usages: tuple[Usage, ...]  # a's and b's; empty ones for the bots in this process


@dataclass
class Job:
    """Some games of a match between a pair, of a bot's match against the judge, or its trial."""

    kind: Kind
    pairing: Pairing
    share: range
    outcome: Outcome | None = None
    was_kept: bool = False  # by a store, from an earlier run
    # These follow the work as it goes, if it is done in this process.
    done: float = 0
    usages: tuple[Usage, ...] = field(default=(), repr=False)

    def play(self, _: range, report: Report) -> Outcome:
        def note(done: float) -> None:
            self.done = done
            report(done)

        a, b = self.pairing.a, self.pairing.b
        contestants = [bot for bot in (a, b) if isinstance(bot, Contestant)]
        with connected(contestants) as (connections, printed):
            unused = iter(connections)
            a, b = (next(unused) if isinstance(bot, Contestant) else bot for bot in (a, b))
            self.usages = tuple(x.usage if isinstance(x, Connection) else Usage() for x in (a, b))
            pairing = self.pairing._replace(a=a, b=b)
            play = _play_until_one_is_finished if self.kind == "trial" else Pairing.play
            played = play(pairing, self.share, note)
        left = iter(printed)
        one, other = (
            next(left) if isinstance(bot, Connection) else text
            for bot, text in zip((a, b), played.output, strict=True)
        )
        played.output = one, other
        return Outcome(played, self.usages)


def _play_until_one_is_finished(pairing: Pairing, games: range, report: Report) -> Played:
    played = Played()
    for game in games:
        latest = pairing.play(range(game, game + 1), report)
        played.extend(latest, range(game, game + 1))
        if not latest.faults or latest.faults[0][1].kind == "load":
            break
    return played


def seconds_per_move(jobs: Iterable[Job]) -> dict[str, float]:
    """For each Contestant that has been timed in these jobs so far."""
    totals: dict[str, tuple[int, float]] = {}
    for job in jobs:
        usages = job.outcome.usages if job.outcome else job.usages
        for name, usage in zip(job.pairing.names, usages, strict=False):
            if usage.moves:
                moves, seconds = totals.get(name, (0, 0.0))
                totals[name] = moves + usage.moves, seconds + usage.seconds
    return {name: max(0.0, seconds / moves) for name, (moves, seconds) in totals.items()}


def time_agent(agent: Agent, setup: Setup) -> float:
    """Its usual seconds for a move, over some positions from one game."""
    start, _, max_plies = setup
    sample = Pairing((start, False, min(max_plies, 200)), Agent("easy"), Agent("easy"), b"timing")
    rows, times = plies.replay(sample.setup, sample.play(range(1)).logs), []
    agent = reseeded(agent, b"timing")  # so that the bot's own random choices stay as they were
    for row in rows[:: max(1, len(rows) // TIMED_MOVES)]:
        position, began = plies.position_of(row, start.rules), time.perf_counter()
        agent(position, int(row["roll"]))
        times.append(time.perf_counter() - began)
        if sum(times) > TIMING_SECONDS:
            break
    return statistics.median(times)


def seconds_left(jobs: Iterable[Job], paces: dict[str, float], workers: int, spent: float) -> float:
    """For jobs on which `spent` seconds have gone. `paces` has the known seconds for a move."""
    whole, left = [0.0], [0.0]
    for job in jobs:
        pace = sum(paces.get(name, 0) + PLY_SECONDS for name in job.pairing.names)
        games = 1 if job.kind == "trial" else len(job.share)
        whole.append(games * usual_moves(job.pairing.setup) * pace + START_SECONDS)
        left.append(0 if job.outcome else whole[-1] * max(0, 1 - job.done / games))
    at_first, now = (max(*costs, sum(costs) / workers) for costs in (whole, left))
    # As the work goes on, how this machine has kept to the estimate counts for more.
    prior = at_first / 10
    return now * (spent + prior) / (at_first - now + prior) if now else 0.0
