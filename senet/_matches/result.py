"""The result of a match."""

from __future__ import annotations

import copy
import functools
import operator
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

import senet
from senet._base.errors import NoSuchGameError, brief, wrong_type
from senet._base.pickling import public
from senet._base.progress import ProgressArgument, preparing
from senet._base.setup import Setup, game_from_log
from senet._core import Agent, Game, Rules
from senet._drawing import cards
from senet._drawing.lettering import shorten
from senet._drawing.result import Result
from senet._matches.arrays import Games, to_arrays
from senet._matches.faults import Fault, count_kinds, describe_faults
from senet._matches.pairing import Pairing, Played, has_expert
from senet._matches.sprt import SPRT, RunningTest, progress_text
from senet._matches.statistics import (
    ENOUGH_GAMES,
    Floats,
    mean_score,
    score_interval,
    sequential_interval,
    wilson_interval,
)
from senet._networks.network import Network
from senet._parallel.workers import Report
from senet._play.bots import Bot, JudgeLike, as_judge, is_agent, name_of, reseeded
from senet._play.endless import capped_words
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray


@public
class MatchResult(Result):
    """What `match` gives. Every figure is the first bot's, `a`'s, unless its name has `light`."""

    names: tuple[str, str]
    """The names of `a` and `b`."""
    seed: bytes
    """The match's seed."""
    wins: int
    losses: int
    draws: int
    capped: int
    """How many of the draws are games that reached `max_plies`."""
    light_win_rate: float
    """Light's mean score, whichever bot had that side. Dark's is the rest."""

    # Pickles may lack those that have a default.
    judge: str | None = None
    """The judge's name, if there was one."""
    until: SPRT | None = None
    verdict: Literal["above", "below"] | None = None
    """Whether the score is `until`'s higher one or its lower; None if the games ran out first."""
    llr: float | None = None
    """`until`'s log-likelihood ratio at the end."""
    unplayed: int = 0
    """The games that were dropped because the first 20 all had faults. No figure counts them."""

    _setup: Setup
    _half_points: bytearray
    _logs: list[bytes] | None
    _agents: tuple[Agent, ...]  # without logs: the two that play a game again when it is wanted
    _release: str
    _luck: bytes | bytearray = b""
    _faults: tuple[tuple[int, Fault], ...] = ()
    _output: tuple[str, str] = ("", "")
    _judge: Agent | None = None  # a pickle keeps a level or a network, but no table or model
    _bots: tuple[Bot | None, ...] = (None, None)  # likewise
    _is_turned: bool = False  # then b is light in game 0
    _forfeited_unplayed: int = 0  # release 0.2 scored the unplayed games, and they come last

    def __init__(self) -> None:
        raise TypeError("a MatchResult comes from senet.match")

    @classmethod
    def _of(cls, pairing: Pairing, played: Played, unplayed: int, sprt: RunningTest | None) -> Self:
        self, half_points = cls.__new__(cls), played.half_points
        self.names, self.seed, self._setup = pairing.names, pairing.seed, pairing.setup
        self.losses, self.draws, self.wins = (half_points.count(points) for points in range(3))
        points = np.frombuffer(half_points, np.uint8)
        as_light, as_dark = points[::2], points[1::2]
        light = int(as_light.sum()) + 2 * len(as_dark) - int(as_dark.sum())
        self.light_win_rate = light / (2 * len(points))
        self.capped, self._bots = played.capped.count(1), (pairing.a, pairing.b)
        self._half_points, self._release = half_points, senet.__version__
        self._logs = played.logs if pairing.keep_logs else None
        bots = () if pairing.keep_logs else (pairing.a, pairing.b)
        self._agents = tuple(reseeded(bot, bot.seed) for bot in bots if is_agent(bot))
        self._faults, self._output, self.unplayed = tuple(played.faults), played.output, unplayed
        if pairing.judge:
            self.judge, self._luck = name_of(pairing.judge), played.luck
            self._judge = pairing.judge
        if sprt:
            self.until, self.verdict, self.llr = sprt.test, sprt.verdict, sprt.llr
        return self

    def _for_b(self) -> Self:
        """The same games, with every figure for the other bot."""
        other = copy.copy(self)
        other._judge, other._bots = self._judge, self._bots[::-1]
        other.names, other.wins, other.losses = self.names[::-1], self.losses, self.wins
        other._half_points = self._half_points.translate(bytes.maketrans(b"\0\2", b"\2\0"))
        other._luck = (-np.frombuffer(self._luck)).tobytes()
        other._faults = tuple((1 - index, fault) for index, fault in self._faults)
        other._output, other._is_turned = self._output[::-1], not self._is_turned
        return other

    @property
    def games(self) -> int:
        return len(self._half_points)

    @property
    def _played_games(self) -> int:
        return self.games - self._forfeited_unplayed

    @property
    def rules(self) -> Rules:
        return self._setup[0].rules

    @property
    def win_rate(self) -> float:
        """The mean score, 0 to 1: a draw counts a half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def ci95(self) -> tuple[float, float]:
        """The 95% confidence interval of `win_rate` (Wilson's), as (low, high).

        With `until` it is wider, since the games so far decide when such a match stops.
        """
        interval = wilson_interval(self.wins + self.draws / 2, self.games)
        return sequential_interval(self.win_rate, interval) if self.until else interval

    @property
    def light_ci95(self) -> tuple[float, float]:
        """The 95% confidence interval of `light_win_rate`, as (low, high)."""
        return wilson_interval(self.light_win_rate * self.games, self.games)

    @functools.cached_property
    def scores(self) -> Floats:
        """The score in each game, 1, 0.5 or 0, as a read-only array."""
        scores = np.frombuffer(self._half_points, np.uint8) / 2
        scores.flags.writeable = False
        return scores

    @functools.cached_property
    def adjusted_scores(self) -> Floats | None:
        """With a judge, each score less the luck of its throws. One may lie outside 0 to 1."""
        if not self._luck:
            return None
        scores = self.scores - np.frombuffer(self._luck)
        scores.flags.writeable = False
        return scores

    @property
    def adjusted_win_rate(self) -> float | None:
        """With a judge, the mean score with the luck taken out: a more precise `win_rate`."""
        return None if self.adjusted_scores is None else mean_score(self.adjusted_scores)

    @property
    def adjusted_ci95(self) -> tuple[float, float] | None:
        """The 95% confidence interval of `adjusted_win_rate`, as (low, high)."""
        if (scores := self.adjusted_scores) is None:
            return None
        interval = score_interval(scores)
        return sequential_interval(mean_score(scores), interval) if self.until else interval

    @property
    def _best_estimate(self) -> tuple[float, float, float]:
        """The score and its interval: adjusted, if there was a judge."""
        rate = self.win_rate if self.adjusted_win_rate is None else self.adjusted_win_rate
        return rate, *(self.adjusted_ci95 or self.ci95)

    @property
    def faults(self) -> dict[str, list[Fault]]:
        """With `on_fault="forfeit"`, each bot's faults, by its name. Namesakes share a list."""
        return {
            name: [fault for index, fault in self._faults if self.names[index] == name]
            for name in self.names
        }

    @property
    def output(self) -> dict[str, str]:
        """The last of what each `Contestant` printed, by its name."""
        pairs = list(zip(self.names, self._output, strict=True))
        return {name: "".join(text for each, text in pairs if each == name) for name in self.names}

    def game(self, i: int) -> Game:
        """Game number `i`, finished. Its throws are scripted, so it has no seed of its own.

        A forfeit shows as a resignation.
        """
        if isinstance(i, bool | np.bool_) or not hasattr(i, "__index__"):
            raise wrong_type("a game's number", "a whole number", i)
        if not -self.games <= (number := operator.index(i)) < self.games:
            raise NoSuchGameError(
                f"the games are numbered 0 to {self.games - 1}, not {brief(number)}"
            )
        number %= self.games
        [log] = self._logs_of(range(number, number + 1))
        game = game_from_log(self._setup if log else (self._setup[0], False, self._setup[2]), log)
        if not game.is_over and (points := self._half_points[number]) != 1:
            game.resign((number + self._is_turned + points // 2) % 2)
        return game

    def to_arrays(
        self,
        *,
        judge: JudgeLike | None = None,
        threads: int | None = None,
        progress: ProgressArgument = None,
    ) -> dict[str, NDArray[Any]]:
        """The games as flat columns, with a row for each ply: docs/arrays.md lists them.

        judge: adds its values. The default is the match's own, if any; False leaves them out.
        """
        if judge is None and self.judge and not self._judge:
            raise ValueError(
                f"a pickle does not keep the judge {self.judge}: pass it as judge=, or False"
            )
        agent = self._judge
        if judge is not None:
            agent = None if judge is False else as_judge(judge, "judge")
        games = Games(self._setup, self._half_points, self._is_turned, self._logs_of)
        with preparing(progress):
            return to_arrays(games, agent, threads, progress)

    def _logs_of(self, games: range, report: Report = lambda _: None) -> list[bytes]:
        if self._logs is not None:
            return self._logs[games.start : games.stop]
        if has_expert(self._agents) and self._release != senet.__version__:
            raise ValueError(
                f"this match was too long to keep its moves, and only the expert of senet"
                f" {self._release} can play its games again"
            )
        pairing = Pairing(self._setup, self._agents[0], self._agents[1], self.seed)
        return pairing.play(games, report).logs

    def _origin(self) -> tuple[Rules, bytes]:
        return self.rules, self.seed

    def _figures(self) -> dict[str, Any]:
        names = (
            *("games", "wins", "losses", "draws", "capped", "win_rate", "ci95", "light_win_rate"),
            *("light_ci95", "judge", "adjusted_win_rate", "adjusted_ci95", "verdict", "llr"),
            "unplayed",
        )
        return {
            **dict(zip("ab", self.names, strict=True)),
            **{name: getattr(self, name) for name in names},
            "until": self.until and vars(self.until),
            "faults": {name: count_kinds(each) for name, each in self.faults.items()},
        }

    def _lines(self) -> list[str]:
        low, high = self.ci95
        drawn = f", {self.draws:,} drawn" if self.draws else ""
        plain = (
            f"{self.win_rate:.1%} (95% interval {low:.1%} to {high:.1%});"
            f" {self.wins:,} won, {self.losses:,} lost{drawn}"
        )
        lines = [plain]
        if self.judge:
            rate, low, high = self._best_estimate
            lines = [
                f"{rate:.2%} with the luck taken out (95% interval {low:.2%} to {high:.2%})",
                f"as played: {plain}",
            ]
        lines[0] = f"{self.names[0]} against {self.names[1]}: {lines[0]}"
        return lines

    def _remarks(self) -> list[str]:
        remarks = capped_words(self.capped, self.games)
        if self.judge and self.games < ENOUGH_GAMES:
            remarks.append(
                f"Too few games to trust the adjusted interval: play {ENOUGH_GAMES} or more."
            )
        if test := self.until:
            low, high = f"{test.low:.2%}", f"{test.high:.2%}"
            words = {
                "above": f"above: the score is {high} rather than {low}",
                "below": f"below: the score is {low} rather than {high}",
                None: f"no verdict between {low} and {high}",
            }[self.verdict]
            ratio = progress_text(test, self.llr or 0)
            remarks.append(f"SPRT {words}, after {self.games:,} games; {ratio}")
        remarks += [describe_faults(name, each) for name, each in self.faults.items() if each]
        if self.unplayed:
            fate = "forfeited unplayed" if self._forfeited_unplayed else "not played"
            remarks.append(f"After those faults, the other {self.unplayed:,} games were {fate}.")
        return remarks

    def _card(self) -> tuple[str, ...]:
        (a, b), (rate, low, high) = self.names, self._best_estimate
        sides = (a, self.wins, rate, low, high), (b, self.losses, 1 - rate, 1 - high, 1 - low)
        style = ".2%" if self.judge else ".1%"
        rows = [
            (name, f"{wins:,}", cards.rate_cell(rate, style), f"{least:{style}} to {most:{style}}")
            for name, wins, rate, least, most in sides
        ]
        drawn = f", {self.draws:,} drawn" if self.draws else ""
        title = "Score, less luck" if self.judge else "Win rate"
        return (
            cards.heading(f"{shorten(a, 40)} against {shorten(b, 40)}"),
            cards.table(("", "Won", title, "95% interval"), rows),
            cards.note(f"{self.games:,} games{drawn}. Rules: {rules_text(self.rules)}."),
        )

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        version, attributes = super().__getstate__()
        for cached in ("scores", "adjusted_scores"):
            attributes.pop(cached, None)
        if self._judge and not _is_portable(self._judge):
            del attributes["_judge"]
        attributes["_bots"] = tuple(bot if _is_portable(bot) else None for bot in self._bots)
        return version, attributes

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        if "capped" not in saved[1]:  # release 0.2 did not count them
            self._forfeited_unplayed = self.unplayed
            drawn = np.flatnonzero(self.scores[: self._played_games] == 0.5)
            self.capped = len(drawn)
            if self.rules.hit == "remove" and self._logs is not None:
                self.capped = sum(
                    self.game(number).outcome == "ply_cap" for number in drawn.tolist()
                )
            elif self.rules.hit == "remove":
                again = Pairing(self._setup, self._agents[0], self._agents[1], self.seed)
                self.capped = sum(again._replace(keep_logs=False).play(range(self.games)).capped)


def _is_portable(bot: object) -> bool:
    """Whether it is small, and unpickles anywhere."""
    return type(bot) is Agent and (bot.level is not None or type(bot.evaluator) is Network)
