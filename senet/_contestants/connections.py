"""A contestant's process: starting it, warming it up, and starting it anew after a fault."""

from __future__ import annotations

import contextlib
import errno
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from senet._base.errors import RemoteError, printable_lines
from senet._contestants import submissions, system
from senet._contestants.file_use import FileUse
from senet._contestants.process import JAVA_OPTIONS, Process
from senet._core import Rules
from senet._play import plies
from senet._play.bots import RemoteBot, Stopped

LAST_LINES = 20
LOAD_ATTEMPTS = 3
LEAST_FREE_BYTES = 2**20

_JAVAS_NOTICE = re.compile(rf"^Picked up {JAVA_OPTIONS}: .*\n", re.MULTILINE)


class Launch(NamedTuple):
    """How to run a contestant."""

    command: tuple[str, ...]  # for a Python bot, its file or module, and its name or ""
    is_python: bool
    folder: str
    move_time: float | None
    load_time: float | None
    memory: int | None
    # A folder or a zip, of which each connection runs a copy. `folder` is then a path within that,
    # and a file in `command` is one in `folder`.
    submission: str | None = None
    # Other bots lie in `folder` too, so no file there may stand in for a library.
    is_folder_shared: bool = False


@dataclass
class Usage:
    """What a connection's bot has used so far."""

    moves: int = 0
    seconds: float = 0.0  # over those moves
    files: FileUse = field(default_factory=FileUse)


