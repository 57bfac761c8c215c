"""Fit the weights of `hard` to exact decisions, and measure what each level gives away.

    python docs/scripts/fit_hard.py standard=SOURCE kendall-open=SOURCE

A source is a table's folder, or a gzipped CSV file of every real choice in some games of perfect
play: game, position, roll, and `origin:value` for each legal move, for the mover. Two games in
three are fitted to, and the figures are from the third. The weights in
csrc/engine/search/heuristic.c came from 300 games of each of those two sets; tests/data has 50 of
them. Other games give other weights.
"""

import argparse
import csv
import gzip
import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import senet
from senet import _core

Floats = NDArray[np.float64]

SHARPNESS = 400  # how strictly the fit's softened choice follows the values
VALUE_WEIGHT = 0.02  # keeps the values near the exact ones, which the search averages


class Decision(NamedTuple):
    game: int
    position: senet.Position
    roll: int
    values: dict[int, float]


def read_decisions(rules: str, path: str) -> list[Decision]:
    with gzip.open(path, "rt") as file:
        return [
            Decision(
                int(row["game"]),
                senet.Position.parse(row["position"], rules),
                int(row["roll"]),
                {int(o): float(v) for o, v in (pair.split(":") for pair in row["values"].split())},
            )
            for row in csv.DictReader(file)
        ]


def play_decisions(path: str, games: int = 300) -> list[Decision]:
    table = senet.Table.load(path)
    perfect, decisions = senet.Agent(evaluator=table), []
    for number in range(games):
        game = senet.Game(table.rules, seed=number, skip_forced=True)
        while game.roll:
            ranking = perfect.rank(game.position, game.roll)
            values = {move.source: value for move, value in ranking}
            decisions.append(Decision(number, game.position, game.roll, values))
            game.play(ranking[0][0])
    return decisions


def points_given_away(bot: senet.Agent, decisions: list[Decision]) -> float:
    """For one side in one game; the rows hold both sides."""
    lost = sum(max(d.values.values()) - d.values[int(bot(d.position, d.roll))] for d in decisions)
    return 100 * lost / len({d.game for d in decisions}) / 2


def tabulate(decisions: list[Decision]) -> tuple[Floats, Floats]:
    """By decision and move: the heuristic's terms for the mover, and the exact value or NaN."""
    width = max(len(d.values) for d in decisions)
    exact = np.full((len(decisions), width), np.nan)
    afters, signs = [], []
    for row, d in enumerate(decisions):
        for column, (origin, value) in enumerate(d.values.items()):
            after = d.position.after(d.position.move(d.roll, origin))
            afters.append(after)
            signs.append(1 if after.turn == d.position.turn else -1)
            exact[row, column] = value
    flat = np.empty((len(afters), _core.HEURISTIC_TERMS), np.int32)
    _core.heuristic_terms(tuple(afters), flat)
    terms = np.zeros((*exact.shape, _core.HEURISTIC_TERMS))
    terms[~np.isnan(exact)] = flat * np.array(signs)[:, None]
    return terms, exact


def fit(terms: Floats, exact: Floats, steps: int = 6000) -> Floats:
    """Adam on the value that a softened choice gives away, plus the squared error of the values."""
    rng = np.random.default_rng(0)
    scale = 1 / np.maximum(terms.std(axis=(0, 1)), 0.5)
    weights, mean, square = np.zeros((3, terms.shape[-1]))
    for step in range(steps):
        rows = rng.integers(len(terms), size=1024)
        x, legal, truth = terms[rows] * scale, ~np.isnan(exact[rows]), np.nan_to_num(exact[rows])
        lead = x @ weights
        value = 0.5 + 0.5 * lead / (1 + abs(lead))
        logits = np.where(legal, SHARPNESS * lead, -np.inf)
        choice = np.exp(logits - logits.max(axis=1, keepdims=True))
        choice /= choice.sum(axis=1, keepdims=True)
        slope = -SHARPNESS * choice * (truth - (choice * truth).sum(axis=1, keepdims=True))
        slope += VALUE_WEIGHT * legal * (value - truth) / (1 + abs(lead)) ** 2
        gradient = np.tensordot(slope, x, 2) / len(rows)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        weights -= 0.004 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-9)
    return weights * scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="RULES=SOURCE")
    sets = dict(argument.split("=", 1) for argument in parser.parse_args().files)
    decisions = {
        rules: play_decisions(path) if os.path.isdir(path) else read_decisions(rules, path)
        for rules, path in sets.items()
    }

    def teaches(d: Decision) -> bool:
        wins = any(d.position.after(move).is_over for move in d.position.legal_moves(d.roll))
        return d.game % 3 != 0 and not wins

    weights = fit(*tabulate([d for rows in decisions.values() for d in rows if teaches(d)]))
    print("weights:", np.rint(weights * _core.HEURISTIC_SCALE).astype(int).tolist())
    for rules, rows in decisions.items():
        held_out = [d for d in rows if d.game % 3 == 0]
        for level in senet.LEVELS:
            points = points_given_away(senet.Agent(level, seed=0), held_out)
            print(f"{rules}: {level}, as built, gives away {points:.2f} points a game")


if __name__ == "__main__":
    main()
