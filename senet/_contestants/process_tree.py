"""A child process and all that it has started."""

import contextlib
import subprocess
import time

import psutil

CENSUS_SECONDS = 0.5  # finding a process's children takes a look at every process


class ProcessTree:
    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self._child = child
        self._members: list[psutil.Process] = []
        with contextlib.suppress(psutil.Error):
            self._members = [psutil.Process(child.pid)]
        self._next_census = time.monotonic() + CENSUS_SECONDS

    def resident_bytes(self) -> int:
        if time.monotonic() >= self._next_census:
            self._count()
        total = 0
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    def kill(self) -> None:
        self._count()
        for member in self._members:
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _count(self) -> None:
        self._next_census = time.monotonic() + CENSUS_SECONDS
        if self._members and self._child.poll() is None:  # or else its number may be another's
            with contextlib.suppress(psutil.Error):
                self._members[1:] = self._members[0].children(recursive=True)
