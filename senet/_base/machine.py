"""What this machine gives the process: its cores and its memory."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator
from pathlib import Path

from senet import _core
from senet._core import MAX_THREADS

# How long a thread that waits for others goes without looking for Ctrl-C.
WAKE_SECONDS = 0.05

MEMBERSHIP, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# In versions 2 and 1 of cgroups: the limit, what is in use, and the cache in that which can go.
MEMORY_FILES = (
    ("memory.max", "memory.current", ("active_file", "inactive_file")),
    (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
)


def thread_count(threads: int | None) -> int:
    """The `threads=` argument, checked; by default, every core that this process may use."""
    if threads is not None:
        return _core.check_whole(threads, "threads", 1, MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, cpu_quota())


@functools.cache
def cpu_quota() -> int:
    """The cores' worth of time that a container or a job scheduler allows, rounded up."""
    quotas = [MAX_THREADS]
    for group in _groups("cpu"):
        for files in (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")):
            with contextlib.suppress(OSError, ValueError):
                time, period = " ".join((group / file).read_text() for file in files).split()
                quotas += [math.ceil(int(time) / int(period))] * (int(time) > 0)
    return min(quotas)


def free_memory() -> int:
    """The bytes that are free: on the machine, and in each cgroup that holds this process."""
    import psutil

    rooms = [psutil.virtual_memory().available]
    for group in _groups("memory"):
        for limit, usage, cache in MEMORY_FILES:
            with contextlib.suppress(OSError, ValueError):
                rooms.append(int((group / limit).read_text()))
                rooms[-1] -= int((group / usage).read_text())
                stats = map(str.split, (group / "memory.stat").read_text().splitlines())
                rooms[-1] += sum(int(size) for name, size in stats if name in cache)
    return max(0, min(rooms))


def _groups(controller: str) -> Iterator[Path]:
    """This process's cgroup and those around it: the limits of all of them apply."""
    with contextlib.suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                root = CGROUPS / controller if controllers else CGROUPS
                yield from (root / group for group in (own, *own.parents))
