"""Two bots, a seed and a start: all it takes to play any range of a match's games, anywhere."""

from collections.abc import Callable
from typing import NamedTuple

from senet import _core
from senet._bots import Bot, bot_error, name_of, stays_in_c
from senet._errors import BotError
from senet._setup import Setup, game_from_log


class Played(NamedTuple):
    half_points: bytearray  # a's, for each game
    logs: list[bytes] | None


class Fixture(NamedTuple):
    setup: Setup
    a: Bot
    b: Bot
    seed: bytes

    @property
    def in_c(self) -> bool:
        return stays_in_c(self.a) and stays_in_c(self.b)

    @property
    def repeatable(self) -> bool:
        """Whether a game can be played again when it is wanted, so that no log need be kept."""
        return all(stays_in_c(bot) and not bot.time_limit for bot in (self.a, self.b))

    def play(
        self, games: range, poll: Callable[[int], object] | None = None, keep_logs: bool = False
    ) -> Played:
        """`poll(games finished)` is called every few hundredths of a second, and may raise."""
        keep_logs = keep_logs or not self.repeatable
        return Played(
            *_core.play_games(*self, games.start, len(games), keep_logs, poll, self._blame)
        )

    def _blame(self, error: Exception, index: int, number: int, log: bytes, sure: bool) -> BotError:
        where = (
            f" in game {number}" if sure else f" for many games at once, the first game {number}"
        )
        name = name_of((self.a, self.b)[index])
        return bot_error(error, name, game_from_log(self.setup, log), where)
