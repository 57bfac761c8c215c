"""The result of a match."""

from __future__ import annotations

import copy
import functools
import operator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

import senet
from senet._base.errors import NoSuchGameError, brief, wrong_type
from senet._base.pickling import Saved, public
from senet._base.setup import Setup, game_from_log
from senet._core import Agent, Game, Rules
from senet._matches.fixture import Fixture, has_expert
from senet._matches.statistics import wilson_interval
from senet._play.bots import is_agent, twin
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray


@public
class MatchResult(Saved):
    """What `match` gives. The figures are for the first bot, `a`, unless named for light."""

    names: tuple[str, str]
    """The names of `a` and `b`."""
    seed: bytes
    """The match's seed."""
    wins: int
    losses: int
    draws: int
    light_win_rate: float
    """Light's mean score, whichever bot had that side. Dark's is the rest."""

    _setup: Setup
    _half_points: bytearray
    _logs: list[bytes] | None
    _agents: tuple[Agent, ...]  # without logs: the two that play a game again when it is wanted
    _release: str

    def __init__(self) -> None:
        raise TypeError("a MatchResult comes from senet.match")

    @classmethod
    def _of(
        cls,
        fixture: Fixture,
        names: tuple[str, str],
        half_points: bytearray,
        logs: list[bytes] | None,
    ) -> Self:
        self = cls.__new__(cls)
        self.names, self.seed, self._setup = names, fixture.seed, fixture.setup
        self.losses, self.draws, self.wins = (half_points.count(points) for points in range(3))
        points = np.frombuffer(half_points, np.uint8)
        as_light, as_dark = points[::2], points[1::2]
        light = int(as_light.sum()) + 2 * len(as_dark) - int(as_dark.sum())
        self.light_win_rate = light / (2 * len(points))
        self._half_points, self._logs, self._release = half_points, logs, senet.__version__
        bots = (fixture.a, fixture.b) if logs is None else ()
        self._agents = tuple(twin(bot, bot.seed) for bot in bots if is_agent(bot))
        return self

    def _for_b(self) -> Self:
        """The same games, with every figure for the other bot."""
        other = copy.copy(self)
        other.names, other.wins, other.losses = self.names[::-1], self.losses, self.wins
        other._half_points = self._half_points.translate(bytes.maketrans(b"\0\2", b"\2\0"))
        return other

    @property
    def games(self) -> int:
        return len(self._half_points)

    @property
    def rules(self) -> Rules:
        return self._setup[0].rules

    @property
    def win_rate(self) -> float:
        """The mean score, 0 to 1: a draw counts a half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def ci95(self) -> tuple[float, float]:
        """The 95% confidence interval of `win_rate` (Wilson's), as (low, high)."""
        return wilson_interval(self.wins + self.draws / 2, self.games)

    @property
    def light_ci95(self) -> tuple[float, float]:
        """The same for `light_win_rate`."""
        return wilson_interval(self.light_win_rate * self.games, self.games)

    @functools.cached_property
    def scores(self) -> NDArray[np.float64]:
        """The score in each game, 1, 0.5 or 0, as a read-only array."""
        scores = np.frombuffer(self._half_points, np.uint8) / 2
        scores.flags.writeable = False
        return scores

    def game(self, i: int) -> Game:
        """Game number `i`, finished. Its throws are scripted, so it has no seed of its own."""
        if isinstance(i, bool) or not hasattr(i, "__index__"):
            raise wrong_type("a game's number", "a whole number", i)
        if not -self.games <= (number := operator.index(i)) < self.games:
            raise NoSuchGameError(
                f"the games are numbered 0 to {self.games - 1}, not {brief(number)}"
            )
        number %= self.games
        logs = self._logs
        if logs is None:
            if has_expert(self._agents) and self._release != senet.__version__:
                raise ValueError(
                    f"this match was too long to keep its moves, and only the expert of senet"
                    f" {self._release} can play its games again"
                )
            fixture = Fixture(self._setup, self._agents[0], self._agents[1], self.seed)
            logs, number = fixture.play(range(number, number + 1)).logs or [], 0
        return game_from_log(self._setup, logs[number])

    def __repr__(self) -> str:
        low, high = self.ci95
        drawn = f", {self.draws:,} drawn" if self.draws else ""
        return (
            f"{self.names[0]} against {self.names[1]}: {self.win_rate:.1%}"
            f" (95% interval {low:.1%} to {high:.1%});"
            f" {self.wins:,} won, {self.losses:,} lost{drawn}"
        )

    def _repr_html_(self) -> str:
        from senet._drawing import cards
        from senet._drawing.lettering import shorten

        (a, b), (low, high) = self.names, self.ci95
        sides = (
            (a, self.wins, self.win_rate, low, high),
            (b, self.losses, 1 - self.win_rate, 1 - high, 1 - low),
        )
        rows = [
            (name, f"{wins:,}", cards.rate_cell(rate), f"{least:.1%} to {most:.1%}")
            for name, wins, rate, least, most in sides
        ]
        drawn = f", {self.draws:,} drawn" if self.draws else ""
        return cards.card(
            cards.heading(f"{shorten(a, 40)} against {shorten(b, 40)}"),
            cards.table(("", "Won", "Win rate", "95% interval"), rows),
            cards.note(f"{self.games:,} games{drawn}. Rules: {rules_text(self.rules)}."),
        )

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        version, attributes = super().__getstate__()
        attributes.pop("scores", None)
        return version, attributes
