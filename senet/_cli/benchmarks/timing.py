"""How a figure is measured."""

import time
from collections.abc import Callable
from typing import NamedTuple

ROUNDS = 5


class Figure(NamedTuple):
    key: str  # its name in the JSON report
    label: str
    value: float
    unit: str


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
