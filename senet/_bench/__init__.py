"""The measurements of `senet bench`. Each section is a module with `measure(seconds)`."""

import importlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

SECTIONS = (
    "engine",
    "batch",
    "expert",
    "envs",
    "solver",
    "drawing",
)

ROUNDS = 5


class Figure(NamedTuple):
    key: str  # its name in the JSON report
    label: str
    value: float
    unit: str


def measure(section: str, seconds: float) -> Iterator[Figure]:
    yield from importlib.import_module(f"{__name__}.{section}").measure(seconds)


def rate(work: Callable[[], float], seconds: float) -> float:
    """Units a second, where `work()` does some and says how many.

    It is the best of a few rounds, because other programs only ever slow a round down.
    """
    best = 0.0
    for _ in range(ROUNDS):
        units, began = 0.0, time.perf_counter()
        while (spent := time.perf_counter() - began) < seconds / ROUNDS or not units:
            units += work()
        best = max(best, units / spent)
    return best
