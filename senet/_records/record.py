"""Games from records and files, and back. The format's grammar is in csrc/engine/text."""

import contextlib
import os
from typing import Any, TypeVar, cast

from senet import _core
from senet._base.errors import RecordError, wrong_type
from senet._base.files import StrPath, check_path, write_atomically
from senet._core import Game, Position

G = TypeVar("G", bound=Game)

# Enough for the engine to see that a record is too long.
_MOST_READ = _core.MAX_RECORD_SIZE + 1


class NewerFormatError(RecordError):
    """The text is from a later release, and may be sound."""


def record_error(message: str, line: int, is_newer: bool) -> RecordError:
    return (NewerFormatError if is_newer else RecordError)(message, line or None)


def read_file(path: StrPath) -> bytes:
    """Bytes, because a title may be in any encoding."""
    with open(check_path(path), "rb") as file:
        return file.read(_MOST_READ)


def load(cls: type[G], path: StrPath, *, skip_forced: bool = False) -> G:
    return _read(cls, read_file(path), skip_forced)


def from_record(cls: type[G], text: str, *, skip_forced: bool = False) -> G:
    if not isinstance(text, str):
        raise wrong_type("a record", "a str (Game.load reads a file)", text)
    return _read(cls, text[:_MOST_READ].encode(errors="replace"), skip_forced)


def save(game: Game, path: StrPath) -> None:
    earlier = b""
    if os.path.isfile(check_path(path)):
        with contextlib.suppress(PermissionError):
            earlier = read_file(path)
    write_atomically(path, _core.write_save(game, None, earlier))


def _read(cls: type[G], contents: bytes, skip_forced: bool) -> G:
    skip_forced = _core.check_flag(skip_forced, "skip_forced")
    read = _core.read_record(contents)
    game = cast(G, read) if cls is Game else _replayed(cls, read)
    if skip_forced:
        game._skip_forced()
    return game


def _replayed(cls: type[G], game: Game) -> G:
    """The game as a subclass plays it, whose `__init__` gets only the arguments that matter."""
    first = "throw" if game.opening_rolls else str(game.start.turn)
    arguments: dict[str, Any] = {"rules": game.rules, "first": first}
    if game.start != Position.start(game.rules, game.start.turn):
        arguments["position"] = game.start
    if game.max_plies != _core.DEFAULT_MAX_PLIES:
        arguments["max_plies"] = game.max_plies
    if game.seed:
        arguments["seed"] = game.seed
    if game._script or not game.seed:
        arguments["rolls"] = list(game._script)
    twin = cls(**arguments)
    for move in game.history[bool(game.opening_rolls) :]:
        twin.play(move)
    if game.outcome == "resign" and game.winner is not None:
        twin.resign(game.winner.other)
    return twin
