"""Try a bot as a tournament would, before handing it in.

It looks for faults, times the bot, and measures its strength. The exit status is 1 after a fault.
"""

import argparse
import json
import math

import senet
from senet._cli import bots, options
from senet._core import check_seed, check_whole

SECONDS = 40


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bot",
        help="a Python file, as file.py or file.py:name; a folder or a zip; or a program, or its"
        " command in quotes",
    )
    parser.add_argument(
        "--games",
        type=int,
        default=100,
        metavar="N",
        help="the most games to play against each level (default: 100)",
    )
    parser.add_argument(
        "--seconds",
        type=float,
        default=SECONDS,
        metavar="S",
        help=f"end in about this time, so a slow bot plays fewer games (default: {SECONDS})",
    )
    options.add_seed_flag(parser, "the same seed gives the same games", "check")
    options.add_json_flag(parser)
    bots.add_limit_flags(parser)
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    from senet._tournaments.check import check

    bot = bots.bot_from(arguments.bot, arguments)
    if not isinstance(bot, senet.Contestant):
        raise ValueError(f"{arguments.bot} is not a Python bot or a program: try senet regret")
    if not 1 <= arguments.seconds < math.inf:
        raise ValueError("--seconds must be a finite number, 1 or more")
    games, seed = check_whole(arguments.games, "--games", 1, 10**6), check_seed(arguments.seed)
    findings = check(bot, options.rules_from(arguments), games, seed, arguments.seconds, None)
    print(json.dumps(findings.to_dict()) if arguments.json else findings)
    return 1 if findings.faults else 0
