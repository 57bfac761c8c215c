"""Measure the figures of docs/networks.md.

    measure_networks.py tables FOLDER...   points given away against solved tables
    measure_networks.py small KIND...      the same at three pieces, under each mix of a kind
    measure_networks.py full KIND...       luck-adjusted scores against hard, at full size
    measure_networks.py gain KIND...       the same against the generalist, both at depth 0
    measure_networks.py search KIND...     the same against the expert's own network at depth 0

Every game is played afresh, from a seed that no network was trained on. The seed draws the mixes
too. The networks that are learned for them go into the cache.
"""

import argparse
import functools
import hashlib
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import random_rules

import senet
from senet._networks.network import generalist_network, is_worth_learning
from senet._records.rules_text import rules_text

DRAWS = {
    "classic": random_rules.classic_mix,
    "three": functools.partial(random_rules.near_a_set, changes=3),
    "any": random_rules.any_mix,
}
KINDS = ("sets", *senet.RULE_SETS, *DRAWS)


def mixes_of(kind: str, options: argparse.Namespace, **fields: int) -> Iterator[senet.Rules]:
    """Mixes whose games never end are named, and passed over."""
    if kind not in DRAWS:
        names = senet.RULE_SETS if kind == "sets" else [kind]
        yield from (senet.Rules(name, **fields) for name in names)
        return
    random, count = Random(f"{options.seed} {kind}"), 0
    while count < options.mixes:
        if is_worth_learning(rules := senet.Rules(DRAWS[kind](random), **fields)):
            count += 1
            yield rules
        else:
            print(f"passed over: {rules_text(rules)}")


def given_away(bot: senet.Agent, table: senet.Table, options: argparse.Namespace) -> float:
    result = senet.regret(bot, table, games=options.games, seed=options.seed)
    points = 100 * result.per_game
    print(f"{points:.3f} ± {100 * result.ci95[1] - points:.3f}", end="  ")
    return points


def value_error(table: senet.Table) -> float:
    """In points, of the learned network, on the positions of games of perfect play."""
    perfect, rules = senet.Agent(evaluator=table), table.rules
    plies = senet.match(perfect, perfect, rules=rules, games=50, seed=1).to_arrays()
    states = np.stack([plies["light"], plies["dark"], plies["word"]], axis=1)
    errors = senet.Agent("expert", depth=0).values(states, rules) - perfect.values(states, rules)
    print(f"values off by {(points := 100 * float(np.abs(errors).mean())):.2f}", end="  ")
    return points


def score(a: senet.Agent, b: senet.Agent, rules: senet.Rules, options: argparse.Namespace) -> None:
    began, judge = time.process_time(), senet.Network.learned(rules)
    seconds = time.process_time() - began
    result = senet.match(a, b, rules=rules, games=options.games, seed=options.seed, judge=judge)
    mean, high = result.adjusted_win_rate, result.adjusted_ci95[1]
    print(f"{mean:.2%} ± {100 * (high - mean):.2f}, {result.capped} capped,", end=" ")
    print(f"{seconds:.0f} CPU-seconds of learning  {rules_text(rules)}", flush=True)


def tables(folder: str, options: argparse.Namespace) -> None:
    table = senet.Table.load(folder)
    for depth in (0, 1, None):
        given_away(senet.Agent("expert", depth=depth), table, options)
    print(f"at depths 0 and 1 and by default  {rules_text(table.rules)}")


def small(kind: str, options: argparse.Namespace) -> None:
    """The expert would play so small a game from a table. Here it must use its network."""
    from senet._exact import expert

    expert.MOST_PIECES, rows = 0, []
    for rules in mixes_of(kind, options, pieces=3):
        name = hashlib.sha256(rules_text(rules).encode()).hexdigest()[:16]
        table = senet.solve(rules, path=options.keep and options.keep / name)
        bots = senet.Agent("expert", depth=0), senet.Agent(), senet.Agent(learn=False)
        rows.append([*(given_away(bot, table, options) for bot in bots), value_error(table)])
        print(rules_text(rules), flush=True)
    names = "depth 0", "default", "learn=False", "error of a value"
    for name, row in zip(names, np.transpose(rows), strict=True):
        print(f"{name}: mean {row.mean():.2f}, median {np.median(row):.2f}, worst {row.max():.2f}")


def full(kind: str, options: argparse.Namespace) -> None:
    for rules in mixes_of(kind, options):
        score(senet.Agent(), senet.Agent("hard"), rules, options)


def gain(kind: str, options: argparse.Namespace) -> None:
    for rules in mixes_of(kind, options):
        rough = senet.Agent(evaluator=generalist_network(rules))
        score(senet.Agent("expert", depth=0), rough, rules, options)


def search(kind: str, options: argparse.Namespace) -> None:
    for rules in mixes_of(kind, options):
        score(senet.Agent(), senet.Agent("expert", depth=0), rules, options)


def main() -> None:
    commands = {command.__name__: command for command in (tables, small, full, gain, search)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=commands)
    parser.add_argument("subjects", nargs="+", help=f"a KIND is one of {', '.join(KINDS)}")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--mixes", type=int, default=20, help="of each kind")
    parser.add_argument("--keep", type=Path, help="for small: a folder that keeps its tables")
    parser.add_argument("--seed", default="measure")
    options = parser.parse_args()
    for subject in options.subjects:
        commands[options.command](subject, options)


if __name__ == "__main__":
    main()
