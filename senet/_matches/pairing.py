"""Two bots, a seed and a start: all it takes to play any range of a match's games, anywhere."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import BotError
from senet._base.setup import Setup, game_from_log
from senet._core import Agent
from senet._matches.faults import Fault, describe
from senet._matches.statistics import Floats
from senet._parallel.workers import Report
from senet._play import plies
from senet._play.bots import Bot, RemoteBot, bot_error, connected, stays_in_c

# Agents can play a game again, but that takes time, and a later release's `expert` plays other
# games. So their logs are kept for as long as that takes little memory.
MOST_LOGGED_GAMES = 100_000
JUDGED_AT_ONCE = 1024


@dataclass
class Played:
    """What came of some games, in order."""

    half_points: bytearray = field(default_factory=bytearray)  # a's
    logs: list[bytes] = field(default_factory=list)  # if they are kept
    luck: bytearray = field(default_factory=bytearray)  # if judged: a's less b's, as float64
    faults: list[tuple[int, Fault]] = field(default_factory=list)  # 0 for a's, 1 for b's
    output: tuple[str, str] = ("", "")  # what a bot in another process printed
    capped: bytearray = field(default_factory=bytearray)  # 1 for each that reached max_plies

    def scores(self) -> Floats:
        """a's, less the luck if they were judged."""
        plain = np.frombuffer(self.half_points, np.uint8) / 2
        return plain - np.frombuffer(self.luck) if self.luck else plain

    def extend(self, other: Played, games: range) -> None:
        """Add the first of the other's games, which have these numbers."""
        self.half_points += other.half_points[: len(games)]
        self.logs += other.logs[: len(games)]
        self.luck += other.luck[: 8 * len(games)]
        self.faults += [each for each in other.faults if each[1].game in games]
        self.capped += other.capped[: len(games)]
        a, b = (RemoteBot.trimmed(x + y) for x, y in zip(self.output, other.output, strict=True))
        self.output = a, b


class Pairing(NamedTuple):
    setup: Setup
    a: Bot
    b: Bot
    seed: bytes
    names: tuple[str, str] = ("a", "b")
    keep_logs: bool = True
    judge: Agent | None = None
    forfeits: bool = False

    def needs_logs(self, games: int) -> bool:
        """Whether the games must be kept, or can be played again when they are wanted."""
        agents = [bot for bot in (self.a, self.b) if stays_in_c(bot) and not bot.time_limit]
        # Two random bots play five times as fast without logs.
        is_worth_keeping = any(agent.level != "random" for agent in agents)
        return len(agents) < 2 or (is_worth_keeping and games <= MOST_LOGGED_GAMES)

    def play(self, games: range, report: Report = lambda _: None) -> Played:
        """A RemoteBot's games run side by side and end late, so its moves count toward `report`."""
        played, done = Played(), 0.0

        def report_part(count: float = 0) -> None:
            nonlocal done
            moves = max((bot._moves - before for bot, before in remote), default=0)
            under_way = moves and min(moves / usual_moves(self.setup), 0.95 * len(games))
            report(done := max(done, len(played.half_points) + count, under_way))

        size = JUDGED_AT_ONCE if self.judge else max(1, len(games))
        with connected((self.a, self.b), report_part) as (bots, output):
            remote = [(bot, bot._moves) for bot in bots if isinstance(bot, RemoteBot)]
            for first in range(0, len(games), size):
                part = games[first : first + size]
                played.extend(self._play_part(bots, part, report_part), part)
        played.output = output[0], output[1]
        return played

    def _play_part(self, bots: Sequence[Bot], games: range, report: Report) -> Played:
        failures: list[tuple[int, int, tuple[str, str, str]]] = []

        def note(index: int, error: BaseException, game: int) -> None:
            failures.append((game, index, describe(error)))

        notes = tuple(functools.partial(note, index) for index in range(2))
        half_points, logs, capped = _core.play_games(
            self.setup,
            bots[0],
            bots[1],
            self.seed,
            games.start,
            len(games),
            self.keep_logs or self.judge is not None,
            (lambda count: report(count // 2)) if self.judge else report,
            self._blame,
            notes if self.forfeits else None,
        )
        logs = logs or []
        played = Played(half_points, logs if self.keep_logs else [], capped=capped)
        for game, index, (kind, message, traceback) in sorted(failures):
            record = game_from_log(self.setup, logs[game - games.start]).to_record()
            played.faults.append((index, Fault(kind, message, record, traceback, game)))
        if self.judge:
            played.luck = self._luck(self.judge, games, logs, report)
        return played

    def _luck(self, judge: Agent, games: range, logs: list[bytes], report: Report) -> bytearray:
        """The throw on which a bot forfeits counts too, or the mean would not be 0."""
        luck = bytearray()
        for part, rows in plies.in_parts(self.setup, logs):
            done = (len(games) + part.start) // 2
            plies.judge(judge, self.setup[0].rules, rows, True, lambda _: report(done))  # noqa: B023
            luck += luck_of_a(rows, games[part.start : part.stop]).tobytes()
        return luck

    def _blame(
        self, error: BaseException, index: int, number: int, log: bytes, sure: bool
    ) -> BotError:
        where = (
            f" in game {number}" if sure else f" for many games at once, the first game {number}"
        )
        return bot_error(error, self.names[index], game_from_log(self.setup, log), where)


@functools.lru_cache(maxsize=64)
def usual_moves(setup: Setup) -> float:
    """About how many moves a side makes in a game."""
    start, by_throw, max_plies = setup
    capped = start, by_throw, min(max_plies, _core.DEFAULT_MAX_PLIES)
    logs = Pairing(capped, Agent("easy"), Agent("normal"), b"usual").play(range(16)).logs
    return max(1, sum(map(len, logs)) / len(logs) / 2)


def is_as(rows: plies.Plies, first_game: int) -> np.typing.NDArray[np.bool_]:
    """Whether `a` is the mover in each row, where the rows' game 0 is `first_game` of a match."""
    return np.asarray(plies.sides(rows) == (rows["game"].astype(np.int64) + first_game) % 2)


def luck_of_a(rows: plies.Plies, games: range) -> Floats:
    """a's luck less b's in each of these games of a match, from all of their judged rows."""
    for_a = np.where(is_as(rows, games.start), 1, -1) * plies.luck(rows)
    return np.bincount(rows["game"], for_a, len(games)).astype(np.float64)


def has_expert(agents: Iterable[Agent]) -> bool:
    return any(agent.level == "expert" for agent in agents)
