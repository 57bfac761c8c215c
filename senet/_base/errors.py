"""The exceptions, and the wording that many messages share."""

import re
import reprlib
from collections.abc import Sequence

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
    """A bot raised, or gave an illegal move: that is the `__cause__`.

    `Game.from_record(error.record)` has the position and the roll that the bot was asked about.
    """

    def __init__(self, message: str, record: str = "") -> None:
        super().__init__(message)
        self.record = record


@public
class NoSuchGameError(IndexError, ValueError):
    """A wrong value, as everywhere in senet, and a wrong index, as everywhere in Python."""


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
    import difflib

    near = difflib.get_close_matches(word[:60].lower(), words, n=1)
    if "=" in word or ":" in word:  # a hint would drop the settings that follow the name
        near = []
    hint = f"did you mean {near[0]!r}?" if near else "it must be one of"
    choices = ", ".join(words)
    return f"unknown {what} {brief(word)}: {hint} " + (f"(Choices: {choices})" if near else choices)


def wrong_type(what: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{what} must be {expected}, not {type(value).__name__}")


def missing_extra(error: ImportError, feature: str, extra: str) -> ImportError:
    """The error to raise when an optional library could not be imported."""
    return ImportError(
        f"{feature} needs the `{extra}` extra ({error}). In senet's folder, run:"
        f' pip install -e ".[{extra}]"'
    )
