"""Mark a bot's moves against exact answers, on a fixed set of positions.

The exam asks every real choice that came up in 1,000 games of perfect play.
"""

import argparse
import json

import senet
from senet._cli import bots, options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", help="the bot to examine")
    parser.add_argument(
        "--version", type=int, default=1, metavar="N", help="which version of the exam (default: 1)"
    )
    parser.add_argument(
        "--questions",
        type=int,
        metavar="N",
        help="ask only a fixed sample of this many; the short exam has 500",
    )
    parser.add_argument(
        "--on-fault",
        type=str.lower,
        choices=("raise", "forfeit"),
        default="raise",
        help="raise (the default) stops at a faulty answer; forfeit counts it as the worst move",
    )
    options.add_threads_flag(parser)
    options.add_json_flag(parser)
    options.add_page_flag(parser, "its costliest mistakes")
    bots.add_bot_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.check_page(arguments)
    bot = bots.bot_from(arguments.bot, arguments)
    result = senet.exam(
        bot,
        arguments.version,
        questions=arguments.questions,
        on_fault=arguments.on_fault,
        threads=arguments.threads,
    )
    bots.show_output(bot)
    result.name = bots.name_in(arguments.bot)
    if arguments.html:
        result.save(arguments.html)
    print(json.dumps(result.to_dict()) if arguments.json else result)
    return 0
