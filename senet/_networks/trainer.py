"""Running the engine's trainer on several threads."""

from collections.abc import Callable

from senet import _core
from senet._base.machine import WAKE_SECONDS

# How many threads each wave has work for. The others have no tasks.
MOST_THREADS = {"play": 32, "gradient": 6, "update": 6}


def run(trainer: _core.Trainer, threads: int, at_wave: Callable[[str, int], object]) -> None:
    """To the end. `at_wave` gets each wave's name as it begins, and the positions that are done."""
    from concurrent import futures

    with futures.ThreadPoolExecutor(threads, "senet") as pool:
        try:
            while True:
                wave, done = trainer.next_wave()
                if wave is None:
                    return
                at_wave(wave, done)
                if wave not in MOST_THREADS:
                    continue
                others = min(threads, MOST_THREADS[wave]) - 1
                helpers = [pool.submit(trainer.work) for _ in range(others)]
                trainer.work()
                # On a busy machine this thread may have done it all before another woke.
                for helper in [helper for helper in helpers if not helper.cancel()]:
                    while not helper.done():
                        futures.wait([helper], WAKE_SECONDS)
                    helper.result()
        except BaseException:
            trainer.cancel()
            raise
