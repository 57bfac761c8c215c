"""The exceptions, and the wording that many messages share."""

import re
import reprlib
from collections.abc import Sequence

from senet import _core
from senet._base.pickling import public

# What XML cannot hold, and what would steer a terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@public
class IllegalMoveError(ValueError):
    """A move that the rules bar. `reason` names the rule, as in "own_piece"."""

    def __init__(self, message: str, reason: str = "bad_move") -> None:
        super().__init__(message)
        self.reason = reason


class MoveTypeError(TypeError):
    """What was given as a move is of no type that can name one."""


@public
class RecordError(ValueError):
    """A record that cannot be read. `line` counts from 1; None if no one line is at fault."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"line {line}: {message}")
        self.line = line


@public
class BotError(RuntimeError):
    """A bot raised an exception or gave an illegal move. `__cause__` is that error.

    `Game.from_record(error.record)` has the position and the roll that the bot was asked about.
    """

    def __init__(self, message: str, record: str = "") -> None:
        super().__init__(message)
        self.record = record


class RemoteError(RuntimeError):
    """The failure of a bot in another process."""

    bot = ""  # its name

    def __init__(self, kind: str, message: str, traceback: str = "") -> None:
        super().__init__(kind, message, traceback)
        if traceback:
            self.add_note(traceback.rstrip())

    def __str__(self) -> str:
        return str(self.args[1])


@public
class NoSuchGameError(IndexError, ValueError):
    """A match has no game of that number. It is both a ValueError and an IndexError."""


def printable(words: str) -> str:
    """A user's text, safe for a terminal or a page."""
    return _UNPRINTABLE.sub("\ufffd", words)


def printable_lines(text: str) -> str:
    return "\n".join(printable(line.expandtabs()) for line in text.splitlines())


def brief(value: object) -> str:
    """A repr that fits in a message, whatever the size of the value."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def unknown(what: str, word: str, words: Sequence[str]) -> str:
    """A message for a word that is not among `words`, with the one that was probably meant."""
    return _core.unknown(what, word, tuple(map(printable, words)))


def wrong_type(what: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {expected}, not {type(value).__name__}")


def missing_extra(error: ImportError, feature: str, extra: str) -> ImportError:
    """The error to raise when an optional library could not be imported."""
    return ImportError(
        f"{feature} needs the `{extra}` extra ({error}). In senet's folder, run:"
        f' pip install -e ".[{extra}]"'
    )
