"""Trying a contestant out, as its author would before handing it in."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from senet._base.errors import IllegalMoveError
from senet._contestants.contestant import Contestant
from senet._core import LEVELS, Game, Move, Position, Rules
from senet._judging.match_review import tally_result
from senet._judging.mistakes import Tally
from senet._judging.regret import Regret
from senet._matches.faults import Fault, RemoteError, describe
from senet._matches.match import match
from senet._matches.result import MatchResult
from senet._play.bots import as_judge, play
from senet._records import narration, reports

SAMPLE_GAMES, CASES = 200, 10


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


@dataclass
class Findings:
    rules: Rules
    seed: bytes
    load_seconds: float | None = None
    tried: dict[str, Fault | None] = field(default_factory=dict)  # by situation
    move_seconds: list[float] = field(default_factory=list)
    matches: dict[str, MatchResult] = field(default_factory=dict)  # by level
    regret: Regret | None = None
    output: str = ""

    @property
    def faults(self) -> list[tuple[str, Fault]]:
        found = [(situation, fault) for situation, fault in self.tried.items() if fault]
        for level, result in self.matches.items():
            found += [(f"a game against {level}", f) for f in result.faults[result.names[0]]]
        return found

    def to_dict(self) -> dict[str, Any]:
        times = self.move_seconds
        return reports.heading(self.rules, self.seed) | {
            "ok": not self.faults,
            "tried": list(self.tried),
            "faults": [{"situation": where, **fault._asdict()} for where, fault in self.faults],
            "load_seconds": self.load_seconds,
            "move_seconds": sum(times) / len(times) if times else None,
            "longest_move_seconds": max(times, default=None),
            "scores": {level: each.adjusted_win_rate for level, each in self.matches.items()},
            "regret": self.regret and self.regret.to_dict(),
        }


def check(bot: Contestant, rules: Rules, games: int, seed: bytes) -> Findings:
    """Strength is measured only for a bot that copes with every situation."""
    findings = Findings(rules, seed)
    _try_situations(bot, findings)
    for level in LEVELS[:-1] if not findings.faults else ():
        findings.matches[level] = match(
            bot, level, games=games, seed=seed, rules=rules, judge=True, on_fault="forfeit"
        )
    if not findings.faults:
        judge, tally = as_judge(True), Tally()
        for result in findings.matches.values():
            tally.extend(tally_result(judge, result, range(games), [0], lambda _: None))
        findings.regret = Regret._of("It", rules, seed, tally, judge)
    findings.output += bot.output
    return findings


def _try_situations(bot: Contestant, findings: Findings) -> None:
    session = bot._session(lambda: None)
    try:
        began = time.perf_counter()
        try:
            session.load(findings.rules)
        except RemoteError as error:
            kind, message, trace = describe(error)
            findings.tried["loading"] = Fault(kind, message, "", trace, 0)
            return
        findings.load_seconds, findings.tried["loading"] = time.perf_counter() - began, None
        for situation, cases in _cases(findings.rules).items():
            findings.tried[situation] = None
            for position, roll in cases:
                try:
                    session.load(findings.rules)
                    began = time.perf_counter()
                    session(position, roll)
                    findings.move_seconds.append(time.perf_counter() - began)
                except (RemoteError, IllegalMoveError) as error:
                    kind, message, trace = describe(error)
                    record = Game(position=position, rolls=[roll]).to_record()
                    findings.tried[situation] = Fault(kind, message, record, trace, 0)
                    break
    finally:
        findings.output = session._end()


def _cases(rules: Rules) -> dict[str, list[tuple[Position, int]]]:
    """Some of each situation that comes up under these rules, each from another game."""
    cases: dict[str, list[tuple[Position, int]]] = {situation: [] for situation in SITUATIONS}
    for seed in range(SAMPLE_GAMES):
        wanted = [situation for situation, found in cases.items() if len(found) < CASES]
        played = narration.plies(play("random", "random", seed=seed, rules=rules)) if wanted else []
        for situation in wanted:
            asks = [
                (before, move.roll)
                for before, move, _ in played
                if SITUATIONS[situation](before, before.legal_moves(move.roll))
            ]
            cases[situation] += [asks[seed * 7 % len(asks)]] if asks else []
    return {situation: found for situation, found in cases.items() if found}
