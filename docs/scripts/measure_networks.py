"""Measure the figures of docs/networks.md.

    python docs/scripts/measure_networks.py tables FOLDER...   points given away against tables
    python docs/scripts/measure_networks.py sets               each set: against hard, and 3 pieces
    python docs/scripts/measure_networks.py custom             which evaluator suits custom rules

Every game is played afresh, from a seed that no network was trained or tuned on.
"""

import argparse
import random
from typing import Any

import numpy as np

import senet

SEED = "measure"


def points(bot: senet.Agent, table: senet.Table, games: int) -> str:
    result = senet.regret(bot, table, games=games, seed=SEED)
    return f"{100 * result.per_game:.3f} ± {100 * (result.ci95[1] - result.per_game):.3f}"


def against_tables(folders: list[str], games: int) -> None:
    for table in map(senet.Table.load, folders):
        for depth in (0, 1, None):
            agent = senet.Agent("expert", depth=depth)
            print(f"{table.rules!r}, {agent!r}: {points(agent, table, games)}", flush=True)


def each_set(games: int) -> None:
    for name in senet._core.CLASSIC_SETS:
        result = senet.match("expert", "hard", games=games, seed=SEED, rules=name)
        small = points(senet.Agent("expert"), senet.solve(senet.Rules(name, pieces=3)), 300)
        low, high = result.ci95
        print(
            f"{name}: scores {result.win_rate:.1%} ({low:.1%} to {high:.1%}) against hard;"
            f" gives away {small} with three pieces",
            flush=True,
        )


def random_rules(rng: random.Random, pieces: int) -> senet.Rules:
    """A published set with one to four fields drawn afresh."""
    flags = "protection backward backward_from_26 clear_first_row end_blockade throw_after_pass"
    choices: dict[str, list[Any]] = {flag: [False, True] for flag in flags.split()} | {
        "blockade": [0, 2, 3],
        "safe": [[], [26], [28, 29], [28, 29, 30], [26, 28, 29, 30], [15, 26, 28, 29, 30]],
        "overshoot": ["forbidden", "water"],
        "end_houses": ["wait", "advance"],
        "exit_30": ["exact", "any"],
    }
    base = senet.Rules(rng.choice(senet._core.CLASSIC_SETS))
    changes = {
        field: rng.choice([x for x in choices[field] if senet.Rules(base, **{field: x}) != base])
        for field in rng.sample(list(choices), rng.randint(1, 4))
    }
    return senet.Rules(base, pieces=pieces, **changes)


def custom_rules(pieces: int, mixes: int, games: int) -> None:
    rng = random.Random(SEED)
    agents = {"expert": senet.Agent("expert", depth=1), "hard": senet.Agent("hard")}
    for name in senet._core.CLASSIC_SETS:
        agents[name] = senet.Agent(evaluator=senet.Network.shipped(name), depth=1)
    rows = []
    for _ in range(mixes):
        table = senet.solve(random_rules(rng, pieces))
        results = (
            senet.regret(agent, table, games=games, seed=SEED, max_plies=1000)
            for agent in agents.values()
        )
        rows.append([100 * result.per_game for result in results])
    for name, column in zip(agents, np.transpose(rows), strict=True):
        print(f"{name}: {column.mean():.2f} points on average, {column.max():.2f} at worst")
    print(f"the best of these for each mix: {np.min(rows, axis=1).mean():.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("tables", "sets", "custom"))
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--pieces", type=int, default=2, help="for custom")
    parser.add_argument("--mixes", type=int, default=60, help="for custom")
    arguments = parser.parse_args()
    if arguments.what == "tables":
        against_tables(arguments.folders, arguments.games)
    elif arguments.what == "sets":
        each_set(arguments.games)
    else:
        custom_rules(arguments.pieces, arguments.mixes, arguments.games)


if __name__ == "__main__":
    main()
