"""What the expert has learned of house rules, kept in memory and in a folder.

Each thing is made once, however many threads and processes want it: the others wait. Making it
again gives the same bytes, so a folder that is damaged or cannot be written costs only time.
"""

from __future__ import annotations

import contextlib
import contextvars
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from senet import _core
from senet._base.files import write_atomically
from senet._base.machine import WAKE_SECONDS
from senet._base.progress import Progress, ProgressArgument
from senet._core import Rules
from senet._records.rules_text import rules_text

T = TypeVar("T")

MAX_BYTES = 2**29  # in the folder
MOST_IN_MEMORY = 64
LARGEST_PARCEL = 2**22  # anything larger is quicker made again than sent with every task
LONGEST_WAIT_SECONDS = 600  # for another process, which may have been suspended
PREFIX = "expert-"


class Recipe(NamedTuple, Generic[T]):
    """It pickles, so that a worker can ask for the thing."""

    rules: Rules
    suffix: str
    make: Callable[[Rules, ProgressArgument], bytes]
    read: Callable[[Rules, bytes], T]  # raises ValueError if the bytes are damaged


#: For a worker: by recipe, its bytes, or None if the worker is to make it itself.
Parcels = Mapping[Recipe[Any], bytes | None]


class Missing(BaseException):
    """A worker needs what only its caller may make. The recipe is the argument."""


class _Task(NamedTuple):
    poll: Callable[[], object] = lambda: None
    parcels: Parcels | None = None


_task = contextvars.ContextVar("task", default=_Task())  # noqa: B039 - it is immutable
_in_memory: dict[Recipe[Any], tuple[Any, bytes | None]] = {}  # with its parcel; the oldest first
_locks: dict[tuple[int, Recipe[Any]], threading.Lock] = {}  # by process, as a fork copies them


@contextlib.contextmanager
def in_task(poll: Callable[[], object], parcels: Parcels | None = None) -> Iterator[None]:
    """In this block, making and waiting call `poll`, which stops them by raising.

    With `parcels`, whatever is neither among them nor in the cache is `Missing`.
    """
    token = _task.set(_Task(poll, parcels))
    try:
        yield
    finally:
        _task.reset(token)


def report(bar: Progress, done: int) -> None:
    """For a recipe to call every few hundredths of a second."""
    _task.get().poll()
    bar.update(done)


def explain_wait(bar: Progress, rules: Rules, deed: str) -> None:
    bar.note = f"the expert is {deed} your rules"
    if bar.is_visible:
        print(
            f"No shipped network knows these rules ({rules_text(rules)}), so the expert is {deed}"
            f" them. That happens once: the result is kept in {folder()}."
            " Agent('expert', learn=False) plays at once, but less well.",
            file=sys.stderr,
        )


def folder() -> Path:
    import platformdirs

    chosen = os.environ.get("SENET_CACHE_DIR")
    return Path(os.path.expanduser(chosen)) if chosen else platformdirs.user_cache_path("senet")


def obtain(recipe: Recipe[T], progress: ProgressArgument = None) -> T:
    thing: T = (_in_memory.get(recipe) or _obtain_anew(recipe, progress))[0]
    return thing


def parcel(recipe: Recipe[Any]) -> bytes | None:
    """Obtain it, for a worker that found it `Missing`."""
    return (_in_memory.get(recipe) or _obtain_anew(recipe, None))[1]


def _obtain_anew(recipe: Recipe[T], progress: ProgressArgument) -> tuple[T, bytes | None]:
    lock = _locks.setdefault((os.getpid(), recipe), threading.Lock())
    while not lock.acquire(timeout=WAKE_SECONDS):
        _task.get().poll()
    try:
        if not (entry := _in_memory.get(recipe)):
            thing, data = _read_or_make(recipe, progress)
            _in_memory[recipe] = entry = thing, data if len(data) <= LARGEST_PARCEL else None
            for oldest in list(_in_memory)[:-MOST_IN_MEMORY]:
                _in_memory.pop(oldest, None)
        return entry
    finally:
        lock.release()


def _read_or_make(recipe: Recipe[T], progress: ProgressArgument) -> tuple[T, bytes]:
    import hashlib

    digest = hashlib.sha256(f"{_core.LEARNER_VERSION} {rules_text(recipe.rules)}".encode())
    name, parcels = digest.hexdigest()[:32], _task.get().parcels
    path = folder() / f"{PREFIX}{name}{recipe.suffix}"
    if found := _read(recipe, path):
        return found
    if parcels is not None:
        if recipe not in parcels:
            raise Missing(recipe)
        if data := parcels[recipe]:
            return recipe.read(recipe.rules, data), data
    # Lock files cannot safely be deleted, so there are only 256.
    with _turn_to_make(path.with_name(f"{name[:2]}.lock"), progress):
        if found := _read(recipe, path):
            return found
        data = recipe.make(recipe.rules, progress)
        with contextlib.suppress(OSError):
            write_atomically(path, data)
            _evict(path.parent)
    return recipe.read(recipe.rules, data), data


def _read(recipe: Recipe[T], path: Path) -> tuple[T, bytes] | None:
    try:
        with path.open("rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, MAX_BYTES))
        thing = recipe.read(recipe.rules, data)
    except (OSError, ValueError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # which marks it as used
    return thing, data


@contextlib.contextmanager
def _turn_to_make(path: Path, progress: ProgressArgument) -> Iterator[None]:
    """Wait for any other process. Where the folder allows no lock, go on without."""
    import filelock

    lock, give_up_at = filelock.FileLock(path), time.monotonic() + LONGEST_WAIT_SECONDS
    must_explain = Progress(progress, 0, "").is_visible
    with contextlib.suppress(OSError, NotImplementedError):
        path.parent.mkdir(parents=True, exist_ok=True)
        while not lock.is_locked and time.monotonic() < give_up_at:
            try:
                lock.acquire(timeout=WAKE_SECONDS)
            except filelock.Timeout:
                _task.get().poll()
                if must_explain:
                    print("Waiting for another process to teach the expert.", file=sys.stderr)
                must_explain = False
    try:
        yield
    finally:
        lock.release()


def _evict(place: Path) -> None:
    """Delete our files that were used longest ago, until the rest fit. Others' files stay."""
    files = [(path.stat(), path) for path in place.glob(f"{PREFIX}{'[0-9a-f]' * 32}.*")]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        if (total := total + status.st_size) > MAX_BYTES:
            path.unlink(missing_ok=True)
