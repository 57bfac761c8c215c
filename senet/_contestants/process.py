"""A child process within limits, which never outlives this one."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from typing import IO

from senet._contestants.process_tree import ProcessTree
from senet._contestants.system import Group
from senet._exact.layers import size_text
from senet._matches.faults import RemoteError
from senet._play.bots import MAX_OUTPUT

TICK_SECONDS = 0.01
MAX_LINE = 2**16
LAST_WORDS_SECONDS = 0.5
# A library's threads would start slowly, and take the other bots' cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Process:
    """Lines go to its stdin and come from its stdout. The end of its stderr is kept in `output`."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        memory: int | None,
        poll: Callable[[], object],
        output: bytearray,
        descriptors: Sequence[int] = (),
    ) -> None:
        self._memory, self._poll, self._output = memory, poll, output
        self._pending = bytearray()
        self._next_check = 0.0
        self._group = Group()
        try:
            self._child = self._group.start(
                list(command),
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=ONE_THREAD | dict(os.environ),
                pass_fds=descriptors,
            )
        except BaseException:
            self._group.kill()
            raise
        self._tree = ProcessTree(self._child)
        # Windows cannot wait on pipes, so each has a thread. A flood of output waits in its pipe.
        self._chunks, self._has_ended = queue.Queue[bytes](4), False
        self._readers = [
            threading.Thread(target=_read_all, args=job, daemon=True)
            for job in ((self._child.stdout, self._offer), (self._child.stderr, self.note))
        ]
        for reader in self._readers:
            reader.start()

    def send(self, line: str) -> None:
        # If it has ended, no answer comes, and `receive` says why.
        with contextlib.suppress(OSError):
            if self._child.stdin:
                self._child.stdin.write(f"{line}\n".encode())

    @property
    def has_more(self) -> bool:
        """Whether something has come that `receive` has not given yet."""
        return b"\n" in self._pending

    def receive(self, limit: float | None, step: Callable[[], object] = lambda: None) -> str:
        """The next line. `step()` names what it is working on, and each has `limit` seconds."""
        working_on, since = step(), time.monotonic()
        while not self.has_more:
            tick = min(TICK_SECONDS, limit / 4) if limit else TICK_SECONDS
            now, was_running = time.monotonic(), self._child.poll() is None
            chunk = self._next_chunk(tick if was_running else LAST_WORDS_SECONDS)
            self._pending += chunk or b""
            if self.has_more or len(self._pending) > MAX_LINE:
                break
            if chunk == b"" or (chunk is None and not was_running):
                raise RemoteError("exit", self._why_it_ended())
            if (latest := step()) != working_on:
                working_on, since = latest, time.monotonic()
            elif limit and now - since > limit:
                raise RemoteError("time", f"it took more than {limit:g} s")
            self._check()
        self._check()
        line, _, self._pending = self._pending.partition(b"\n")
        if len(line) > MAX_LINE:
            raise RemoteError("illegal", f"it wrote a line of over {MAX_LINE:,} bytes")
        return line.decode("utf-8-sig", "replace").strip()

    def note(self, text: bytes) -> None:
        self._output += text
        del self._output[: -4 * MAX_OUTPUT]

    def _offer(self, chunk: bytes) -> None:
        if not self._has_ended:
            self._chunks.put(chunk)

    def _next_chunk(self, seconds: float) -> bytes | None:
        """Empty once its stdout has closed, and None if nothing has come in that time."""
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def _check(self) -> None:
        if (now := time.monotonic()) < self._next_check:
            return
        self._next_check = now + TICK_SECONDS
        self._poll()
        if self._memory is not None and self._tree.resident_bytes() > self._memory:
            raise RemoteError(
                "error", f"MemoryError: it took more than {size_text(self._memory)} of memory"
            )

    def _why_it_ended(self) -> str:
        try:
            status = self._child.wait(LAST_WORDS_SECONDS)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        if status < 0:
            return f"it was ended by a signal: {signal.strsignal(-status)}"
        return f"it exited with status {status}"

    def end(self) -> None:
        """Kill it, and whatever it started."""
        self._tree.kill()  # some may have left the group
        self._group.kill()
        self._has_ended = True
        while self._next_chunk(0) is not None:
            pass
        for reader in self._readers:
            reader.join(LAST_WORDS_SECONDS)
        self._child.stdout = self._child.stderr = None  # the readers close them
        with self._child:  # which closes its input, and waits
            pass


def _read_all(pipe: IO[bytes], take: Callable[[bytes], object]) -> None:
    with pipe:
        while chunk := pipe.read(MAX_LINE):
            take(chunk)
    take(b"")
