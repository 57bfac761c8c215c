"""Matches, search, and a game from Python."""

import itertools
import zlib
from collections.abc import Iterator

import senet
from senet._bench import Figure, rate
from senet._workers import thread_count

# What `signature` gives. It may never change.
SIGNATURE = 94_594_173


def measure(seconds: float) -> Iterator[Figure]:
    sample = senet.match("random", "random", games=2000, seed=0, progress=False)
    plies = sum(len(sample.game(i).history) for i in range(sample.games)) / sample.games
    games = max(100, int(400_000 * seconds))
    one = rate(lambda: _match("random", "random", games, 1), seconds)
    yield Figure("playout_plies_per_s", "match of random bots, one thread", one * plies, "plies/s")
    if (threads := thread_count(None)) > 1:
        many = rate(lambda: _match("random", "random", games * threads, threads), seconds)
        yield Figure("thread_speedup", f"the same on {threads} threads", many / one, "times")
    normal = rate(lambda: _match("normal", "normal", games // 100, 1), seconds)
    yield Figure("normal_games_per_s", "match of normal bots, one thread", normal, "games/s")

    label = "Python loop of game.play(game.legal_moves[-1])"
    seeds = itertools.count()
    yield Figure("python_plies_per_s", label, rate(lambda: _loop(next(seeds)), seconds), "plies/s")

    label = "a choice by hard (depth 3)"
    yield Figure("hard_choice_us", label, choice_microseconds(senet.Agent("hard"), seconds), "µs")
    yield Figure("signature", "signature of the four fixed levels' play", signature(), "")


def choice_microseconds(agent: senet.Agent, seconds: float) -> float:
    """The mean time of `agent(position, roll)` over real choices from random play."""
    choices = _choices(1000)

    def choose_all() -> int:
        for position, roll in choices:
            agent(position, roll)
        return len(choices)

    return 1e6 / rate(choose_all, seconds)


def signature() -> int:
    """A number that is the same on every machine, and changes with any change in play."""
    records = (
        senet.play(level, "hard", seed=rules, rules=rules).to_record()
        for level in ("random", "easy", "normal")
        for rules in senet.RULE_SETS
    )
    return zlib.crc32("".join(records).encode())


def _choices(count: int) -> list[tuple[senet.Position, int]]:
    """Every seventh ply of some random games, where there is more than one move."""
    choices: list[tuple[senet.Position, int]] = []
    for seed in itertools.count():
        game = senet.play("random", "random", seed=seed)
        position = game.start
        for ply, move in enumerate(game.history):
            if ply % 7 == seed % 7 and len(position.legal_moves(move.roll)) > 1:
                choices.append((position, move.roll))
            position = position.after(move)
        if len(choices) >= count:
            break
    return choices[:count]


def _match(a: str, b: str, games: int, threads: int) -> int:
    return senet.match(a, b, games=games, seed=0, threads=threads, progress=False).games


def _loop(seed: int) -> int:
    game = senet.Game(seed=seed)
    while not game.is_over:
        game.play(game.legal_moves[-1])
    return game.throw_number
