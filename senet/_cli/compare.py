"""Compare rule sets by length, first player's edge, draws, and the worth of skill."""

import argparse
import json

import senet
from senet._cli import options
from senet._records.rules_text import read_rules


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sets",
        nargs="*",
        metavar="RULES",
        help="a rule set with any changes, as in 'standard blockade=0' (default: every set)",
    )
    options.add_game_flags(parser, 2000, " in each match")
    options.add_chart_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    options.check_chart(arguments)
    rules = [read_rules(text) for text in arguments.sets or senet.RULE_SETS]
    seed = options.fresh_seed(arguments.seed)
    result = senet.compare_rules(
        rules,
        arguments.games,
        seed,
        max_plies=arguments.max_plies,
        threads=arguments.threads,
    )
    if arguments.json:
        print(json.dumps(result.to_dict()))
    else:
        print(f"{result}\n{result.games:,} games each, with 95% intervals; seed {seed}")
    if arguments.chart is not None:
        result.chart().save(arguments.chart)
    return 0
