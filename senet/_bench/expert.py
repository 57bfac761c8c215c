"""The expert: a choice with and without search, and the first move of a fresh process."""

import subprocess
import sys
from collections.abc import Iterator

import senet
from senet._bench import Figure
from senet._bench.engine import choice_microseconds

FIRST_MOVE = """
import time, senet
began = time.perf_counter()
senet.Agent("expert")(senet.Position.start(), 1)
print(time.perf_counter() - began)
"""


def measure(seconds: float) -> Iterator[Figure]:
    quick = choice_microseconds(senet.Agent("expert", depth=0), seconds)
    yield Figure("expert_depth0_choice_us", "a choice by expert at depth 0", quick, "µs")
    usual = choice_microseconds(senet.Agent("expert"), seconds)
    yield Figure("expert_choice_us", "a choice by expert", usual, "µs")
    first = min(
        float(subprocess.check_output([sys.executable, "-c", FIRST_MOVE])) for _ in range(3)
    )
    yield Figure("expert_first_move_ms", "its first move, with loading", 1000 * first, "ms")
