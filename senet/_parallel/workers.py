"""Sharing out work: to this thread, to several, or to an executor."""

from __future__ import annotations

import collections
import contextvars
import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from senet._base.errors import BotError, wrong_type
from senet._base.machine import WAKE_SECONDS, thread_count
from senet._networks import cache
from senet._parallel.remote import Cancelled, Failure, new_lifeline, work_remotely
from senet._play.bots import RemoteBot, stays_in_c

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
#: Gets how much is done. Work calls it every few hundredths of a second, and ends if it raises.
Report: TypeAlias = Callable[[float], object]

LARGEST_SHARE = 2**16
EXECUTOR_TASKS = 128
LEAST_SEQUENTIAL_SHARE = 16
# Enough games to be worth starting a process for.
LEAST_REMOTE_SHARE = 250


class Task(NamedTuple, Generic[T]):
    work: Callable[[range, Report], T]  # for an executor it must pickle
    share: range
    label: Any = None  # for the caller


class Workers:
    """The `threads=` and `executor=` of a call, checked, for work that calls these bots."""

    def __init__(self, threads: int | None, executor: Executor | None, bots: Iterable[object]):
        count, bots = thread_count(threads), [bot for bot in bots if bot is not None]
        if executor is not None:
            from concurrent.futures import Executor

            if not isinstance(executor, Executor):
                advice = "a concurrent.futures.Executor (from Dask: client.get_executor())"
                raise wrong_type("executor", advice, executor)
            if threads is not None:
                raise ValueError("give threads or an executor, not both")
        self.threads, self._executor = threads, executor  # as the call gave them
        self.has_remote_bot = any(isinstance(bot, RemoteBot) for bot in bots)
        self._runs_user_code = not all(
            stays_in_c(bot) or isinstance(bot, RemoteBot) for bot in bots
        )
        self._threads = 1 if threads is None and self._runs_user_code else count
        self._done = 0

    def shares(
        self, total: int, is_sequential: bool = False, size: int | None = None, beside: int = 1
    ) -> Iterator[range]:
        """Ranges that cover `total`, in one of `beside` such jobs that keep the workers busy."""
        start = 0
        while start < total:
            length = size or self._size(beside * total, beside * (total - start), is_sequential)
            yield range(start, min(total, start + length))
            start += length

    def _size(self, total: int, left: int, is_sequential: bool) -> int:
        if self._executor:
            size = min(16 * LARGEST_SHARE, -(-total // EXECUTOR_TASKS))
        elif self._threads == 1 or self.has_remote_bot:
            size = min(LARGEST_SHARE, -(-total // self._threads))
        else:  # they shrink, so that the threads end together
            size = min(LARGEST_SHARE, left // (2 * self._threads) + 1)
        if is_sequential:  # little is then played past the verdict
            size = min(size, max(LEAST_SEQUENTIAL_SHARE, self._done // (4 * self.at_once)))
        return max(size, LEAST_REMOTE_SHARE if self.has_remote_bot else 1)

    def map(self, work: Callable[[range, Report], T], total: int, report: Report) -> list[T]:
        """What `work` gives for each share of `total`, in order."""
        tasks = (Task(work, share) for share in self.shares(total))
        return [outcome for _, outcome in self.run(tasks, report)]

    def run(
        self, tasks: Iterator[Task[T]], report: Report
    ) -> Generator[tuple[Task[T], T], None, None]:
        """Each task with what it gave, in order. Closing this stops those that are under way.

        `report` is called in this thread.
        """
        self._done = 0
        if self._executor:
            return self._on_executor(self._executor, tasks, report)
        return self._here(tasks, report) if self._threads == 1 else self._in_threads(tasks, report)

    @property
    def at_once(self) -> int:
        return EXECUTOR_TASKS if self._executor else self._threads

    def _here(
        self, tasks: Iterable[Task[T]], report: Report
    ) -> Generator[tuple[Task[T], T], None, None]:
        for task in tasks:
            outcome = task.work(task.share, lambda count: report(self._done + count))
            self._done += len(task.share)
            report(self._done)
            yield task, outcome

    def _in_threads(
        self, tasks: Iterator[Task[T]], report: Report
    ) -> Generator[tuple[Task[T], T], None, None]:
        from concurrent.futures import ThreadPoolExecutor

        cancelled = threading.Event()
        under_way: dict[int, float] = {}

        def work(task: Task[T]) -> T:
            def poll(count: float) -> None:
                if cancelled.is_set():
                    raise Cancelled
                under_way[id(task)] = count

            with cache.in_task(lambda: poll(under_way.get(id(task), 0))):
                outcome = task.work(task.share, poll)
            under_way[id(task)] = len(task.share)
            return outcome

        def report_all(done: float) -> None:
            report(done + sum(under_way.copy().values()))

        pool = ThreadPoolExecutor(self._threads, "senet")
        try:
            for task, future in self._in_order(
                lambda task: pool.submit(contextvars.copy_context().run, work, task),
                tasks,
                report_all,
            ):
                outcome = future.result()
                del under_way[id(task)]
                self._done += len(task.share)
                report_all(self._done)
                yield task, outcome
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)

    def _on_executor(
        self, executor: Executor, tasks: Iterator[Task[T]], report: Report
    ) -> Generator[tuple[Task[T], T], None, None]:
        from concurrent import futures

        with new_lifeline() as lifeline:
            watched = True
            parcels: cache.Parcels = {}

            def submit(task: Task[T]) -> Future[Any]:
                try:
                    return executor.submit(
                        work_remotely, task.work, task.share, lifeline, watched, parcels
                    )
                except futures.BrokenExecutor as error:
                    (failed := futures.Future[Any]()).set_exception(error)
                    return failed

            def is_done(future: Future[Any]) -> bool:
                nonlocal watched, parcels
                outcome = None if future.exception() else future.result()
                if outcome is Cancelled:
                    watched = False  # that worker has other files than ours
                elif isinstance(outcome, cache.Missing):
                    parcels = {**parcels, outcome.args[0]: cache.parcel(outcome.args[0])}
                else:
                    return True
                return False

            has_broken = False
            for task, future in self._in_order(submit, tasks, report, is_done):
                if isinstance(error := future.exception(), futures.BrokenExecutor):
                    # Dask gives a lost worker's games to another. A process pool gives up.
                    if not has_broken:
                        self._go_on_without_executor(error)
                    has_broken = True
                    yield from self._here([task], report)
                    continue
                if isinstance(outcome := future.result(), Failure):
                    raise outcome.error from pickle.loads(outcome.cause)
                self._done += len(task.share)
                report(self._done)
                yield task, outcome

    def _go_on_without_executor(self, error: BaseException) -> None:
        if self._runs_user_code:
            raise BotError(
                f"the executor broke ({error}). A bot may have ended its process, so it is not run"
                " in this one. As a senet.Contestant it would only lose that game"
            ) from error
        message = f"the executor broke ({error}); doing the rest in this process"
        warnings.warn(message, RuntimeWarning, stacklevel=2)

    def _in_order(
        self,
        submit: Callable[[Task[T]], Future[Any]],
        tasks: Iterator[Task[T]],
        report: Report,
        is_done: Callable[[Future[Any]], bool] = lambda _: True,
    ) -> Iterator[tuple[Task[T], Future[Any]]]:
        """Keeps the workers busy, and yields the finished futures. One not `is_done` goes again."""
        from concurrent import futures

        queue: collections.deque[_Pending[T]] = collections.deque()
        running: dict[Future[Any], _Pending[T]] = {}
        is_broken = False
        try:
            while True:
                while len(running) < self.at_once and (task := next(tasks, None)):
                    queue.append(entry := _Pending(task, submit(task)))
                    running[entry.future] = entry
                if not queue:
                    return
                for future in futures.wait(running, WAKE_SECONDS, futures.FIRST_COMPLETED).done:
                    entry = running.pop(future)
                    is_broken |= isinstance(future.exception(), futures.BrokenExecutor)
                    if not is_done(future):
                        entry.future = submit(entry.task)
                        running[entry.future] = entry
                while queue and queue[0].future not in running:
                    entry = queue.popleft()
                    yield entry.task, entry.future
                report(self._done)
        finally:
            # A broken process pool fails its futures itself. In Python 3.11 a cancelled one stops
            # it doing so, and its other workers then keep this process from ending.
            for future in () if is_broken else running:
                future.cancel()


@dataclass
class _Pending(Generic[T]):
    task: Task[T]
    future: Future[Any]
