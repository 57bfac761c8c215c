"""One bot's results in a tournament, and all of them as a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from senet._base.errors import printable
from senet._judging.regret import Regret
from senet._matches.faults import Fault, count_kinds
from senet._matches.result import MatchResult

# What a spreadsheet would run as a formula, or would change into a number, a date or a flag.
_NOT_TEXT = re.compile(
    r"\s*[-=+@].*|(?![1-9][0-9]{0,10}$)[0-9.][-0-9.,:/% e+]*|true|false", re.IGNORECASE | re.DOTALL
)


@dataclass
class Mark:
    """An unrated bot has a reason, and no figures."""

    name: str
    faults: list[Fault]
    output: str
    file: str | None = None  # the one that was taken for the bot, in a folder or a zip
    reason: str | None = None
    is_level: bool = False
    rank: int | None = None
    elo: float | None = None
    elo_ci95: tuple[float, float] | None = None
    score: float | None = None
    regret: Regret | None = None
    seconds_per_move: float | None = None
    matches: list[MatchResult] = field(default_factory=list)  # in each, it is `a`
    against_levels: dict[str, MatchResult] = field(default_factory=dict)

    @property
    def status(self) -> str:
        return "rated" if self.reason is None else "unrated"

    @property
    def games(self) -> int | None:
        return sum(result.games for result in self.matches) if self.reason is None else None

    @property
    def capped(self) -> int | None:
        return sum(result.capped for result in self.matches) if self.reason is None else None

    def figures(self) -> dict[str, Any]:
        """For the JSON."""
        names = "status", "reason", "file", "rank", "elo", "elo_ci95", "score", "games", "capped"
        return {name: getattr(self, name) for name in names} | {
            "regret": self.regret and self.regret.per_game,
            "regret_ci95": self.regret and self.regret.ci95,
            "seconds_per_move": self.seconds_per_move,
            "faults": count_kinds(self.faults),
        }


def as_csv(marks: Sequence[Mark]) -> bytes:
    """A row for each. The byte order mark tells a spreadsheet that this is UTF-8."""
    levels = [mark.name for mark in marks if mark.is_level]
    rows = [_row(mark, levels) for mark in marks]
    writer = csv.writer(text := io.StringIO())
    writer.writerows([map(_cell, rows[0]), *(map(_cell, row.values()) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _row(mark: Mark, levels: list[str]) -> dict[str, object]:
    elo_low, elo_high = mark.elo_ci95 or (None, None)
    regret_low, regret_high = mark.regret.ci95 if mark.regret else (None, None)
    scores = {name: result._best_estimate[0] for name, result in mark.against_levels.items()}
    return {
        "name": mark.name,
        "status": mark.status,
        "rank": mark.rank,
        "elo": mark.elo,
        "elo_low": elo_low,
        "elo_high": elo_high,
        "score": mark.score,
        **{f"score_against_{level}": scores.get(level) for level in levels},
        "regret": mark.regret and mark.regret.per_game,
        "regret_low": regret_low,
        "regret_high": regret_high,
        "games": mark.games,
        "capped": mark.capped,
        "seconds_per_move": mark.seconds_per_move,
        "faults": len(mark.faults),
        **{f"faults_{kind}": count for kind, count in count_kinds(mark.faults).items()},
        "file": mark.file,
        "reason": mark.reason,
    }


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:z.6f}"
    if isinstance(value, str):
        text = printable(" ".join(value.splitlines()))
        return f"'{text}" if _NOT_TEXT.fullmatch(text) else text
    return value