class Connection(RemoteBot):
    """One contestant for one thread. Its process starts when it is first asked.

    A failure of the machine comes out as `Stopped`, so that it is not taken for the bot's.
    """

    def __init__(self, name: str, launch: Launch, poll: Callable[[], object]) -> None:
        self._name, self._launch, self._polls = name, launch, [poll]
        self._process: Process | None = None
        self._rules: Rules | None = None
        self._printed = bytearray()
        self._cleanup, self._copy = contextlib.ExitStack(), ""
        self._load_failures: list[tuple[str, ...]] = []  # since it last loaded
        self._has_just_failed = self._is_warm = False
        self._warm_up_time = launch.load_time
        self.usage = Usage()

    @property
    def output(self) -> str:
        printed = self._printed.decode(errors="replace").replace("\r\n", "\n")
        return self.trimmed(self._as_handed_in(_JAVAS_NOTICE.sub("", printed)))

    @property
    def _moves(self) -> int:
        return self.usage.moves

    def _connection(self, poll: Callable[[], object]) -> Self:
        """A connection can be seated in turn, to keep one process through several matches."""
        self._polls.append(poll)
        return self

    def _end(self) -> str:
        self._polls.pop()
        if self._polls:
            return ""
        self.reset()
        return self.output

    def reset(self) -> None:
        """End the process, and forget its failures. Its files are read afresh when it is asked."""
        self._stop()
        self._cleanup.close()
        if self._copy:
            self.usage.files.forget(self._copy)
        self._load_failures.clear()

    def load(self, rules: Rules) -> Process:
        """A bot that keeps failing to load is not tried again, since it may fail slowly."""
        if self._rules != rules and not self._launch.is_python:  # a program is told them once
            self._stop()
        if self._process:
            return self._process
        if len(self._load_failures) < LOAD_ATTEMPTS:
            try:
                self._rules, self._is_warm = rules, self._launch.move_time is None
                process = self._start(rules)
                self._load_failures.clear()
                return process
            except (ValueError, RemoteError) as error:  # the first is a submission's
                self._stop()
                self._check_disks()
                trace = error.args[2] if isinstance(error, RemoteError) else ""
                self._load_failures.append(("load", f"it did not load: {error}", trace))
        failure = RemoteError(*self._load_failures[-1])
        failure.bot = self._name
        raise failure

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        try:
            process, asked = self.load(rules), np.frombuffer(rows, plies.ROW)
            done, limit = 0, self._launch.move_time
            while not self._is_warm and done < len(asked):
                actions[done] = self._warm_up(process, rules, asked[done : done + 1])
                done += 1
            self._ask(process, rules, asked[done:], memoryview(actions)[done:], limit, self.usage)
            self._has_just_failed = False
        except BaseException as error:
            # An error may have left the bot's state broken, and then the next move fails too.
            is_stuck = self._has_just_failed and actions[0] == plies.NO_ACTION
            if is_stuck or not self._can_go_on():
                self._stop()
            self._has_just_failed = self._process is not None
            if isinstance(error, RemoteError):
                self._check_disks()
                # With no traceback, a program's own words are all that tells why it failed.
                if not error.args[2] and (lines := self.output.splitlines()[-LAST_LINES:]):
                    words = "\n".join(["The last that it printed:", *lines])
                    error.add_note(printable_lines(words))
            raise

    def _warm_up(self, process: Process, rules: Rules, row: plies.Plies) -> int:
        """A new process's moves, up to its first real choice, may be slow: it may still be loading.

        They have what is left of the time to load. A late one is asked again, under the limit.
        """
        move_time, action, usage = self._launch.move_time, bytearray([plies.NO_ACTION]), Usage()
        assert move_time is not None
        assert self._warm_up_time is not None
        limit = max(move_time, self._warm_up_time - process.seconds)
        try:
            self._ask(process, rules, row, memoryview(action), limit, usage)
        except RemoteError as error:
            if error.args[0] != "time" or limit == move_time:
                raise
            self._warm_up_time /= 4  # a bot that always hangs is not waited for every time
            usual = f"That is the limit for its first choice; later ones have {move_time:g} s"
            raise RemoteError("time", f"{error}. {usual}") from None
        position = plies.position_of(row[0], rules)
        if len(position.legal_moves(int(row[0]["roll"]))) > 1:
            self._is_warm = True
            self._warm_up_time = min(self._warm_up_time, 3 * process.seconds + move_time)
        if usage.seconds > move_time:
            self._ask(process, rules, row, memoryview(action), move_time, self.usage)
        return action[0]

    def _spawn(self, command: tuple[str, ...], *descriptors: int) -> Process:
        launch, folder = self._launch, os.path.join(self._root(), self._launch.folder)
        try:
            self._process = Process(
                command,
                folder,
                launch.memory,
                lambda: self._polls[-1](),
                self._printed,
                descriptors,
            )
        except OSError as error:
            if system.is_machine_trouble(error):
                raise Stopped(error) from None
            name = self._as_handed_in(str(error.filename or command[0]))
            raise RemoteError("load", f"{name}: {error.strerror}") from None
        return self._process

    def _root(self) -> str:
        """The top folder of the bot's files: for a submission, of this connection's copy."""
        if self._launch.submission is None:
            return self._launch.folder
        if not os.path.isdir(self._copy):
            with as_machine_trouble(), contextlib.ExitStack() as cleanup:
                copy = cleanup.enter_context(submissions.temporary_folder())
                submissions.copy(Path(self._launch.submission), copy)
                self._cleanup, self._copy = cleanup.pop_all(), str(copy)
        return self._copy

    def _command(self) -> tuple[str, ...]:
        first, *rest = self._launch.command
        if self._launch.submission is None:
            return first, *rest
        path = os.path.normpath(os.path.join(self._root(), self._launch.folder, first))
        return path if os.path.exists(path) else first, *rest

    def _as_handed_in(self, text: str) -> str:
        """Without the folder of the copy, which would mean nothing to the bot's author."""
        return text.replace(self._copy + os.sep, "") if self._copy else text

    def _check_disks(self) -> None:
        """A bot that fails while it has no room to write is not to blame."""
        with as_machine_trouble():
            for folder in filter(os.path.isdir, (self._copy, tempfile.gettempdir())):
                if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder)

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()

    def _can_go_on(self) -> bool:
        """After a fault, whether the process can take another request."""
        return False

    def _start(self, rules: Rules) -> Process:
        raise NotImplementedError

    def _ask(
        self,
        process: Process,
        rules: Rules,
        rows: plies.Plies,
        actions: memoryview,
        limit: float | None,
        usage: Usage,
    ) -> None:
        """Write an action for each row, each within `limit` seconds, and count them in `usage`."""
        raise NotImplementedError


@contextlib.contextmanager
def as_machine_trouble() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Stopped(error) from None
