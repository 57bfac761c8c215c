"""Trying a contestant out, as its author would before handing it in."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from senet._base.errors import IllegalMoveError, RemoteError
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import Setup, check_setup
from senet._contestants.connections import Connection
from senet._contestants.contestant import Contestant
from senet._core import DEFAULT_MAX_PLIES, LEVELS, Agent, Game, Move, Position, Rules
from senet._drawing.result import Result, counted
from senet._judging.regret import Regret, regret_in
from senet._matches.faults import KINDS, Fault, call_for, describe
from senet._matches.pairing import Pairing, Played, usual_moves
from senet._matches.result import MatchResult
from senet._matches.statistics import ENOUGH_GAMES, wilson_interval
from senet._play import plies
from senet._play.bots import as_judge, connected
from senet._play.endless import capped_words, warn_if_endless

SAMPLE_GAMES, CASES = 40, 10
SITUATIONS_SHARE = 0.25  # of the time, after one case of each
LEAST_GAMES, MOST_SAMPLED_CHOICES = 2, 2000
OUTPUT_LINES = 10
JUDGE, OPPONENTS = "the judge", LEVELS[:-1]


def _last_piece(position: Position, moves: tuple[Move, ...]) -> bool:
    return len((position.light, position.dark)[position.turn]) == 1 and not moves[0].is_pass


# What a bot's author tends to forget.
SITUATIONS: dict[str, Callable[[Position, tuple[Move, ...]], bool]] = {
    "an ordinary choice": lambda _, moves: len(moves) > 1,
    "a pass": lambda _, moves: moves[0].is_pass,
    "a backward move": lambda _, moves: moves[0].is_backward,
    "the water": lambda _, moves: any(move.is_water for move in moves),
    "only the water": lambda _, moves: all(move.is_water for move in moves),
    "bearing off": lambda _, moves: any(move.is_off for move in moves),
    "the last piece": _last_piece,
    "a winning move": lambda position, moves: any(position.after(m).is_over for m in moves),
}


@dataclass(repr=False)
class Findings(Result):
    rules: Rules
    seed: bytes
    move_time: float | None
    games_wanted: int
    load_seconds: float | None = None
    tried: dict[str, Fault | None] = field(default_factory=dict)  # by situation
    move_seconds: list[float] = field(default_factory=list)
    matches: dict[str, MatchResult] = field(default_factory=dict)  # by opponent
    regret: Regret | None = None
    # For a bot too slow for games: whether it, and each level, chose as the judge did.
    agreement: dict[str, list[bool]] = field(default_factory=dict)
    output: str = ""

    @property
    def faults(self) -> list[tuple[str, Fault]]:
        found = [(situation, fault) for situation, fault in self.tried.items() if fault]
        for opponent, result in self.matches.items():
            found += [(f"a game against {opponent}", fault) for _, fault in result._faults]
        return found

    @property
    def games(self) -> int:
        """Against each opponent."""
        return min((result.games for result in self.matches.values()), default=0)

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        times, levels = self.move_seconds, [name for name in OPPONENTS if name in self.matches]
        choices = self.agreement.get("it", [])
        return {
            "ok": not self.faults,
            "tried": list(self.tried),
            "faults": [{"situation": where, **fault._asdict()} for where, fault in self.faults],
            "load_seconds": self.load_seconds,
            "move_seconds": sum(times) / len(times) if times else None,
            "longest_move_seconds": max(times, default=None),
            "games": self.games,
            "capped": sum(result.capped for result in self.matches.values()),
            "scores": {name: self.matches[name].adjusted_win_rate for name in levels},
            "scores_ci95": {name: self.matches[name].adjusted_ci95 for name in levels},
            "regret": self.regret,
            "choices": len(choices),
            "best_share": sum(choices) / len(choices) if choices else None,
            "best_share_ci95": wilson_interval(sum(choices), len(choices)) if choices else None,
            "warnings": self._roughness(),
        }

    def _lines(self) -> Iterator[str]:
        for situation, failed in self.tried.items():
            yield f"{'FAULT' if failed else 'ok':<6}{situation}"
        if times := self.move_seconds:
            limit = f"; the limit is {1000 * self.move_time:g} ms" if self.move_time else ""
            yield ""
            yield (
                f"It loads in {self.load_seconds:.2f} s. A move takes"
                f" {1000 * sum(times) / len(times):.2f} ms on average, and"
                f" {1000 * max(times):.2f} ms at most{limit}."
            )
        yield from self._strength()
        if printed := self.output.splitlines()[-OUTPUT_LINES:]:
            yield from ("", "The last that it printed:", *(f"  {line}" for line in printed))
        different: dict[tuple[str, str], tuple[str, Fault]] = {}
        for where, fault in self.faults:
            different.setdefault((fault.kind, fault.traceback), (where, fault))
        for where, fault in different.values():
            yield from (
                "",
                *f"{KINDS[fault.kind][0].capitalize()} ({where}): {fault.message}".splitlines(),
            )
            yield from [f"To try it again: {call_for(fault)}"] if fault.record else []
            yield from fault.traceback.splitlines()
        yield from (
            "",
            "In a tournament, each such fault would lose a game." if self.faults else "No faults.",
        )

    def _strength(self) -> Iterator[str]:
        if self.matches:
            yield from (
                "",
                f"Its scores in {counted(self.games, 'game')}, with the luck taken out:",
            )
            for level in OPPONENTS:
                rate, low, high = self.matches[level]._best_estimate
                yield f"  {rate:6.1%} against {level:<6} ({low:.1%} to {high:.1%})"
            pairs = [(self.matches[name].capped, self.games) for name in OPPONENTS]
            yield from capped_words(*map(sum, zip(*pairs, strict=True)))
        if self.regret:
            yield from repr(self.regret).splitlines()
        if choices := self.agreement.get("it"):
            low, high = wilson_interval(sum(choices), len(choices))
            shares = {name: f"{np.mean(each):.0%}" for name, each in self.agreement.items()}
            others = ", ".join(f"{name} {shares[name]}" for name in OPPONENTS)
            yield ""
            yield (
                f"It plays the judge's move in {shares['it']} of {counted(len(choices), 'choice')}"
                f" (95% interval {low:.0%} to {high:.0%}). On the same choices: {others}."
            )
        yield from self._roughness()

    def _roughness(self) -> list[str]:
        if self.games == self.games_wanted or self.faults:  # a fault ends the check early
            return []
        if not (self.matches or self.agreement.get("it")):
            return ["There was no time to measure its strength. Allow more with --seconds."]
        if not self.matches:
            return ["There was no time for whole games, so this measure of strength is very rough."]
        how = "very rough" if self.games < ENOUGH_GAMES else "rough"
        return [
            f"There was time for only {self.games:,} of {self.games_wanted:,} games against each"
            f" opponent, so these figures are {how}: see their intervals."
        ]


class _OutOfTime(Exception):
    pass


def check(
    bot: Contestant,
    rules: Rules,
    games: int,
    seed: bytes,
    seconds: float,
    progress: ProgressArgument,
) -> Findings:
    """Strength is measured only for a bot that copes with every situation.

    It plays as many of the `games` as it can in about `seconds` from now.
    """
    began, findings = time.monotonic(), Findings(rules, seed, bot.move_time, games)
    setup = check_setup(rules, None, None, DEFAULT_MAX_PLIES)
    warn_if_endless(setup)
    with Progress(progress, round(seconds), "s") as bar:

        def seconds_left() -> float:
            bar.update(min(seconds, spent := time.monotonic() - began))
            return seconds - spent

        with connected([bot], seconds_left) as ([connection], output):
            assert isinstance(connection, Connection)
            checker = _Checker(connection, setup, findings, seconds_left)
            checker.try_situations()
            if not findings.faults:
                # It is the tournament's judge, so it may first learn house rules, off the clock.
                judge, waited_since = as_judge(True), time.monotonic()
                judge._prepare(setup[0])
                began += time.monotonic() - waited_since
                checker.play_games(judge)
                if not (findings.faults or findings.matches):
                    checker.sample_choices(judge)
    findings.output = output[0]
    return findings


class _Checker:
    """It keeps one process throughout, since loading may take much of the time."""

    def __init__(
        self,
        connection: Connection,
        setup: Setup,
        findings: Findings,
        seconds_left: Callable[[], float],
    ) -> None:
        self._connection, self._setup, self._findings = connection, setup, findings
        self._seconds_left = seconds_left
        short = setup[0], setup[1], 2000
        sample = Pairing(short, Agent("random"), Agent("normal"), b"check").play(
            range(SAMPLE_GAMES)
        )
        self._rows = plies.replay(short, sample.logs)
        self._rows = self._rows[np.random.default_rng(0).permutation(len(self._rows))]

    def try_situations(self) -> None:
        findings, began = self._findings, time.perf_counter()
        try:
            self._connection.load(findings.rules)
        except RemoteError as error:
            kind, message, trace = describe(error)
            findings.tried["loading"] = Fault(kind, message, "", trace, 0)
            return
        findings.load_seconds, findings.tried["loading"] = time.perf_counter() - began, None
        cases, reserve = self._cases(), (1 - SITUATIONS_SHARE) * self._seconds_left()
        for number in range(CASES):
            for situation, found in cases.items():
                has_time = self._seconds_left() > (reserve if number else 0)
                if has_time and number < len(found) and not findings.tried.get(situation):
                    self._ask(situation, *found[number])

    def play_games(self, judge: Agent) -> None:
        """In rounds against all the opponents, each as large as the time that is left allows."""
        findings, usage = self._findings, self._connection.usage
        opponents = {**{level: Agent(level) for level in OPPONENTS}, JUDGE: judge}
        fixtures = {
            name: Pairing(
                self._setup,
                self._connection,
                bot,
                findings.seed,
                ("It", name),
                True,
                judge,
                True,
            )
            for name, bot in opponents.items()
        }
        played, done = {name: Played() for name in fixtures}, 0
        pace = usage.seconds / max(1, usage.moves)
        cost = len(fixtures) * usual_moves(self._setup) * pace  # of a game against each

        def poll(_: float) -> None:
            if self._seconds_left() < 0:
                raise _OutOfTime

        with contextlib.suppress(_OutOfTime):
            while done < findings.games_wanted:
                room = int(0.6 * (left := self._seconds_left()) / max(cost, 1e-6))
                size = min(findings.games_wanted - done, room, max(ENOUGH_GAMES, 4 * done))
                if size < min(LEAST_GAMES, findings.games_wanted - done):
                    break
                games = range(done, done + size)
                parts = {name: pairing.play(games, poll) for name, pairing in fixtures.items()}
                for name, part in parts.items():
                    played[name].extend(part, games)
                done, cost = games.stop, (left - self._seconds_left()) / size
                if any(part.faults for part in parts.values()):
                    break
        if done:
            findings.matches = {x: MatchResult._of(fixtures[x], played[x], 0, None) for x in played}
            if not findings.faults:
                findings.regret = regret_in(findings.matches[JUDGE], judge)

    def sample_choices(self, judge: Agent) -> None:
        findings = self._findings
        levels = {level: Agent(level, seed=findings.seed) for level in OPPONENTS}
        for row in self._rows[self._rows["choices"] > 1][:MOST_SAMPLED_CHOICES]:
            position, roll = plies.position_of(row, findings.rules), int(row["roll"])
            if self._seconds_left() < 0 or not (
                move := self._ask("a sample choice", position, roll)
            ):
                break
            best = judge(position, roll)
            moves = {"it": move} | {name: level(position, roll) for name, level in levels.items()}
            for name, each in moves.items():
                findings.agreement.setdefault(name, []).append(each == best)

    def _ask(self, situation: str, position: Position, roll: int) -> Move | None:
        """None after a fault."""
        findings, usage = self._findings, self._connection.usage
        moves, seconds = usage.moves, usage.seconds
        try:
            move = self._connection(position, roll)
        except (RemoteError, IllegalMoveError) as error:
            kind, message, trace = describe(error)
            record = Game(position=position, rolls=[roll]).to_record()
            findings.tried[situation] = Fault(kind, message, record, trace, 0)
            return None
        findings.tried.setdefault(situation, None)
        findings.move_seconds += [max(0.0, usage.seconds - seconds)] * (usage.moves - moves)
        return move

    def _cases(self) -> dict[str, list[tuple[Position, int]]]:
        """Some of each situation that comes up under these rules."""
        cases: dict[str, list[tuple[Position, int]]] = {situation: [] for situation in SITUATIONS}
        for row in self._rows:
            position, roll = plies.position_of(row, self._findings.rules), int(row["roll"])
            moves = position.legal_moves(roll)
            for situation, found in cases.items():
                if len(found) < CASES and SITUATIONS[situation](position, moves):
                    found.append((position, roll))
        return {situation: found for situation, found in cases.items() if found}
