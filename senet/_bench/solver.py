"""Solving `standard`, and reading its table."""

import time
from collections.abc import Iterator

import senet
from senet._bench import Figure, rate

# Three pieces take seconds, so a run with less time for each measurement leaves them out.
THREE_PIECES_FROM_SECONDS = 0.5


def measure(seconds: float) -> Iterator[Figure]:
    for pieces in (2, 3) if seconds >= THREE_PIECES_FROM_SECONDS else (2,):
        began = time.perf_counter()
        table = senet.solve(senet.Rules(pieces=pieces), threads=1, progress=False)
        spent = time.perf_counter() - began
        yield Figure(f"solve_{pieces}_s", f"solve {pieces} pieces, one thread", spent, "s")

    perfect = senet.Agent(evaluator=table)

    def games() -> int:
        return senet.match(
            perfect, perfect, games=200, seed=0, rules=table.rules, threads=1, progress=False
        ).games

    label = "perfect play with that table, one thread"
    yield Figure("perfect_games_per_s", label, rate(games, seconds), "games/s")
