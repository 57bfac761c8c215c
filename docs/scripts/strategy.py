"""Print the tables of docs/strategy.md, from games of perfect play.

python docs/scripts/strategy.py TABLE_FOLDER
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sized
from statistics import fmean

import senet
from senet import Move, Position

# A position, and its moves with their exact values, best first.
Choice = tuple[Position, list[tuple[Move, float]]]


def own(position: Position) -> tuple[int, ...]:
    return (position.light, position.dark)[position.turn]


def behind(position: Position) -> int:
    return sum(house <= 20 for house in own(position))


def gain(count: Callable[[Position, senet.Side], Sized], position: Position, move: Move) -> int:
    """How many more of the mover's pieces `count` lists after the move."""
    return len(count(position.after(move), position.turn)) - len(count(position, position.turn))


KINDS: dict[str, Callable[[Position, Move], bool]] = {
    "builds or lengthens a wall": lambda p, m: gain(Position.blockades, p, m) > 0,
    "leaves more pieces protected": lambda p, m: gain(Position.protected, p, m) > 0,
    "swaps, going forward": lambda p, m: m.is_swap and not m.is_backward,
    "moves the rear piece forward": lambda p, m: m.source == own(p)[0] and not m.is_backward,
    "lands on 26": lambda p, m: m.target == 26,
    "moves the front piece forward": lambda p, m: m.source == own(p)[-1] and not m.is_backward,
    "goes from 26 to 28, 29 or 30": lambda p, m: m.source == 26 and 28 <= m.target <= 30,
    "bears off from 26": lambda p, m: m.is_off and m.source == 26,
    "bears off from 28, 29 or 30": lambda p, m: m.is_off and m.source > 26,
    "breaks or shortens a wall": lambda p, m: gain(Position.blockades, p, m) < 0,
    "falls in the water, with three or more pieces on 1-20": lambda p, m: (
        m.is_water and behind(p) >= 3
    ),
    "falls in the water, with fewer": lambda p, m: m.is_water and behind(p) < 3,
}


def perfect_choices(agent: senet.Agent, rules: senet.Rules, games: int) -> Iterator[Choice]:
    for seed in range(games):
        game = senet.Game(rules, seed=seed, skip_forced=True)
        while not game.is_over:
            ranking = agent.rank(game.position, game.roll)
            yield game.position, ranking
            game.play(ranking[0][0])


def kinds(choices: list[Choice]) -> Iterator[tuple[object, ...]]:
    """Over the choices between a move of one kind and a move of another."""
    yield "A move that", "Choices", "Is best", "Points against the best other move"
    for name, is_of_kind in KINDS.items():
        leads = []
        for position, ranking in choices:
            best = {}
            for move, value in ranking:
                best.setdefault(is_of_kind(position, move), value)
            if len(best) == 2:
                leads.append(100 * (best[True] - best[False]))
        if leads:
            is_best = fmean(lead > 0 for lead in leads)
            yield name, f"{len(leads):,}", f"{is_best:.0%}", f"{fmean(leads):+.1f}"


def stages(choices: list[Choice]) -> Iterator[tuple[object, ...]]:
    """What is at stake: the best move's value less the mean of all the moves'."""
    yield "Front piece on", "Share of the choices", "Points at stake in each", "Share of the stakes"
    stakes = [
        (own(position)[-1], 100 * (ranking[0][1] - fmean(value for _, value in ranking)))
        for position, ranking in choices
    ]
    total = sum(stake for _, stake in stakes)
    for first, last in ((1, 15), (16, 25), (26, 30)):
        part = [stake for front, stake in stakes if first <= front <= last]
        shares = f"{len(part) / len(stakes):.0%}", f"{fmean(part):.2f}", f"{sum(part) / total:.0%}"
        yield f"{first} to {last}", *shares


def openings(agent: senet.Agent, rules: senet.Rules) -> Iterator[tuple[object, ...]]:
    yield "Roll", "Best", "The others"
    for roll in range(1, 6):
        ranking = agent.rank(Position.start(rules), roll)
        best, *others = (f"{move} ({value:.1%})" for move, value in ranking)
        yield roll, best, ", ".join(others) or "none"


def show(rows: Iterable[tuple[object, ...]]) -> None:
    heading, *body = rows
    for row in (heading, ["---"] * len(heading), *body):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="the folder that `senet solve` wrote")
    parser.add_argument("--games", type=int, default=300)
    arguments = parser.parse_args()
    table = senet.Table.load(arguments.table)
    agent = senet.Agent(evaluator=table)
    choices = list(perfect_choices(agent, table.rules, arguments.games))
    show(kinds(choices))
    show(stages(choices))
    show(openings(agent, table.rules))


if __name__ == "__main__":
    main()
