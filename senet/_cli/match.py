"""Play a match between two bots.

They change colours every game, and the figures are for the first, but for light's score.
"""

import argparse
import json
import os
import time

import senet
from senet._cli import options
from senet._core import DEFAULT_MAX_PLIES
from senet._records.rules_text import rules_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", help=options.BOT_HELP)
    parser.add_argument("b", help="its opponent")
    parser.add_argument("--games", type=int, default=1000, help="how many (default: 1000)")
    parser.add_argument("--seed", help="any text; the same seed gives the same games")
    parser.add_argument("--threads", type=int, help="default: every core, but one for Python bots")
    parser.add_argument("--first", choices=("light", "dark", "throw"), help="who starts")
    parser.add_argument(
        "--position", help="start from here: 'dldldldldl/........../.......... l 5'"
    )
    parser.add_argument(
        "--max-plies", type=int, default=DEFAULT_MAX_PLIES, help="a longer game is a draw"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    bots = options.bot_from(arguments.a), options.bot_from(arguments.b)
    rules, position = options.rules_from(arguments, *bots), None
    if arguments.position is not None:
        position = senet.Position.parse(arguments.position, rules)
        if arguments.pieces is None:
            rules = position.rules
    # A fresh seed is text too, so that it can be typed to play the match again.
    seed = os.urandom(8).hex() if arguments.seed is None else arguments.seed

    began = time.perf_counter()
    result = senet.match(
        *bots,
        games=arguments.games,
        seed=os.fsencode(seed),
        rules=rules,
        first=arguments.first,
        position=position,
        max_plies=arguments.max_plies,
        threads=arguments.threads,
    )
    seconds = time.perf_counter() - began
    result.names = arguments.a, arguments.b

    if arguments.json:
        figures = (
            "games",
            "wins",
            "losses",
            "draws",
            "win_rate",
            "ci95",
            "light_win_rate",
            "light_ci95",
        )
        report = {"a": arguments.a, "b": arguments.b, "rules": rules_text(rules), "seed": seed}
        report |= {name: getattr(result, name) for name in figures}
        print(json.dumps(report | {"seconds": round(seconds, 3)}))
    else:
        low, high = result.light_ci95
        print(result)
        print(f"light against dark: {result.light_win_rate:.1%} ({low:.1%} to {high:.1%})")
        print(f"{result.games:,} games in {seconds:.1f} s; rules {rules_text(rules)}; seed {seed}")
    return 0
