"""A bot in a process of its own."""

from __future__ import annotations

import contextlib
import errno
import math
import numbers
import os
import shlex
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeAlias

from senet import _core
from senet._base.errors import wrong_type
from senet._base.files import StrPath, check_path
from senet._base.pickling import Saved, public
from senet._contestants import python_bots, system
from senet._contestants.connections import Connection, Launch
from senet._contestants.protocols import open_connection
from senet._core import Rules
from senet._play.bots import RemoteBot, connected

LEAST_LOAD_SECONDS = 20.0


@public
class Contestant(RemoteBot, Saved):
    """A bot that runs in a process of its own, so that a crash or a hang does not stop a match.

    It is not a sandbox: the bot can do all that you can.

    bot: a Python file, as "bot.py:name" or "bot.py" (its `choose`, or its one bot);
        or a program that speaks senet's line protocol, as a list of arguments or one path.
    move_time: the seconds that a move may take. None is no limit.
    memory: the bytes that it and its children may take, mapped files aside. None is no limit.
    load_time: the seconds that it may take to start and make its first choice; by default 20, or
        ten times `move_time` if that is more.
    folder: where it runs; by default its file's folder, and for a list the working folder.

    A match starts and ends the processes that it needs. If you call the bot yourself, its process
    lasts until `close`.
    """

    output: str
    """The last of what it has printed."""

    _launch: Launch
    _label: str

    def __init__(
        self,
        bot: StrPath | Sequence[StrPath],
        *,
        move_time: float | None = 1.0,
        memory: int | None = 2**30,
        load_time: float | None = None,
        folder: StrPath | None = None,
    ) -> None:
        limits = check_limits(move_time, load_time, memory)
        self._label, command, is_python, home = _read(bot)
        home = os.path.abspath(home if folder is None else check_path(folder, "folder"))
        if not os.path.isdir(home):
            raise FileNotFoundError(errno.ENOENT, "there is no such folder", home)
        self._launch, self.output = Launch(command, is_python, home, *limits), ""

    @classmethod
    def _of(cls, label: str, launch: Launch) -> Self:
        self = cls.__new__(cls)
        self._label, self._launch, self.output = label, launch, ""
        return self

    @property
    def __name__(self) -> str:
        return self._label

    @property
    def move_time(self) -> float | None:
        return self._launch.move_time

    @property
    def memory(self) -> int | None:
        return self._launch.memory

    def close(self) -> None:
        """End the process that a call of your own, or a Batch, started."""
        if own := vars(self).pop("_own", None):
            own.end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _connection(self, poll: Callable[[], object]) -> Connection:
        return open_connection(self._label, self._launch, poll)

    def _hear(self, output: str) -> None:
        self.output = self.trimmed(self.output + output)

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        with self._own_connection() as connection:
            connection._answer(rules, rows, actions)

    def _load(self, rules: Rules) -> None:
        """Start the process that calls of your own will use. A RemoteError says why it did not."""
        with self._own_connection() as connection:
            connection.load(rules)

    @contextlib.contextmanager
    def _own_connection(self) -> Iterator[Connection]:
        own = vars(self).get("_own") or vars(self).setdefault("_own", _OwnConnection(self))
        # `connected` turns `Stopped` back into the machine's own error.
        with own.lock, connected([own.connection]):
            try:
                yield own.connection
            except BaseException:
                own.connection.reset()  # its files may be mended before the next call
                raise
            finally:
                self.output = own.connection.output

    def __repr__(self) -> str:
        return f"<Contestant {self._label}>"

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        version, attributes = super().__getstate__()
        attributes.pop("_own", None)
        attributes["_entry"] = attributes.pop("_launch")._asdict()  # its name in every pickle
        return version, attributes

    def __setstate__(self, saved: tuple[int, dict[str, Any]]) -> None:
        super().__setstate__(saved)
        self._launch = Launch(**vars(self).pop("_entry"))


class _OwnConnection:
    """The connection for calls outside a match. It ends with its Contestant at the latest."""

    def __init__(self, contestant: Contestant) -> None:
        self.connection, self.lock = contestant._connection(lambda: None), threading.Lock()
        self.end = weakref.finalize(self, self.connection._end)


Limits: TypeAlias = tuple[float | None, float | None, int | None]


def check_limits(move_time: float | None, load_time: float | None, memory: int | None) -> Limits:
    move_time, load_time = _seconds(move_time, "move_time"), _seconds(load_time, "load_time")
    if load_time is None and move_time is not None:
        load_time = max(LEAST_LOAD_SECONDS, 10 * move_time)
    if memory is not None:
        memory = _core.check_whole(memory, "memory (in bytes)", 2**20, 2**60)
    return move_time, load_time, memory


def _seconds(seconds: object, what: str) -> float | None:
    if seconds is None:
        return None
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real):
        raise wrong_type(what, "a number of seconds", seconds)
    if seconds <= 0 or not seconds < 10**9 or math.isnan(seconds):
        raise ValueError(f"{what} must be a finite number of seconds above 0")
    return float(seconds)


def _read(bot: StrPath | Sequence[StrPath]) -> tuple[str, tuple[str, ...], bool, str]:
    """Its name, its command, whether that is a Python bot's, and its folder."""
    if isinstance(bot, list | tuple):
        if not bot:
            raise ValueError("a program's list of arguments is empty")
        command = tuple(check_path(word, "an argument") if word != "" else "" for word in bot)
        return shlex.join(command), command, False, "."
    if not isinstance(bot, str | os.PathLike):
        raise wrong_type("bot", "a file's path, or a program's list of arguments", bot)
    label = check_path(bot, "bot")
    path, name = python_bots.split_name(label)
    if not os.path.isfile(path := os.path.abspath(path)):
        raise FileNotFoundError(errno.ENOENT, "there is no such file", path)
    if python_bots.is_python(path):
        return label, (path, name or ""), True, os.path.dirname(path)
    if name or not system.is_program(path):
        raise ValueError(f"{label} is neither a .py file nor a program: give the command as a list")
    return label, (path,), False, os.path.dirname(path)
