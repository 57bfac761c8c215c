"""Who plays a saved game: one line above its record, which the terminal and the widget share."""

import re
from dataclasses import dataclass

from senet._base.errors import RecordError, brief, printable
from senet._base.side import DARK, LIGHT, Side
from senet._core import LEVELS, Agent, Game
from senet._play.bots import BotLike, is_agent

FORMAT = 1
HUMAN = "human"

_TITLE = re.compile(r"\s*#\s*senet\s+play\s+([0-9]{1,9})\s*:\s*(.*)", re.IGNORECASE)
_SEATS = re.compile(r"side=(light|dark)\s+sticks=(real|seeded)\s+opponent=(.*\S)", re.IGNORECASE)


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


def read_seats(text: str) -> Seats | None:
    """None for a plain record."""
    if not (title := next(filter(None, map(_TITLE.match, text.splitlines())), None)):
        return None
    if int(title[1]) > FORMAT:
        raise RecordError("this save is from a newer release of senet: upgrade to go on")
    if not (found := _SEATS.match(title[2])):
        example = "side=dark sticks=seeded opponent=hard"
        raise RecordError(f"who plays is written as {example!r}, not {brief(title[2])}")
    side, sticks, opponent = found.groups()
    return Seats(opponent, DARK if side.lower() == "dark" else LIGHT, sticks.lower() == "real")


def with_seats(game: Game, seats: Seats) -> str:
    sticks = "real" if seats.real_sticks else "seeded"
    title = f"# senet play {FORMAT}: side={seats.side} sticks={sticks} opponent={seats.opponent}"
    return f"{printable(title)}\n{game.to_record()}"
