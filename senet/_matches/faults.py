"""What a bot did wrong, and when it has done so too often."""

import os
import traceback
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import senet
from senet._base.errors import IllegalMoveError, MoveTypeError, printable_lines
from senet._base.pickling import public

KINDS = ("load", "error", "illegal", "time", "exit")
MOST_IN_A_ROW = 5
MAX_MESSAGE, MAX_TRACEBACK = 1000, 8000


@public
class Fault(NamedTuple):
    """A failure that lost a game. `Game.from_record(fault.record)` has the roll in hand."""

    kind: str
    """One of "load", "error" (it raised, or ran out of memory), "illegal", "time" or "exit"."""
    message: str
    record: str
    traceback: str
    """Through the bot's own code; empty if there is none."""
    game: int
    """The game's number in its match."""


class RemoteError(RuntimeError):
    """The failure of a bot in another process."""

    def __init__(self, kind: str, message: str, traceback: str = "") -> None:
        super().__init__(kind, message, traceback)
        if traceback:
            self.add_note(traceback.rstrip())

    def __str__(self) -> str:
        return str(self.args[1])


def describe(error: BaseException) -> tuple[str, str, str]:
    """The kind, the message and the traceback of what a bot raised, or of its refused answer."""
    if isinstance(error, RemoteError):
        kind, message, trace = error.args
    else:
        report = traceback.TracebackException.from_exception(error)
        ours = os.path.dirname(senet.__file__) + os.sep, "<frozen importlib"
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        # What the engine refused was raised in none of the bot's code.
        is_answer = not report.stack and isinstance(error, IllegalMoveError | MoveTypeError)
        kind = "exit" if isinstance(error, SystemExit) else "illegal" if is_answer else "error"
        message = str(error) if is_answer else f"{type(error).__name__}: {report}"
        trace = "" if is_answer else "".join(report.format())
    return kind, printable_lines(message[:MAX_MESSAGE]), printable_lines(trace[-MAX_TRACEBACK:])


class Streaks:
    """Counts each bot's faults since it last finished a game, going by the games' numbers."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, int] = {}

    def is_out(self, bot: Hashable) -> bool:
        return self._counts.get(bot, 0) >= MOST_IN_A_ROW

    def follow(
        self, bots: tuple[Hashable, Hashable], games: range, faults: Iterable[tuple[int, Fault]]
    ) -> range:
        """Go through these games, whose faults are in order. Gives those until a bot is out."""
        next_game = games.start
        for index, fault in faults:
            if fault.game > next_game:
                self._counts |= dict.fromkeys(bots, 0)
            next_game = fault.game + 1
            self._counts[bots[index]] = self._counts.get(bots[index], 0) + 1
            if self.is_out(bots[index]):
                return range(games.start, next_game)
        if games.stop > next_game:
            self._counts |= dict.fromkeys(bots, 0)
        return games
