"""Give a bot the exam: every real choice in 1,000 games of perfect play, marked exactly."""

import argparse
import json

import senet
from senet._cli import bots, options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", help=bots.BOT_HELP)
    parser.add_argument("--version", type=int, default=1, help="the exam's (default: 1)")
    parser.add_argument(
        "--questions", type=int, metavar="N", help="ask a fixed sample; 500 is the short exam"
    )
    parser.add_argument(
        "--on-fault",
        choices=("raise", "forfeit"),
        default="raise",
        help="at a faulty answer, stop (the default), or count it as the worst legal move",
    )
    options.add_threads_flag(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options.add_page_flag(parser, "its costliest mistakes")
    bots.add_limit_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.check_page(arguments)
    with options.prints_to_stderr(arguments.json):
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
