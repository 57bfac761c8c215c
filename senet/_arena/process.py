"""A child process within limits, which never outlives this one."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Sequence

import psutil

from senet._exact.layers import size_text
from senet._matches.faults import RemoteError
from senet._play.bots import MAX_OUTPUT

TICK_SECONDS = 0.01
FAMILY_SECONDS = 0.5  # finding a process's children takes a look at every process
MAX_LINE = 2**16
# Ends its process group once its input closes, which the end of this process does too.
WATCHDOG = ("/bin/sh", "-c", "read line; kill -9 0")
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
        self._next_check = self._next_census = 0.0
        self._watchdog = subprocess.Popen(
            WATCHDOG, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, process_group=0
        )
        try:
            self._child = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=ONE_THREAD | dict(os.environ),
                pass_fds=descriptors,
                process_group=self._watchdog.pid,
            )
        except BaseException:
            self._watchdog.communicate()
            raise
        self._family = [psutil.Process(self._child.pid)]
        pipes = self._child.stdin, self._child.stdout, self._child.stderr
        self._in, self._out, self._err = (pipe.fileno() for pipe in pipes if pipe)
        self._ready = select.poll()
        for descriptor in (self._in, self._out, self._err):
            os.set_blocking(descriptor, False)
        for descriptor in (self._out, self._err):
            self._ready.register(descriptor, select.POLLIN)

    def send(self, line: str) -> None:
        # If it has ended or does not read, no answer comes, and `receive` says why.
        with contextlib.suppress(BrokenPipeError, BlockingIOError):
            os.write(self._in, f"{line}\n".encode())

    @property
    def has_more(self) -> bool:
        """Whether something has come that `receive` has not given yet."""
        return b"\n" in self._pending

    def receive(self, limit: float | None, step: Callable[[], object] = lambda: None) -> str:
        """The next line. `step()` names what it is working on, and each has `limit` seconds."""
        working_on, since = step(), time.monotonic()
        while not self.has_more:
            tick = min(TICK_SECONDS, limit / 4) if limit else TICK_SECONDS
            now, is_open = time.monotonic(), self._read(tick)
            if self.has_more:
                break
            if len(self._pending) > MAX_LINE:
                raise RemoteError("illegal", f"it wrote a line of over {MAX_LINE:,} bytes")
            if not is_open or (self._child.poll() is not None and not self._ready.poll(0)):
                raise RemoteError("exit", self._why_it_ended())
            if (latest := step()) != working_on:
                working_on, since = latest, time.monotonic()
            elif limit and now - since > limit:
                raise RemoteError("time", f"it took more than {limit:g} s")
            self._check()
        self._check()
        line, _, self._pending = self._pending.partition(b"\n")
        return line.decode("utf-8-sig", "replace").strip()

    def note(self, text: bytes) -> None:
        self._output += text
        del self._output[: -4 * MAX_OUTPUT]

    def _read(self, seconds: float) -> bool:
        """False once its stdout has closed."""
        is_open = True
        for descriptor, _ in self._ready.poll(1000 * seconds):
            data = os.read(descriptor, MAX_LINE)
            if descriptor == self._out:
                self._pending += data
                is_open = bool(data)
            elif data:
                self.note(data)
            else:
                self._ready.unregister(descriptor)
        return is_open

    def _check(self) -> None:
        if (now := time.monotonic()) < self._next_check:
            return
        self._next_check = now + TICK_SECONDS
        self._poll()
        if self._memory is None:
            return
        if now >= self._next_census:
            self._next_census = now + FAMILY_SECONDS
            self._count_family()
        resident = 0
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                resident += member.memory_info().rss
        if resident > self._memory:
            raise RemoteError(
                "error", f"MemoryError: it took more than {size_text(self._memory)} of memory"
            )

    def _count_family(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._family[1:] = self._family[0].children(recursive=True)

    def _why_it_ended(self) -> str:
        try:
            status = self._child.wait(0.5)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        if status < 0:
            return f"it was ended by a signal: {signal.strsignal(-status)}"
        return f"it exited with status {status}"

    def end(self) -> None:
        """Kill it, and whatever it started."""
        self._count_family()
        os.killpg(self._watchdog.pid, signal.SIGKILL)
        for member in self._family:  # some may have left the group
            with contextlib.suppress(psutil.Error):
                member.kill()
        with contextlib.suppress(BlockingIOError):
            self.note(os.read(self._err, MAX_LINE))
        with self._child, self._watchdog:  # which closes the pipes, and waits
            pass
