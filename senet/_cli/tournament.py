"""Play every bot against every other, each file or program in a process of its own.

A fault loses that game, and stops nothing. This guards against accidents, not hostile code.
"""

import argparse
import json
import os
import sys

from senet._base.errors import printable, printable_lines, unknown
from senet._cli import bots, entries, options
from senet._core import check_seed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bots",
        nargs="+",
        metavar="BOT",
        help=f"a folder with a .py file or a folder for each bot; {bots.CONTESTANT_HELP};"
        f" or {bots.BUILT_IN}",
    )
    options.add_game_flags(parser, 200)
    bots.add_limit_flags(parser)
    parser.add_argument(
        "--judge",
        nargs="?",
        const=True,
        default=True,
        help="the level, network or table that takes the luck out (default: the usual one)",
    )
    parser.add_argument(
        "--no-judge", dest="judge", action="store_const", const=None, help="rate plain scores"
    )
    parser.add_argument("--anchor", metavar="NAME", help="the bot that is rated 0")
    parser.add_argument(
        "--on-fault",
        type=str.lower,
        choices=("forfeit", "raise"),
        default="forfeit",
        help="raise stops at the first",
    )
    parser.add_argument(
        "--out", metavar="FOLDER", help="keep the games here, and play only those that are not"
    )
    options.add_page_flag(parser, "ranks, faults, mistakes and replays")
    parser.add_argument(
        "--show-output", action="store_true", help="print the last of what each bot printed"
    )
    options.add_start_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    # These take a while to import, and every command imports this module.
    from senet._base.setup import check_setup
    from senet._matches.fixture import Fixture
    from senet._matches.match import check_games, check_judge
    from senet._parallel.workers import Workers
    from senet._tournaments.store import Store
    from senet._tournaments.tournament import by_name, round_robin

    store = None if arguments.out is None else Store(arguments.out)
    texts = entries.named(arguments.bots)
    entrants = [bots.entrant_from(text, arguments) for text in texts.values()]
    named = by_name(dict(zip(texts, entrants, strict=True)))
    anchor = _anchor(arguments.anchor, list(named))
    seed = options.fresh_seed(store.seed if store and arguments.seed is None else arguments.seed)
    with options.prints_to_stderr(arguments.json):
        judge = None if arguments.judge is None else bots.judge_from(arguments.judge)
        setup = check_setup(**options.start_from(arguments, *entrants, judge))
        terms = Fixture(
            setup,
            entrants[0],
            entrants[1],
            check_seed(os.fsencode(seed)),
            judge=check_judge(judge, setup),
            forfeits=arguments.on_fault == "forfeit",
        )
        games, workers = (
            check_games(arguments.games),
            Workers(arguments.threads, None, [*entrants, judge]),
        )
        if store:
            store.begin(seed)
        options.check_page(arguments)
        try:
            table = round_robin(named, terms, games, anchor, workers, None, store)
        except KeyboardInterrupt:
            if store:
                print(
                    "\nThe finished games are kept: run the same command to go on.", file=sys.stderr
                )
            raise
        for name, printed in table.output.items() if arguments.show_output else ():
            if printed:
                print(f"--- {printable(name)} printed:\n{printable_lines(printed)}")

    if arguments.json:
        print(json.dumps(table.to_dict()))
    else:
        reused = f"; {store.reused:,} games were kept from before" if store and store.reused else ""
        print(f"{table}\n{games:,} games a pair; seed {seed}{reused}")
    if arguments.html:
        table.save(arguments.html)
    return 0


def _anchor(word: str | None, names: list[str]) -> str | None:
    if word is None or word in names:
        return word
    if len(alike := [name for name in names if name.lower() == word.lower()]) != 1:
        raise ValueError(unknown("anchor", word, names))
    return alike[0]
