"""Sharing out a match's games: to this thread, to several, or to an executor.

Each way yields (games, what they gave) in any order, and calls `report(games finished)` in the
caller's thread.
"""

from __future__ import annotations

import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, TypeAlias

from senet._base.errors import BotError
from senet._base.machine import WAKE_SECONDS
from senet._matches.fixture import Fixture, Played

if TYPE_CHECKING:
    from concurrent.futures import Executor

Report: TypeAlias = Callable[[int], object]
Shares: TypeAlias = Generator[tuple[range, Played], None, None]

LARGEST_SHARE = 2**16
EXECUTOR_TASKS = 128


def _shares(games: int, size: Callable[[int], int]) -> Iterator[range]:
    """Ranges that cover the games, each of `size(games left)`."""
    start = 0
    while start < games:
        share = range(start, min(games, start + max(1, size(games - start))))
        yield share
        start = share.stop


def _in_order(fixture: Fixture, shares: Iterator[range], done: int, report: Report) -> Shares:
    for share in shares:
        yield share, fixture.play(share, lambda count, before=done: report(before + count))  # type: ignore[misc]
        done += len(share)
        report(done)


def in_this_thread(fixture: Fixture, games: int, report: Report) -> Shares:
    return _in_order(fixture, _shares(games, lambda _: LARGEST_SHARE), 0, report)


class _Cancelled(BaseException):
    """Ends a thread's work once the caller has stopped waiting for it."""


def in_threads(fixture: Fixture, games: int, report: Report, threads: int) -> Shares:
    from concurrent import futures

    cancelled = threading.Event()
    finished: dict[range, int] = {}

    def work(share: range) -> Played:
        def poll(count: int) -> None:
            if cancelled.is_set():
                raise _Cancelled
            finished[share] = count

        return fixture.play(share, poll)

    # The shares shrink, so that the threads end together.
    shares = _shares(games, lambda left: min(LARGEST_SHARE, left // (2 * threads) + 1))
    pool = futures.ThreadPoolExecutor(threads, "senet")
    running: dict[futures.Future[Played], range] = {}
    done = 0
    try:
        while done < games:
            while len(running) < 2 * threads and (share := next(shares, None)):
                running[pool.submit(work, share)] = share
            for future in futures.wait(running, WAKE_SECONDS, futures.FIRST_COMPLETED).done:
                share = running.pop(future)
                yield share, future.result()
                finished.pop(share, None)
                done += len(share)
            report(done + sum(finished.copy().values()))
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)


def _play_remotely(fixture: Fixture, share: range) -> Played | tuple[BotError, bytes]:
    """Pickling drops an exception's cause and traceback, so they go back beside a BotError."""
    try:
        return fixture.play(share)
    except BotError as error:
        import traceback

        error.add_note("In the worker:\n" + "".join(traceback.format_exception(error.__cause__)))
        try:
            pickle.loads(cause := pickle.dumps(error.__cause__))
        except Exception:
            raise error from error.__cause__
        return error, cause


def on_executor(fixture: Fixture, games: int, report: Report, executor: Executor) -> Shares:
    from concurrent import futures

    size = min(16 * LARGEST_SHARE, -(-games // EXECUTOR_TASKS))
    left = set(_shares(games, lambda _: size))
    running = {}
    done = 0
    try:
        for share in sorted(left, key=lambda share: share.start):
            running[executor.submit(_play_remotely, fixture, share)] = share
        while running:
            for future in futures.wait(running, WAKE_SECONDS, futures.FIRST_COMPLETED).done:
                share, played = running.pop(future), future.result()
                if not isinstance(played, Played):
                    raise played[0] from pickle.loads(played[1])
                yield share, played
                left.remove(share)
                done += len(share)
            report(done)
    except futures.BrokenExecutor as error:
        # Dask gives a lost worker's games to another. A process pool gives up altogether.
        message = f"the executor broke ({error}); playing the last {games - done} games here"
        warnings.warn(message, RuntimeWarning, stacklevel=4)
        yield from _in_order(fixture, iter(left), done, report)
    finally:
        for future in running:
            future.cancel()
