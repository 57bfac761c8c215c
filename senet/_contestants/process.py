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

from senet._base.errors import RemoteError
from senet._contestants.process_tree import ProcessTree
from senet._contestants.system import Group
from senet._exact.layers import size_text
from senet._play.bots import MAX_OUTPUT

TICK_SECONDS = 0.01
MAX_LINE = 2**16
LAST_WORDS_SECONDS = 0.5
# A tick that lasts longer was suspended, or held up, and the rest of it is not the bot's time.
LONGEST_TICK_SECONDS = 0.1
# However busy the machine, a move ends after this many times its limit.
MOST_STRETCH = 10
PAUSE_SECONDS = 2.0
ENVIRONMENT = {
    # A library's threads would start slowly, and take the other bots' cores.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # A Python bot plays alike in every locale, and in every process.
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
}
JAVA_OPTIONS = "JAVA_TOOL_OPTIONS"
JAVA_HEAP_SHARE = 0.6


class Process:
    """Lines go to its stdin and come from its stdout. The end of its stderr is kept in `output`.

    `seconds` is its clock: the time spent waiting for it, less what the machine took away.
    """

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
        self.seconds = 0.0
        self._elapsed = 0.0  # the same, with the time that it waited for a core
        self._kept_waiting = 0.0  # as the system last told it
        self._ticked_at = self._paused_until = time.perf_counter()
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
                env=_environment(memory),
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
        self._ticked_at = time.perf_counter()
        # If it has ended, no answer comes, and `receive` says why.
        with contextlib.suppress(OSError):
            if self._child.stdin:
                self._child.stdin.write(f"{line}\n".encode())

    def pause_clock(self) -> None:
        """Stop `seconds` for the next PAUSE_SECONDS."""
        self._paused_until = time.perf_counter() + PAUSE_SECONDS

    def next_line(self, is_remark: Callable[[str], bool]) -> str | None:
        """The next line that has come and is no remark, if there is one."""
        while (end := self._pending.find(b"\n", 0, MAX_LINE + 1)) >= 0:
            line = self._pending[:end].decode("utf-8-sig", "replace").strip()
            del self._pending[: end + 1]
            if not is_remark(line):
                return line
        if len(self._pending) > MAX_LINE:
            raise RemoteError("illegal", f"it wrote a line of over {MAX_LINE:,} bytes")
        return None

    def receive(
        self,
        limit: float | None,
        is_remark: Callable[[str], bool],
        step: Callable[[], object] = lambda: None,
    ) -> str:
        """Wait for `next_line`. `step()` names what it works on, and each has `limit` seconds."""
        working_on, since = step(), (self.seconds, self._elapsed)
        is_late = has_ended = False
        while (line := self.next_line(is_remark)) is None:
            if has_ended:
                raise RemoteError("exit", self._why_it_ended())
            if (latest := step()) != working_on:
                working_on, since = latest, (self.seconds, self._elapsed)
            elif is_late:  # and one more tick has brought no answer
                raise RemoteError("time", f"it took more than {limit:.3g} s")
            self._check()
            taken = max(self.seconds - since[0], (self._elapsed - since[1]) / MOST_STRETCH)
            is_late = limit is not None and taken > limit
            has_ended = not self._tick(min(TICK_SECONDS, limit / 4) if limit else TICK_SECONDS)
        self._check()
        return line

    def _tick(self, seconds: float) -> bool:
        """Wait up to that long for more of its stdout. False if no more will come."""
        was_running = self._child.poll() is None
        chunk = self._next_chunk(seconds if was_running else LAST_WORDS_SECONDS)
        self._pending += chunk or b""
        last, self._ticked_at = self._ticked_at, time.perf_counter()
        if last >= self._paused_until:
            passed = min(self._ticked_at - last, LONGEST_TICK_SECONDS)
            self.seconds, self._elapsed = self.seconds + passed, self._elapsed + passed
        return was_running if chunk is None else bool(chunk)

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
        before, self._kept_waiting = self._kept_waiting, self._tree.seconds_kept_waiting()
        if self._ticked_at >= self._paused_until:
            self.seconds -= max(0.0, self._kept_waiting - before)
        if self._memory is not None and self._tree.has_more_memory_than(self._memory):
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


def _environment(memory: int | None) -> dict[str, str]:
    environment = ENVIRONMENT | dict(os.environ)
    if memory is not None:
        # Java would size its heap for the whole machine. An -Xmx that comes later overrides this.
        heap = f"-Xmx{round(JAVA_HEAP_SHARE * memory) // 1024}k"
        environment[JAVA_OPTIONS] = f"{heap} {environment.get(JAVA_OPTIONS, '')}".strip()
    return environment


def _read_all(pipe: IO[bytes], take: Callable[[bytes], object]) -> None:
    with pipe:
        while chunk := pipe.read(MAX_LINE):
            take(chunk)
    take(b"")
