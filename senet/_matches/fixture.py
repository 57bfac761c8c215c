"""Two bots, a seed and a start: all it takes to play any range of a match's games, anywhere."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from senet import _core
from senet._base.errors import BotError
from senet._base.setup import Setup, game_from_log
from senet._play.bots import Bot, bot_error, name_of, stays_in_c

# A later release's `expert` plays other games, so its logs are kept for as long as that is cheap.
MOST_LOGGED_EXPERT_GAMES = 100_000


class Played(NamedTuple):
    half_points: bytearray  # a's, for each game
    logs: list[bytes] | None


class Fixture(NamedTuple):
    setup: Setup
    a: Bot
    b: Bot
    seed: bytes
    keep_logs: bool = True

    @property
    def in_c(self) -> bool:
        return stays_in_c(self.a) and stays_in_c(self.b)

    def needs_logs(self, games: int) -> bool:
        """Whether the games must be kept, or can be played again when they are wanted."""
        agents = [bot for bot in (self.a, self.b) if stays_in_c(bot) and not bot.time_limit]
        return len(agents) < 2 or (has_expert(agents) and games <= MOST_LOGGED_EXPERT_GAMES)

    def play(self, games: range, poll: Callable[[int], object] | None = None) -> Played:
        """`poll(games finished)` is called every few hundredths of a second, and may raise."""
        setup, a, b, seed, keep_logs = self
        first, count = games.start, len(games)
        return Played(
            *_core.play_games(setup, a, b, seed, first, count, keep_logs, poll, self._blame, None)
        )

    def _blame(
        self, error: BaseException, index: int, number: int, log: bytes, sure: bool
    ) -> BotError:
        where = (
            f" in game {number}" if sure else f" for many games at once, the first game {number}"
        )
        name = name_of((self.a, self.b)[index])
        return bot_error(error, name, game_from_log(self.setup, log), where)


def has_expert(agents: Iterable[_core.Agent]) -> bool:
    return any(agent.level == "expert" for agent in agents)
