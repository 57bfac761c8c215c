"""What a bot did wrong."""

import importlib
import os
import traceback
from typing import NamedTuple

import senet
from senet._base.errors import IllegalMoveError, MoveTypeError, printable_lines
from senet._base.pickling import public

KINDS = ("load", "error", "illegal", "time", "exit")
# A bot that finishes none of this many games is not worth more.
TRIAL_GAMES = 20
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


def call_for(fault: Fault) -> str:
    """Python that asks the bot the same question again."""
    game = senet.Game.from_record(fault.record)
    return f"choose(senet.{game.position!r}, {game.roll})"


class RemoteError(RuntimeError):
    """The failure of a bot in another process."""

    bot = ""  # its name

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
        ours = os.path.dirname(senet.__file__) + os.sep, "<frozen importlib", importlib.__file__
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
        # What the engine refused was raised in none of the bot's code.
        is_answer = not report.stack and isinstance(error, IllegalMoveError | MoveTypeError)
        kind = "exit" if isinstance(error, SystemExit) else "illegal" if is_answer else "error"
        message = str(error) if is_answer else f"{type(error).__name__}: {report}"
        has_lines = report.stack or isinstance(error, SyntaxError)
        trace = "".join(report.format()) if has_lines else ""
    return kind, printable_lines(message[:MAX_MESSAGE]), printable_lines(trace[-MAX_TRACEBACK:])
