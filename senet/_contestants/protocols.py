"""The two ways to talk to a contestant: shared memory for Python, and lines for any program."""

import contextlib
import functools
import json
import os
import sys
from collections.abc import Callable

import numpy as np

import senet
from senet._base.errors import IllegalMoveError, RemoteError, brief
from senet._contestants import host, system
from senet._contestants.answers import Assessment
from senet._contestants.connections import Connection, Launch, Usage, as_machine_trouble
from senet._contestants.process import Process
from senet._core import ACTION_COUNT, Rules
from senet._matches.faults import KINDS
from senet._matches.statistics import Floats
from senet._play import plies
from senet._records.rules_text import rules_text

LINE_PROTOCOL = 1

# senet comes from where this process has it, and is imported before the bot's folder can hide
# anything that it needs. -B keeps the folder clean, and a mended file from going unnoticed.
HOST = (
    *(sys.executable, "-B", "-P", "-c"),
    "import sys; sys.path.insert(0, sys.argv[1]); from senet._contestants.host import main;"
    " sys.path.append(sys.path.pop(0)); main(*sys.argv[2:])",
    os.path.dirname(os.path.dirname(senet.__file__)),
)

_text_of = functools.lru_cache(256)(rules_text)


def open_connection(name: str, launch: Launch, poll: Callable[[], object]) -> Connection:
    return (PythonConnection if launch.is_python else ProgramConnection)(name, launch, poll)


class PythonConnection(Connection):
    """See `host`."""

    _is_idle = False  # whether it has told of a fault itself, and waits for the next request
    _assessment: Assessment | None = None

    def _start(self, rules: Rules) -> Process:
        root, command = self._root(), self._command()
        with as_machine_trouble():
            self._shared, name, descriptors = system.new_shared_memory(host.SHARED_BYTES)
        try:
            is_shared = str(self._launch.is_folder_shared)
            process = self._spawn((*HOST, name, root, is_shared, *command), *descriptors)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)
        self._receive(process, self._launch.load_time)
        return process

    def _ask(
        self,
        process: Process,
        rules: Rules,
        rows: plies.Plies,
        actions: memoryview,
        limit: float | None,
        usage: Usage,
    ) -> None:
        shared, unanswered = self._shared, bytes([plies.NO_ACTION])
        for first in range(0, len(rows), host.CAPACITY):
            part = rows[first : first + host.CAPACITY]
            count, moves, seconds = len(part), usage.moves, usage.seconds - process.seconds
            shared[:count] = unanswered * count

            def answered(count: int = count, moves: int = moves, seconds: float = seconds) -> int:
                done = shared.find(unanswered, 0, count) % (count + 1)  # -1 is all of them
                if moves + done > usage.moves:
                    usage.moves, usage.seconds = moves + done, seconds + process.seconds
                return done

            self._send(process, host.TIMED if limit else host.UNTIMED, rules, part)
            try:
                self._receive(process, limit, answered)
            finally:
                answered()
                actions[first : first + count] = shared[:count]

    def _assess(self, rules: Rules, rows: plies.Plies) -> tuple[Assessment, Floats] | None:
        process, launch = self.load(rules), self._launch
        if self._assessment is None:
            return None
        limit = launch.move_time and (launch.load_time or 0) + host.MOST_ASSESSED * launch.move_time
        table = np.empty((len(rows), ACTION_COUNT))
        for first in range(0, len(rows), host.MOST_ASSESSED):
            self._send(process, host.ASSESS, rules, rows[first : first + host.MOST_ASSESSED])
            self._receive(process, limit)
            part, start = table[first : first + host.MOST_ASSESSED], host.ASSESSMENTS_START
            part[:] = np.frombuffer(self._shared[start : start + part.nbytes]).reshape(part.shape)
        return self._assessment, table

    def _send(self, process: Process, verb: str, rules: Rules, rows: plies.Plies) -> None:
        self._shared[host.CAPACITY : host.CAPACITY + rows.nbytes] = rows.tobytes()
        process.send(f"{verb} {len(rows)} {_text_of(rules)}")

    def _receive(
        self, process: Process, limit: float | None, step: Callable[[], object] = lambda: None
    ) -> None:
        self._is_idle = False
        reply = process.receive(limit, self._is_remark, step)
        if not (fault := read_reply(reply)):
            return
        kind, message, trace = fault[0], *map(self._as_handed_in, fault[1:])
        self._is_idle = kind == "illegal" or (kind == "error" and bool(trace))
        raise IllegalMoveError(message) if kind == "illegal" else RemoteError(kind, message, trace)

    def _is_remark(self, line: str) -> bool:
        if line == host.LEARNING and self._process:
            self._process.pause_clock()
            return True
        if line in host.ASSESSMENTS:
            self._assessment = host.ASSESSMENTS[line]
            return True
        return self.usage.files.take(line)

    def _can_go_on(self) -> bool:
        return self._is_idle


def read_reply(reply: str) -> tuple[str, str, str] | None:
    """The kind, message and traceback of the fault that a host tells of, if it does."""
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(reply):
            case None:
                return None
            case [str(kind), str(message), str(trace)] if kind in KINDS:
                return kind, message, trace
    return "error", f"it wrote {brief(reply)} where senet's reply goes", ""


class ProgramConnection(Connection):
    """docs/protocol.md has the protocol."""

    def _start(self, rules: Rules) -> Process:
        self.usage.files.is_partial = True
        process = self._spawn(self._command())
        process.send(f"senet {LINE_PROTOCOL} {rules_text(rules)}")
        if (reply := self._receive(process, self._launch.load_time)).lower() != "ready":
            raise RemoteError("load", f"it must answer 'ready' first, not {brief(reply)}")
        return process

    def _ask(
        self,
        process: Process,
        rules: Rules,
        rows: plies.Plies,
        actions: memoryview,
        limit: float | None,
        usage: Usage,
    ) -> None:
        for index, row in enumerate(rows):
            position, roll, began = plies.position_of(row, rules), int(row["roll"]), process.seconds
            moves = ("pass" if move.is_pass else str(move) for move in position.legal_moves(roll))
            process.send(f"play {position} roll {roll} moves {' '.join(moves)}")
            action = int(position.move(roll, self._receive(process, limit)))
            if extra := process.next_line(self._is_remark):  # it would pass for the next answer
                raise RemoteError("illegal", f"it gave a second answer, {brief(extra)}")
            actions[index] = action
            usage.moves, usage.seconds = usage.moves + 1, usage.seconds + process.seconds - began

    def _receive(self, process: Process, limit: float | None) -> str:
        try:
            return process.receive(limit, self._is_remark)
        except RemoteError as error:
            if error.args[0] != "time":
                raise
            raise RemoteError("time", f"{error} (is each line ended, and flushed?)") from None

    def _is_remark(self, line: str) -> bool:
        if line.startswith("#") and self._process:
            self._process.note(f"{line}\n".encode())
        return not line or line.startswith("#")
