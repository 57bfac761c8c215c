"""The sections on matches, the expert, the solver and pictures."""

import itertools
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

import senet
from senet._base.machine import thread_count
from senet._cli.benchmarks.timing import Figure, rate
from senet._core import CLASSIC_SETS
from senet._play.bots import BotLike

# What `signature` gives for the classic sets, and for the others. Neither may ever change.
SIGNATURE = 94_594_173
OTHER_SETS = tuple(name for name in senet.RULE_SETS if name not in CLASSIC_SETS)
OTHER_SIGNATURE = 3_899_446_618

# Three pieces take seconds, so a run with less time for each measurement leaves them out.
THREE_PIECES_FROM_SECONDS = 0.5
FIRST_MOVE = """
import time, senet
began = time.perf_counter()
senet.Agent("expert")(senet.Position.start(), 1)
print(time.perf_counter() - began)
"""


def matches(seconds: float) -> Iterator[Figure]:
    """Matches, search, and a game from Python."""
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

    label = "to_arrays() of such a match, against its time"
    yield Figure("to_arrays_to_match", label, export_ratio(seconds), "times")

    agent, start = senet.Agent("random", seed=0), senet.Position.start()
    playouts = rate(lambda: len([agent.playout(start) for _ in range(100)]), seconds)
    yield Figure("playout_us", "one random game by agent.playout", 1e6 / playouts, "µs")

    label = "Python loop of game.play(game.legal_moves[-1])"
    seeds = itertools.count()
    yield Figure("python_plies_per_s", label, rate(lambda: _loop(next(seeds)), seconds), "plies/s")
    label = "match of a Python bot that calls position.after"
    after = rate(lambda: _match(_huddle, "random", 100, 1), seconds)
    yield Figure("after_bot_games_per_s", label, after, "games/s")

    label = "a choice by hard (depth 3)"
    yield Figure("hard_choice_us", label, choice_microseconds(senet.Agent("hard"), seconds), "µs")
    under_course = choice_microseconds(senet.Agent("hard"), seconds, "course")
    yield Figure("hard_course_choice_us", "the same under course", under_course, "µs")
    yield Figure("signature", "signature of the four fixed levels' play", signature(), "")
    yield Figure("other_signature", "the same beyond the classic sets", signature(OTHER_SETS), "")


def export_ratio(seconds: float) -> float:
    def play() -> senet.MatchResult:
        return senet.match("normal", "normal", games=games, seed=0, threads=1, progress=False)

    games = max(100, int(20_000 * seconds))
    result = play()
    exports = rate(lambda: bool(result.to_arrays(threads=1, progress=False)), seconds)
    return rate(lambda: bool(play().games), seconds) / exports


def choice_microseconds(agent: senet.Agent, seconds: float, rules: str = "standard") -> float:
    """The mean time of `agent(position, roll)` over real choices from random play."""
    choices = _choices(1000, rules)

    def choose_all() -> int:
        for position, roll in choices:
            agent(position, roll)
        return len(choices)

    return 1e6 / rate(choose_all, seconds)


def signature(sets: tuple[str, ...] = CLASSIC_SETS) -> int:
    """A number that is the same on every machine, and changes with any change in play."""
    records = (
        senet.play(level, "hard", seed=rules, rules=rules).to_record()
        for level in ("random", "easy", "normal")
        for rules in sets
    )
    return zlib.crc32("".join(records).encode())


def _choices(count: int, rules: str) -> list[tuple[senet.Position, int]]:
    """Every seventh ply of some random games, where there is more than one move."""
    choices: list[tuple[senet.Position, int]] = []
    for seed in itertools.count():
        game = senet.play("random", "random", seed=seed, rules=rules)
        position = game.start
        for ply, move in enumerate(game.history):
            if ply % 7 == seed % 7 and len(position.legal_moves(move.roll)) > 1:
                choices.append((position, move.roll))
            position = position.after(move)
        if len(choices) >= count:
            break
    return choices[:count]


def _match(a: BotLike, b: BotLike, games: int, threads: int) -> int:
    return senet.match(a, b, games=games, seed=0, threads=threads, progress=False).games


def _huddle(position: senet.Position, roll: int) -> senet.Move:
    """Keep as many pieces protected as possible."""
    side, moves = position.turn, position.legal_moves(roll)
    return max(moves, key=lambda move: len(position.after(move).protected(side)))


def _loop(seed: int) -> int:
    game = senet.Game(seed=seed)
    while not game.is_over:
        game.play(game.legal_moves[-1])
    return game.throw_number


def expert(seconds: float) -> Iterator[Figure]:
    """The expert: a choice with and without search, and the first move of a fresh process."""
    quick = choice_microseconds(senet.Agent("expert", depth=0), seconds)
    yield Figure("expert_depth0_choice_us", "a choice by expert at depth 0", quick, "µs")
    usual = choice_microseconds(senet.Agent("expert"), seconds)
    yield Figure("expert_choice_us", "a choice by expert", usual, "µs")
    # In the folder that holds this package, so that the child imports no other `senet`.
    command, home = [sys.executable, "-c", FIRST_MOVE], Path(senet.__file__).parents[1]
    first = min(float(subprocess.check_output(command, cwd=home)) for _ in range(3))
    yield Figure("expert_first_move_ms", "its first move, with loading", 1000 * first, "ms")


def solver(seconds: float) -> Iterator[Figure]:
    """Solving `standard`, and reading its table."""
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


def drawing(seconds: float) -> Iterator[Figure]:
    """Pictures: a board in the middle of a game, and a whole game's replay."""
    finished = senet.play("normal", "normal", seed=0)
    game = finished.copy()
    while len(game.history) > len(finished.history) // 2 or len(game.legal_moves) < 2:
        game.undo()
    ranking = senet.Agent("normal").rank(game.position, game.legal_moves[0].roll)

    def marked() -> str:
        return senet.svg.board(
            game, legal_moves=True, threats=True, protected=True, walls=True, ranking=ranking
        )

    def milliseconds(draw: Callable[[], object]) -> float:
        return 1000 / rate(lambda: bool(draw()), seconds)

    yield Figure(
        "board_svg_ms", "a board as SVG", milliseconds(lambda: senet.svg.board(game)), "ms"
    )
    yield Figure("marked_board_svg_ms", "the same with every mark", milliseconds(marked), "ms")
    label = f"the replay of a game of {len(finished.history)} plies"
    yield Figure("replay_ms", label, milliseconds(finished.replay), "ms")
    yield Figure("replay_kb", "its size", len(finished.replay()._repr_html_()) / 1000, "kB")
