"""Play a match between two bots.

They change colours every game. The score that is printed is the first bot's.
"""

import argparse
import json
import time
import warnings

import senet
from senet._cli import bots, options
from senet._records.rules_text import rules_text

GAMES, MOST_SEQUENTIAL_GAMES = 1000, 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="BOT", help="the first bot")
    parser.add_argument("b", metavar="OPPONENT", help="its opponent")
    options.add_game_flags(parser, GAMES)
    parser.set_defaults(games=None)
    parser.add_argument(
        "--judge",
        nargs="?",
        const=True,
        help=f"take the luck of the throws out of the score. JUDGE may be {bots.JUDGE_HELP}",
    )
    parser.add_argument(
        "--until",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="stop once it is clear whether the first bot scores LOW or HIGH, as in 0.5 0.51."
        f" --games is then the most to play (default: {MOST_SEQUENTIAL_GAMES:,})",
    )
    options.add_page_flag(parser, "both bots' costliest mistakes")
    bots.add_bot_flags(parser)
    options.add_start_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.check_page(arguments)
    until = arguments.until and senet.SPRT(*arguments.until)
    games = (
        (MOST_SEQUENTIAL_GAMES if until else GAMES) if arguments.games is None else arguments.games
    )
    seed = options.fresh_seed(arguments.seed)
    with options.prints_to_stderr(arguments.json):
        a, b = (bots.bot_from(word, arguments) for word in (arguments.a, arguments.b))
        judge = None if arguments.judge is None else bots.judge_from(arguments.judge)
        began = time.perf_counter()
        result = senet.match(
            a,
            b,
            games=games,
            seed=seed,
            judge=judge,
            until=until,
            threads=arguments.threads,
            **options.start_from(arguments, a, b, judge),
        )
        seconds = time.perf_counter() - began
        result.names = bots.name_in(arguments.a), bots.name_in(arguments.b)
        bots.show_output(a, b)
        if arguments.html:
            with warnings.catch_warnings(action="ignore"):  # the page has them
                senet.review(result, judge).save(arguments.html)

    if arguments.json:
        print(json.dumps(result.to_dict() | {"seconds": round(seconds, 3)}))
    else:
        low, high = result.light_ci95
        print(result)
        print(f"light against dark: {result.light_win_rate:.1%} ({low:.1%} to {high:.1%})")
        rules = rules_text(result.rules)
        print(f"{result.games:,} games in {seconds:.1f} s; rules {rules}; seed {seed}")
    return 0
