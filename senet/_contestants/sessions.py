"""Asking a contestant's process for moves, and starting it anew after a fault."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import senet
from senet._base.errors import IllegalMoveError, brief, printable_lines
from senet._contestants import host, system
from senet._contestants.process import Process
from senet._core import Rules
from senet._matches.faults import KINDS, RemoteError
from senet._play import plies
from senet._play.bots import Relay
from senet._records.rules_text import rules_text

PROTOCOL = 1
LAST_LINES = 20

# senet comes from where this process has it, and is imported before the bot's folder can hide
# anything that it needs. -B keeps the folder clean, and a mended file from going unnoticed.
HOST = (
    *(sys.executable, "-B", "-P", "-c"),
    "import sys; sys.path.insert(0, sys.argv[1]); from senet._contestants.host import main;"
    " sys.path.append(sys.path.pop(0)); main(*sys.argv[2:])",
    os.path.dirname(os.path.dirname(senet.__file__)),
)

_text_of = functools.lru_cache(256)(rules_text)


class Entry(NamedTuple):
    """How to run a contestant."""

    command: tuple[str, ...]  # for a Python bot, its file and its name or ""
    is_python: bool
    folder: str
    move_time: float | None
    load_time: float | None
    memory: int | None


class Session(Relay):
    """One contestant for one thread. Its process starts when it is first asked."""

    def __init__(self, entry: Entry, poll: Callable[[], object]) -> None:
        self._entry, self._poll = entry, poll
        self._process: Process | None = None
        self._rules: Rules | None = None
        self._load_failure: tuple[str, ...] = ()
        self._printed = bytearray()

    @staticmethod
    def of(entry: Entry, poll: Callable[[], object]) -> Session:
        return (PythonSession if entry.is_python else ProgramSession)(entry, poll)

    @property
    def output(self) -> str:
        return self.trimmed(self._printed.decode(errors="replace").replace("\r\n", "\n"))

    def _answer(self, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        try:
            self._ask(self.load(rules), rules, rows, actions)
        except BaseException as error:
            self._stop()
            # With no traceback, a program's own words are all that tells why it failed.
            is_bare = isinstance(error, RemoteError) and not error.args[2]
            if is_bare and (lines := self.output.splitlines()[-LAST_LINES:]):
                error.add_note(printable_lines("\n".join(["The last that it printed:", *lines])))
            raise

    def load(self, rules: Rules) -> Process:
        """A bot that has failed to load would only fail again, and maybe slowly."""
        if self._rules != rules and not self._entry.is_python:  # a program is told them once
            self._stop()
        if not self._process and not self._load_failure:
            try:
                self._rules = rules
                self._start(rules)
            except (OSError, RemoteError) as error:
                self._stop()
                trace = error.args[2] if isinstance(error, RemoteError) else ""
                self._load_failure = "load", f"it did not load: {error}", trace
        if not self._process:
            raise RemoteError(*self._load_failure)
        return self._process

    def forgive(self) -> None:
        """Let a bot that failed to load try again."""
        self._load_failure = ()

    def _spawn(self, command: tuple[str, ...], *descriptors: int) -> Process:
        entry = self._entry
        self._process = Process(
            command, entry.folder, entry.memory, self._poll, self._printed, descriptors
        )
        return self._process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end()

    def _end(self) -> str:
        self._stop()
        return self.output

    def _start(self, rules: Rules) -> None:
        raise NotImplementedError

    def _ask(self, process: Process, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        raise NotImplementedError


class PythonSession(Session):
    """See `host`."""

    def _start(self, rules: Rules) -> None:
        self._shared, name, descriptors = system.new_shared_memory(host.SHARED_BYTES)
        try:
            process = self._spawn((*HOST, name, *self._entry.command), *descriptors)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)
        self._check(process.receive(self._entry.load_time))

    def _ask(self, process: Process, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        shared, size, unanswered = self._shared, plies.ROW.itemsize, bytes([plies.NO_ACTION])
        for first in range(0, len(actions), host.CAPACITY):
            count = min(host.CAPACITY, len(actions) - first)
            shared[:count] = unanswered * count
            shared[host.CAPACITY : host.CAPACITY + count * size] = rows[
                first * size : (first + count) * size
            ]
            process.send(f"{count} {_text_of(rules)}")
            try:
                self._check(
                    process.receive(self._entry.move_time, lambda: shared.find(unanswered, 0))
                )
            finally:
                actions[first : first + count] = shared[:count]

    @staticmethod
    def _check(reply: str) -> None:
        fault: object = reply
        with contextlib.suppress(ValueError, RecursionError):
            fault = json.loads(reply)
        match fault:
            case None:
                return
            case [str(kind), str(message), str(trace)] if kind in KINDS:
                if kind == "illegal" and not message.startswith("a move must be"):
                    raise IllegalMoveError(message)
                raise RemoteError(kind, message, trace)
        raise RemoteError("error", f"it wrote {brief(reply)} where senet's reply goes")


class ProgramSession(Session):
    """docs/protocol.md has the protocol."""

    def _start(self, rules: Rules) -> None:
        process = self._spawn(self._entry.command)
        process.send(f"senet {PROTOCOL} {rules_text(rules)}")
        if (reply := self._reply(process, self._entry.load_time)).lower() != "ready":
            raise RemoteError("load", f"it must answer 'ready' first, not {brief(reply)}")

    def _ask(self, process: Process, rules: Rules, rows: bytearray, actions: bytearray) -> None:
        for index, row in enumerate(np.frombuffer(rows, plies.ROW)):
            position, roll = plies.position_of(row, rules), int(row["roll"])
            moves = ("pass" if move.is_pass else str(move) for move in position.legal_moves(roll))
            process.send(f"play {position} roll {roll} moves {' '.join(moves)}")
            action = int(position.move(roll, self._reply(process, self._entry.move_time)))
            while process.has_more:  # which would be taken for the next answer
                if self._is_answer(process, extra := process.receive(None)):
                    raise RemoteError("illegal", f"it gave a second answer, {brief(extra)}")
            actions[index] = action

    def _reply(self, process: Process, limit: float | None) -> str:
        began = time.monotonic()
        while True:
            left = limit and limit - (time.monotonic() - began)
            try:
                if left is not None and left <= 0:
                    raise RemoteError("time", "")
                line = process.receive(left)
            except RemoteError as error:
                if error.args[0] != "time":
                    raise
                advice = "(is each line ended, and flushed?)"
                raise RemoteError("time", f"it took more than {limit:g} s {advice}") from None
            if self._is_answer(process, line):
                return line

    @staticmethod
    def _is_answer(process: Process, line: str) -> bool:
        if line.startswith("#"):
            process.note(f"{line}\n".encode())
        return bool(line) and not line.startswith("#")
