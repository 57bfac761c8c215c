"""What a bot did wrong."""

import importlib
import os
import traceback
from typing import NamedTuple

import senet
from senet._base.errors import IllegalMoveError, MoveTypeError, RemoteError, printable_lines
from senet._base.pickling import public

#: Each kind of fault, with what reports call one of them and several.
KINDS = {
    "load": ("failure to load", "failures to load"),
    "error": ("error", "errors"),
    "illegal": ("illegal move", "illegal moves"),
    "time": ("late move", "late moves"),
    "exit": ("crash", "crashes"),
}
# A bot that finishes none of this many games plays no more.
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
    """The frames in the bot's own code; empty if there are none."""
    game: int
    """The game's number in its match."""


def call_for(fault: Fault) -> str:
    """Python that asks the bot the same question again."""
    game = senet.Game.from_record(fault.record)
    position = repr(game.position).replace("Rules(", "senet.Rules(")
    return f"choose(senet.{position}, {game.roll})"


def count_kinds(faults: list[Fault]) -> dict[str, int]:
    return {kind: sum(fault.kind == kind for fault in faults) for kind in KINDS}


def describe_faults(name: str, faults: list[Fault]) -> str:
    counts = count_kinds(faults).items()
    kinds = ", ".join(f"{count:,} {KINDS[kind][count > 1]}" for kind, count in counts if count)
    first = faults[0].message.partition("\n")[0]
    return f"{name} has faults ({kinds}). The first: {first}"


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
