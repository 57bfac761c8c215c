"""A child process and all that it has started."""

import contextlib
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import psutil

CENSUS_SECONDS = 0.5  # finding a process's children takes a look at every process


class ProcessTree:
    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        self._members: list[psutil.Process] = []
        with contextlib.suppress(psutil.Error):
            self._members = [psutil.Process(child.pid)]
        self._next_census = time.monotonic() + CENSUS_SECONDS
        self._next_close_look = 0.0

    def has_more_memory_than(self, limit: int) -> bool:
        """Mapped files do not count, and memory that its processes share counts once."""
        if (now := time.monotonic()) >= self._next_census:
            self._count()
        if self._total(_resident_bytes) <= limit or now < self._next_close_look:
            return False
        is_over = self._total(_own_bytes) > limit
        self._next_close_look = now + 10 * (time.monotonic() - now)  # it walks every page
        return is_over

    def seconds_kept_waiting(self) -> float:
        """How long the child has been ready to run with no core free. Only Linux tells."""
        try:
            return int(Path(f"/proc/{self._child.pid}/schedstat").read_bytes().split()[1]) / 1e9
        except (OSError, ValueError, IndexError):
            return 0.0

    def kill(self) -> None:
        self._count()
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _total(self, measure: Callable[[psutil.Process], int]) -> int:
        total = 0
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                total += measure(member)
        return total

    def _count(self) -> None:
        self._next_census = time.monotonic() + CENSUS_SECONDS
        if self._members and self._child.poll() is None:  # or else its number may be another's
            with contextlib.suppress(psutil.Error):
                self._members[1:] = self._members[0].children(recursive=True)


def _resident_bytes(process: psutil.Process) -> int:
    """Quick to find, and never less than its own."""
    return int(process.memory_info().rss)


def _own_bytes(process: psutil.Process) -> int:
    with contextlib.suppress(OSError):
        for line in Path(f"/proc/{process.pid}/smaps_rollup").read_bytes().splitlines():
            if line.startswith(b"Pss_Anon:"):
                return 1024 * int(line.split()[1])
    memory = process.memory_info()
    if private := getattr(memory, "private", 0):  # on Windows, with pages that were never touched
        return int(min(memory.rss, private))
    return int(process.memory_full_info().uss)
