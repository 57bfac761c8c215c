"""Train the networks of the six sets beyond the classic ones, until doubling the run gains little.

Each stage goes on from the last network, for as many positions as all the stages before it. The two
networks then play each other at depth 0. The folder keeps every stage as SET-MILLIONS.net, and a
stopped run goes on from what it finds there. To ship a stage, copy it to senet/data/SET.net.
"""

import argparse
import heapq
from pathlib import Path

import senet
from senet._networks.network import generalist_network

SETS = ("course", "shop", "jequier", "bell", "skyruk", "kendall-water")
FIRST_MILLIONS = 2
SMALL_GAIN = 0.3  # points
MARGIN = 0.2  # points: half the width of a 95% interval that is narrow enough for any gain
FIRST_GAMES = 500


def stage(name: str, start: senet.Network, millions: int, path: Path) -> senet.Network:
    if not path.exists():
        checkpoint = path.with_suffix(".npz")
        senet.training.train(
            name, start=start, positions=millions * 10**6, seed=path.stem, checkpoint=checkpoint
        ).save(path)
        checkpoint.unlink()
    return senet.Network.load(path)


def gain(new: senet.Network, old: senet.Network) -> float:
    """In points above an even score. The games double until it is clear whether that is small."""
    bots, games = (senet.Agent(evaluator=new), senet.Agent(evaluator=old)), FIRST_GAMES
    while True:
        result = senet.match(*bots, rules=new.rules, games=games, seed=games, judge=new)
        points = 100 * result.adjusted_win_rate - 50
        margin = 100 * (result.adjusted_ci95[1] - result.adjusted_win_rate)
        if margin < max(MARGIN, abs(points - SMALL_GAIN)):
            print(f"gains {points:.2f} ± {margin:.2f} points in {games} games", flush=True)
            return points
        games *= 2


def last_stage(name: str, folder: Path) -> tuple[int, str]:
    done = [int(path.stem.rpartition("-")[2]) for path in folder.glob(f"{name}-[0-9]*.net")]
    if not done:
        start = generalist_network(senet.Rules(name))
        stage(name, start, FIRST_MILLIONS, folder / f"{name}-{FIRST_MILLIONS}.net")
    return max(done, default=FIRST_MILLIONS), name


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    shortest_first = sorted(last_stage(name, options.folder) for name in options.sets)
    while shortest_first:
        millions, name = heapq.heappop(shortest_first)
        old = senet.Network.load(options.folder / f"{name}-{millions}.net")
        new = stage(name, old, millions, options.folder / f"{name}-{2 * millions}.net")
        print(f"{name}: going from {millions} to {2 * millions} million positions", end=" ")
        if gain(new, old) >= SMALL_GAIN:
            heapq.heappush(shortest_first, (2 * millions, name))


if __name__ == "__main__":
    main()
