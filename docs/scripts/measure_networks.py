"""Measure the figures of docs/networks.md.

    measure_networks.py tables FOLDER...   points given away against solved tables
    measure_networks.py small KIND...      the same at three pieces, under each mix of a kind
    measure_networks.py full KIND...       luck-adjusted scores against hard, at full size
    measure_networks.py left RULES...      what `train` for those very rules still gains
    measure_networks.py cost KIND...       the time of a choice, beside one under standard

Every game is played afresh, from a seed that no network was trained on. Mixes are among those that
training keeps back.
"""

import argparse
import functools
import hashlib
import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

import senet
from senet._records.rules_text import read_rules, rules_text
from senet.training import _mixes

SEED = "measure"
DRAWS = {
    "classic": _mixes.classic_mix,
    "one": functools.partial(_mixes.near_a_set, changes=1),
    "three": functools.partial(_mixes.near_a_set, changes=3),
    "any": _mixes.any_mix,
}
KINDS = ("sets", *DRAWS)


def mixes_of(kind: str, count: int) -> Iterator[senet.Rules]:
    if kind == "sets":
        return map(senet.Rules, senet.RULE_SETS)
    random = Random(f"{SEED} {kind}")
    drawn = (DRAWS[kind](random) for _ in itertools.count())
    return itertools.islice(filter(_mixes.is_kept_back, drawn), count)


def given_away(table: senet.Table, depth: int | None, games: int) -> tuple[float, str]:
    agent = senet.Agent("expert", depth=depth)
    result = senet.regret(agent, table, games=games, seed=SEED, threads=1)
    points = 100 * result.per_game
    return points, f"{points:.3f} ± {100 * result.ci95[1] - points:.3f}"


def score(a: object, b: object, rules: senet.Rules, games: int) -> str:
    result = senet.match(a, b, rules=rules, games=games, seed=SEED, judge=True, threads=1)
    mean, high = result.adjusted_win_rate, result.adjusted_ci95[1]
    cut = sum(result.game(i).outcome == "ply_cap" for i in np.flatnonzero(result.scores == 0.5))
    return f"{mean:.2%} ± {100 * (high - mean):.2f}, {cut} games cut off"


def tables(folder: str, options: argparse.Namespace) -> None:
    table = senet.Table.load(folder)
    for depth in (0, 1, None):
        print(f"{table.rules!r}, depth={depth}: {given_away(table, depth, options.games)[1]}")


def small(kind: str, options: argparse.Namespace) -> None:
    rows = []
    for mix in mixes_of(kind, options.mixes):
        rules = senet.Rules(mix, pieces=options.pieces)
        name = hashlib.sha256(rules_text(rules).encode()).hexdigest()[:16]
        table = senet.solve(rules, path=options.keep and options.keep / name, threads=1)
        points, texts = zip(*(given_away(table, d, options.games) for d in (0, None)), strict=True)
        rows.append(points)
        print(f"depth 0: {texts[0]}, default: {texts[1]}  {rules_text(rules)}", flush=True)
    for name, column in zip(("depth 0", "default"), np.transpose(rows), strict=True):
        print(f"{kind}, {name}: {column.mean():.2f} on average, {column.max():.2f} at worst")


def full(kind: str, options: argparse.Namespace) -> None:
    for rules in mixes_of(kind, options.mixes):
        print(f"{score('expert', 'hard', rules, options.games)}  {rules_text(rules)}", flush=True)


def left(text: str, options: argparse.Namespace) -> None:
    rules, began = read_rules(text), time.process_time()
    network = senet.training.train(rules, positions=options.positions, seed=SEED)
    seconds = time.process_time() - began
    trained, shipped = (senet.Agent(evaluator=n) for n in (network, senet.Network.shipped(rules)))
    print(f"{text}, after {seconds:.0f} s: {score(trained, shipped, rules, options.games)}")


def cost(kind: str, options: argparse.Namespace) -> None:
    expert = senet.Agent()

    def choices(rules: senet.Rules) -> Iterator[tuple[senet.Position, int]]:
        for seed in range(options.games):
            game = senet.play(expert, expert, rules=rules, seed=seed, max_plies=1000)
            position = game.start
            for move in game.history:
                if len(position.legal_moves(move.roll)) > 1:
                    yield position, move.roll
                position = position.after(move)

    def seconds(turns: list[tuple[senet.Position, int]]) -> float:
        began = time.process_time()
        for turn in turns:
            expert(*turn)
        return (time.process_time() - began) / len(turns)

    standard = list(choices(senet.Rules()))
    for rules in mixes_of(kind, options.mixes):
        turns = list(choices(rules))
        mine, usual = np.min([(seconds(turns), seconds(standard)) for _ in range(5)], axis=0)
        text = f"{mine / usual:.2f} times, with {rules.pieces} pieces  {rules_text(rules)}"
        print(text, flush=True)


def main() -> None:
    commands = {command.__name__: command for command in (tables, small, full, left, cost)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("command", choices=commands)
    parser.add_argument("subjects", nargs="+", help=f"a KIND is one of {', '.join(KINDS)}")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--mixes", type=int, default=20, help="of each kind")
    parser.add_argument("--pieces", type=int, default=3, help="for small")
    parser.add_argument("--keep", type=Path, help="for small: a folder that keeps its tables")
    parser.add_argument("--positions", type=int, default=10_000_000, help="for left")
    options = parser.parse_args()
    for subject in options.subjects:
        commands[options.command](subject, options)


if __name__ == "__main__":
    main()
