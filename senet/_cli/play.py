"""Play a game in the terminal.

It is saved after every move. Type help at the prompt for the commands.
"""

import argparse
import contextlib
import io
import os
import sys
from dataclasses import replace
from pathlib import Path

import senet
from senet._base.errors import brief, missing_extra
from senet._base.files import check_path, check_writable
from senet._cli import bots, options
from senet._core import check_seed, check_side
from senet._play.bots import is_agent, reseeded
from senet._play.seats import HUMAN, Seats
from senet._play.session import Session, default_names
from senet._terminal import saves
from senet._terminal.dialogue import Dialogue, opening_throws
from senet._terminal.screen import Screen


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--opponent",
        metavar="BOT",
        help=f"the bot to play against, or {HUMAN} for two people (default: normal)",
    )
    parser.add_argument(
        "--side", type=str.lower, choices=("light", "dark"), help="your side (default: light)"
    )
    options.add_first_flag(parser)
    options.add_seed_flag(parser, "the same seed gives the same throws")
    parser.add_argument(
        "--real-sticks",
        action=argparse.BooleanOptionalAction,
        help="throw sticks or a die of your own, and type in each throw",
    )
    parser.add_argument(
        "--play-forced", action="store_true", help="play forced moves without asking"
    )
    parser.add_argument(
        "--save",
        metavar="FILE",
        help="save the game in this new file, instead of in senet's folder",
    )
    parser.add_argument(
        "--continue",
        dest="saved",
        nargs="?",
        const="",
        metavar="FILE",
        help="continue a saved game (default: the latest unfinished one in senet's folder)",
    )
    bots.add_bot_flags(parser)
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (it gives input() line editing)
    if arguments.save is not None:
        if os.path.isfile(path := check_path(arguments.save, "--save")):
            raise ValueError(f"{path} exists: go on with --continue, or name a new file")
        arguments.save = Path(check_writable(path))
    if arguments.real_sticks and arguments.seed is not None:
        raise ValueError("real sticks take no --seed, since you make the throws")

    screen = _open_screen()
    if arguments.saved is None:
        save, seats = saves.Save(saves.fresh_path()), _seats(arguments, Seats())
        game = None
    else:
        save = saves.Save(
            Path(check_path(arguments.saved)) if arguments.saved else saves.path_to_continue()
        )
        game, seats = _continued(arguments, save)
    bot = _bot(seats.opponent, arguments)
    names = default_names(bot, seats.side)
    rules = options.rules_from(arguments, bot) if game is None else game.rules
    if is_agent(bot):
        bot._prepare(senet.Position.start(rules) if game is None else game.position)
    bots.start(bot, rules)
    if game is None:
        rolls: list[int] | None = [] if seats.real_sticks else None
        if seats.real_sticks and arguments.first == "throw":
            try:
                rolls = opening_throws(screen, names, rules)
            except EOFError:
                return 0
        game = senet.Game(rules, seed=arguments.seed, first=arguments.first, rolls=rolls)
    if arguments.save:
        save.path = arguments.save
        save.write(game, seats)
    session = Session(game, bot, seats.side, names)
    return Dialogue(session, seats, save, screen, arguments.play_forced).run()


def _open_screen() -> Screen:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if is_plain or not sys.stdout.isatty() or sys.stdout.encoding.lower() != "utf-8":
        return Screen()
    try:
        from senet._terminal.colour import ColourScreen
    except ImportError as error:
        print(missing_extra(error, "A board in colour", "terminal"))
        return Screen()
    return ColourScreen()


def _seats(arguments: argparse.Namespace, seats: Seats) -> Seats:
    """`seats`, with whatever the command line changes."""
    side = arguments.side and check_side(arguments.side, "--side")
    given = {"opponent": arguments.opponent, "side": side, "real_sticks": arguments.real_sticks}
    return replace(seats, **{name: value for name, value in given.items() if value is not None})


def _continued(arguments: argparse.Namespace, save: saves.Save) -> tuple[senet.Game, Seats]:
    if options.has_rule_flags(arguments) or (arguments.first, arguments.seed) != (None, None):
        raise ValueError("a saved game brings its own rules, --first and --seed: leave them out")
    game, seats = save.read()
    if arguments.opponent is None and not seats.is_built_in:
        raise ValueError(f"this game was against {brief(seats.opponent)}: name it with --opponent")
    seats = _seats(arguments, seats)
    if seats.real_sticks and game.seed:
        raise ValueError("this game's throws come from its seed, so it takes no real sticks")
    return game, seats


def _bot(opponent: str, arguments: argparse.Namespace) -> senet.Bot | None:
    if opponent.lower() == HUMAN:
        return None
    bot, seed = bots.bot_from(opponent, arguments), arguments.seed
    if seed is not None and is_agent(bot) and bot.level:
        return reseeded(bot, check_seed(seed))
    return bot
