"""Measure how much winning chance a bot gives away in a game against a judge."""

import argparse
import json
import warnings

import senet
from senet._cli import bots, options
from senet._drawing import cards
from senet._records.rules_text import rules_text

KINDS_SHOWN = 6


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", help="the bot to measure")
    options.add_game_flags(parser, 1000)
    parser.add_argument(
        "--judge",
        nargs="?",
        const=True,
        default=True,
        help=f"{bots.JUDGE_HELP} (default: expert:0)",
    )
    options.add_page_flag(parser, "its costliest mistakes")
    bots.add_bot_flags(parser)
    options.add_start_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.check_page(arguments)
    seed = options.fresh_seed(arguments.seed)
    with options.prints_to_stderr(arguments.json), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=__name__)  # the result prints them
        bot = bots.bot_from(arguments.bot, arguments)
        judge = bots.judge_from(arguments.judge)
        result = senet.regret(
            bot,
            judge,
            games=arguments.games,
            seed=seed,
            threads=arguments.threads,
            **options.start_from(arguments, judge, bot),
        )
    bots.show_output(bot)
    result.name = bots.name_in(arguments.bot)
    if arguments.html:
        result.save(arguments.html)
    if arguments.json:
        print(json.dumps(result.to_dict()))
    else:
        print(result)
        kinds = [(kind, f"{100 * cost:.2f}") for kind, cost in result.by_kind.items() if cost > 0]
        if kinds:
            print(*cards.text_table([("Where they go", "Points"), *kinds[:KINDS_SHOWN]]), sep="\n")
        for mistake in result.worst[:3]:
            print(f"  {mistake}", *(f"    {reason}" for reason in mistake.reasons), sep="\n")
        print(f"rules {rules_text(result.rules)}; seed {seed}")
    return 0
