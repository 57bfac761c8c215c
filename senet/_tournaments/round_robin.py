"""Playing a tournament: the trial games, then every pair, and each bot against the judge."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from senet._base.errors import unknown, wrong_type
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import Setup
from senet._contestants.connections import LOAD_ATTEMPTS
from senet._contestants.contestant import Contestant
from senet._core import Agent
from senet._judging.regret import Regret, regret_in
from senet._matches.faults import TRIAL_GAMES, Fault
from senet._matches.pairing import Pairing, Played
from senet._matches.result import MatchResult
from senet._parallel.workers import LEAST_REMOTE_SHARE, Task, Workers
from senet._play.bots import Bot, name_of, pass_on_output, stays_in_c
from senet._tournaments.jobs import Job, Kind, seconds_left, seconds_per_move, time_agent
from senet._tournaments.standings import Tournament

if TYPE_CHECKING:
    from senet._tournaments.store import Store

MAX_BOTS = 1000
MOST_GAMES_AGAINST_JUDGE = 1000
TRIAL_SEED, TRIAL_OPPONENT = b"trial", "random"
FORECAST_SECONDS = 1.0  # between one and the next


class Settings(NamedTuple):
    setup: Setup
    games: int
    seed: bytes
    judge: Agent | None
    forfeits: bool
    anchor: str | None


def check_count(bots: int) -> None:
    if not 2 <= bots <= MAX_BOTS:
        raise ValueError(f"a tournament has 2 to {MAX_BOTS} bots, not {bots}")


class RoundRobin:
    """A pair's games depend on those two bots and the settings, and on no other bot.

    refused: the reason, by name, for each submission that gave no bot.
    """

    def __init__(
        self,
        bots: dict[str, Bot],
        settings: Settings,
        workers: Workers,
        refused: Mapping[str, str] | None = None,
        store: Store | None = None,
    ) -> None:
        self._bots, self._settings, self._workers, self._store = bots, settings, workers, store
        self._unrated = dict(refused or {})
        self._last_games: dict[str, tuple[list[Fault], str]] = {}  # an unrated bot's, with output
        self._check_anchor()
        for bot in bots.values():
            if isinstance(bot, Agent):
                bot._prepare(settings.setup[0])
        self._agent_paces = {
            name: time_agent(bot, settings.setup) for name, bot in bots.items() if stays_in_c(bot)
        }
        self._trials, self._matches = list(self._trial_jobs()), list(self._match_jobs())
        self.reused = 0  # of the pairs' games
        for job in (*self._trials, *self._matches):
            job.outcome = store.find(job) if store else None
            job.was_kept = job.outcome is not None

    def play(
        self, progress: ProgressArgument, tell: Callable[[float], object] = lambda _: None
    ) -> Tournament:
        """`tell` gets an estimate of the seconds left, now and then, if Contestants play."""
        with Progress(progress, _games_in(self._matches), "games") as bar:
            self._bar, self._tell = bar, tell
            self._began = self._next_forecast = time.monotonic()
            bar.note, new_trials = "trial games", [job for job in self._trials if not job.outcome]
            for _ in self._play(new_trials, lambda _: 0):
                pass
            self._drop(self._failed_trials())
            self._keep(new_trials)
            bar.note, left = "", [job for job in self._matches if not job.outcome]
            self.reused = _games_in(x for x in self._matches if x.outcome and x.kind == "pair")
            skipped = bar.total - _games_in(left)
            for job in self._play(left, lambda done: skipped + done):
                self._keep([job])
            self._drop(self._failed_restarts())
            bar.note = "judging"
            regrets = self._regrets(lambda _: self._show(bar.total))
        return self._standings(regrets)

    def _trial_jobs(self) -> Iterator[Job]:
        for name, bot in self._bots.items():
            if self._settings.forfeits and not stays_in_c(bot):
                pair = bot, Agent(TRIAL_OPPONENT)
                pairing = Pairing(
                    self._settings.setup, *pair, TRIAL_SEED, (name, ""), forfeits=True
                )
                yield Job("trial", pairing, range(TRIAL_GAMES))

    def _match_jobs(self) -> Iterator[Job]:
        setup, games, seed, judge, forfeits, _ = self._settings
        pairs = list(itertools.combinations(sorted(self._bots), 2))
        for number, (a, b) in enumerate(pairs):
            label = b"\0".join([seed, a.encode(errors="replace"), b.encode(errors="replace")])
            bots, own_seed = (self._bots[a], self._bots[b]), hashlib.sha256(label).digest()
            pairing = Pairing(setup, *bots, own_seed, (a, b), judge=judge, forfeits=forfeits)
            yield from self._shared_out("pair", pairing, games, len(pairs) - number)
        for name, bot in self._bots.items() if judge else ():
            assert judge
            pairing = Pairing(setup, bot, judge, seed, (name, ""), forfeits=forfeits)
            yield from self._shared_out("judge", pairing, min(games, MOST_GAMES_AGAINST_JUDGE), 1)

    def _shared_out(self, kind: Kind, pairing: Pairing, games: int, beside: int) -> Iterator[Job]:
        pairing = pairing._replace(keep_logs=kind == "judge" or pairing.needs_logs(games))
        # A store finds games by their share, and a Contestant starts afresh in each. So for
        # those the shares may not depend on the workers, or on how many other pairs there are.
        is_fixed = self._store or any(isinstance(x, Contestant) for x in (pairing.a, pairing.b))
        size = LEAST_REMOTE_SHARE if is_fixed else None
        for share in self._workers.shares(games, size=size, beside=beside):
            yield Job(kind, pairing, share)

    def _play(self, jobs: list[Job], count: Callable[[float], float]) -> Iterator[Job]:
        """Each job once it has its outcome. `count` turns their games into those of the bar."""
        tasks = (Task(job.play, job.share, job) for job in jobs)
        outcomes = self._workers.run(tasks, lambda done: self._show(count(done)))
        with contextlib.closing(outcomes):
            for task, outcome in outcomes:
                job = task.label
                job.outcome = outcome
                pass_on_output((job.pairing.a, job.pairing.b), outcome.played.output)
                yield job

    def _keep(self, jobs: list[Job]) -> None:
        if self._store:
            self._store.keep(jobs)

    def _show(self, done: float) -> None:
        if time.monotonic() >= self._next_forecast and self._workers.has_remote_bot:
            jobs = [*self._trials, *self._matches]
            if paces := seconds_per_move(jobs):
                new, spent = (
                    (job for job in jobs if not job.was_kept),
                    time.monotonic() - self._began,
                )
                left = seconds_left(new, self._agent_paces | paces, self._workers.at_once, spent)
                self._bar.seconds_left = left
                self._tell(left)
            self._next_forecast = time.monotonic() + FORECAST_SECONDS
        self._bar.update(done)

    def _failed_trials(self) -> Iterator[tuple[str, str, list[Fault], str]]:
        for job in self._trials:
            assert job.outcome
            played = job.outcome.played
            if len(faults := [fault for _, fault in played.faults]) == len(played.half_points):
                reason = faults[-1].message
                if faults[-1].kind != "load":
                    reason = f"it finished none of {TRIAL_GAMES} trial games: {reason}"
                yield job.pairing.names[0], reason, faults, played.output[0]

    def _failed_restarts(self) -> Iterator[tuple[str, str, list[Fault], str]]:
        """A bot that has stopped loading has lost games that it never played."""
        for job in self._matches:
            assert job.outcome
            played = job.outcome.played
            for seat, name in enumerate(job.pairing.names):
                faults = [f for index, f in played.faults if index == seat and f.kind == "load"]
                if len(faults) >= LOAD_ATTEMPTS:
                    reason = f"after its trial, {faults[0].message}"
                    yield name, reason, faults[:LOAD_ATTEMPTS], played.output[seat]

    def _drop(self, failures: Iterable[tuple[str, str, list[Fault], str]]) -> None:
        for name, reason, faults, output in failures:
            self._unrated[name], self._last_games[name] = reason, (faults, output)
        self._check_anchor()
        self._matches = [job for job in self._matches if not self._unrated.keys() & _entrants(job)]

    def _check_anchor(self) -> None:
        anchor = self._settings.anchor
        if not isinstance(anchor, str | None):
            raise wrong_type("anchor", "a bot's name", anchor)
        if anchor in self._unrated:
            raise ValueError(f"the anchor {anchor} cannot be rated: {self._unrated[anchor]}")
        if anchor is not None and anchor not in self._bots:
            raise ValueError(unknown("anchor", anchor, list(self._bots)))

    def _results(self, kind: Kind) -> Iterator[MatchResult]:
        jobs = (job for job in self._matches if job.kind == kind)
        for _, shares in itertools.groupby(jobs, lambda job: job.pairing.names):
            played = Played()
            for job in shares:
                assert job.outcome
                played.extend(job.outcome.played, job.share)
            yield MatchResult._of(job.pairing, played, 0, None)

    def _regrets(self, poll: Callable[[float], object]) -> dict[str, Regret]:
        regrets = {}
        for result in self._results("judge"):
            assert self._settings.judge
            regrets[result.names[0]] = regret_in(
                result, self._settings.judge, poll, threads=self._workers.threads
            )
        return regrets

    def _standings(self, regrets: dict[str, Regret]) -> Tournament:
        setup, games, seed, judge, _, anchor = self._settings
        table = Tournament._blank(
            setup[0].rules, games, seed, name_of(judge) if judge else None, anchor
        )
        table.unrated, table._last_games = dict(sorted(self._unrated.items())), self._last_games
        rated = {name: bot for name, bot in self._bots.items() if name not in self._unrated}
        table._levels = {name for name, bot in rated.items() if stays_in_c(bot) and bot.level}
        table.regrets = regrets
        # An Agent's time is rounded, so that one seed gives one result.
        paces = {name: round(pace, 3) for name, pace in self._agent_paces.items()}
        table.seconds_per_move = paces | seconds_per_move(self._matches)
        table._rate(list(rated), self._results("pair"))
        return table


def _entrants(job: Job) -> set[str]:
    return set(job.pairing.names[: 2 if job.kind == "pair" else 1])


def _games_in(jobs: Iterable[Job]) -> int:
    return sum(len(job.share) for job in jobs)
