"""What this machine gives the process: its cores and its memory."""

import contextlib
import os
from pathlib import Path

from senet import _core

MAX_THREADS = 1024
# How long a thread that waits for others goes without looking for Ctrl-C.
WAKE_SECONDS = 0.05


def thread_count(threads: int | None) -> int:
    """The `threads=` argument, checked; by default, every core that this process may use."""
    if threads is not None:
        return _core.check_whole(threads, "threads", 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def free_memory() -> int:
    """The bytes that are free: on the machine, and within a container's limit."""
    import psutil

    limits = [psutil.virtual_memory().available]
    for file in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", file).read_text()))
    return min(limits)
