"""Who plays a saved game: one line above its record, which the terminal and the widget share."""

from dataclasses import dataclass

from senet import _core
from senet._base.errors import printable
from senet._base.side import LIGHT, Side
from senet._core import LEVELS, Agent, Game
from senet._play.bots import BotLike, is_agent

HUMAN = "human"


@dataclass(frozen=True)
class Seats:
    opponent: str = "normal"  # as the command line names it
    side: Side = LIGHT
    real_sticks: bool = False

    @property
    def is_built_in(self) -> bool:
        """Whether a save may choose this opponent: a file must not choose code to run."""
        level, colon, depth = self.opponent.lower().partition(":")
        return level in (*LEVELS, HUMAN) and (not colon or depth.isdecimal())

    def built_in_opponent(self) -> BotLike | None:
        level, _, depth = self.opponent.lower().partition(":")
        return None if level == HUMAN else Agent(level, depth=int(depth)) if depth else level


def opponent_text(bot: BotLike | None) -> str:
    if bot is None or isinstance(bot, str):
        return bot or HUMAN
    if is_agent(bot) and bot.level and not bot.time_limit:
        return bot.level if bot.depth == Agent(bot.level).depth else f"{bot.level}:{bot.depth}"
    return "a bot in a notebook"


def read_save(contents: bytes) -> tuple[Game, Seats | None]:
    """A plain record has no seats."""
    game, seats = _core.read_record(contents), _core.read_seats(contents)
    return game, None if seats is None else Seats(*seats)


def write_save(game: Game, seats: Seats, earlier: bytes = b"") -> bytes:
    """If `earlier` is a record of the same game, its titles and comments are kept."""
    stated = printable(seats.opponent), seats.side, seats.real_sticks
    return _core.write_save(game, stated, earlier)
