"""The options that several sub-commands share."""

import argparse
import contextlib
import ctypes
import os
import sys
from collections.abc import Iterator
from typing import Any

import senet
from senet._base.files import check_suffix, check_writable
from senet._core import DEFAULT_MAX_PLIES, check_seed
from senet._records.rules_text import FIELDS, Field, read_field, read_rules


def add_rule_flags(parser: argparse.ArgumentParser) -> None:
    """`--rules SET`, and a flag for each field. `rules_from` reads them."""
    about = "Choose a rule set with --rules. The flags below change single rules of it."
    parser.add_argument_group("rules", about).add_argument(
        "--rules",
        metavar="SET",
        help=f"{', '.join(senet.RULE_SETS)} (default: {senet.RULE_SETS[0]}). Changes may"
        " follow the name, as in 'long pieces=6'",
    )
    headings = dict.fromkeys(field.group for field in FIELDS.values())
    groups = {name: parser.add_argument_group(f"rules: {name.lower()}") for name in headings}
    for field in FIELDS.values():
        group = groups[field.group]
        flag = f"--{field.name.replace('_', '-')}"
        if field.kind == "flag":
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=field.help)
        else:
            group.add_argument(flag, metavar=_metavar(field), help=field.help)


def _metavar(field: Field) -> str:
    values = [str(value) for value, _ in field.choices]
    if field.kind == "count":
        return f"{values[0]}-{values[-1]}"
    return {"houses": "HOUSE,...|none", "rolls": "ROLL,...|none"}.get(field.kind, "|".join(values))


def add_set_argument(parser: argparse.ArgumentParser) -> None:
    """A bare SET, for the sub-commands whose subject is the rules."""
    parser.add_argument("set", nargs="?", metavar="SET", help="the same as --rules SET")


def take_set_argument(arguments: argparse.Namespace, advice: str) -> None:
    """Move a bare SET to `--rules`. One that comes beside that was probably meant as a path."""
    if arguments.set is not None:
        if arguments.rules is not None:
            raise ValueError(f"the rules are named twice. {advice}")
        arguments.rules = arguments.set


def has_rule_flags(arguments: argparse.Namespace) -> bool:
    return any(getattr(arguments, name) is not None for name in ("rules", *FIELDS))


def rules_from(arguments: argparse.Namespace, *players: object) -> senet.Rules:
    """The rules that the flags name. Without flags, a table among `players` brings its own.

    An Agent stands for its evaluator.
    """
    if not has_rule_flags(arguments):
        for player in players:
            table = player.evaluator if isinstance(player, senet.Agent) else player
            if isinstance(table, senet.Table):
                return table.rules
    given = {field: value for field in FIELDS if (value := getattr(arguments, field)) is not None}
    changes = {field: read_field(field, str(value).lower()) for field, value in given.items()}
    named = senet.Rules() if arguments.rules is None else read_rules(arguments.rules)
    return senet.Rules(named, **changes)


def add_seed_flag(parser: argparse.ArgumentParser, about: str, default: str | None = None) -> None:
    """`--seed` means what the same text means as `seed=`."""
    parser.add_argument("--seed", type=_checked_seed, default=default, help=about)


def _checked_seed(text: str) -> str:
    try:
        check_seed(text)
    except ValueError:
        advice = "a seed is a short text in the characters of Latin-1, such as letters and digits"
        raise argparse.ArgumentTypeError(advice) from None
    return text


def fresh_seed(text: str | None) -> str:
    """A fresh seed is text too, so that it can be typed to play the same games again."""
    return os.urandom(8).hex() if text is None else text


def add_threads_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        type=int,
        metavar="N",
        help="how many threads to use (default: one for each core)",
    )


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_game_flags(parser: argparse.ArgumentParser, games: int, per: str = "") -> None:
    """What the sub-commands that play many games share."""
    about = f"how many games to play{per} (default: {games})"
    parser.add_argument("--games", type=int, default=games, metavar="N", help=about)
    add_seed_flag(parser, "a word or a number; the same seed gives the same games")
    add_threads_flag(parser)
    parser.add_argument(
        "--max-plies",
        type=int,
        default=DEFAULT_MAX_PLIES,
        metavar="N",
        help=f"a game that lasts this many plies is a draw (default: {DEFAULT_MAX_PLIES})",
    )
    add_json_flag(parser)


def add_first_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--first",
        type=str.lower,
        choices=("light", "dark", "throw"),
        help="the side that starts, or throw for it",
    )


def add_start_flags(parser: argparse.ArgumentParser) -> None:
    """`--first`, `--position` and the rules. `start_from` reads them."""
    add_first_flag(parser)
    parser.add_argument(
        "--position",
        help="start from this position, written as in 'dldldldldl/........../.......... l 5'",
    )
    add_rule_flags(parser)


def start_from(arguments: argparse.Namespace, *players: object) -> dict[str, Any]:
    """`match`'s arguments that say how a game starts."""
    rules, position = rules_from(arguments, *players), None
    if arguments.position is not None:
        position = senet.Position.parse(arguments.position, rules)
        if arguments.pieces is None and "pieces" not in (arguments.rules or "").lower():
            rules = position.rules
    return {
        "rules": rules,
        "position": position,
        "first": arguments.first,
        "max_plies": arguments.max_plies,
    }


def add_page_flag(parser: argparse.ArgumentParser, holds: str) -> None:
    """`check_page` checks it."""
    parser.add_argument("--html", metavar="FILE", help=f"also write a web page with {holds}")


def add_chart_flag(parser: argparse.ArgumentParser) -> None:
    """`check_chart` checks it."""
    parser.add_argument("--chart", metavar="FILE", help="also write a chart, as .svg or .png")


def check_chart(arguments: argparse.Namespace) -> None:
    if arguments.chart is not None:
        check_suffix(check_writable(arguments.chart, "--chart"), "a chart", (".svg", ".png"))


def check_page(arguments: argparse.Namespace) -> None:
    """Call it before any games are played, so that a bad path does not waste them."""
    if arguments.html is not None:
        check_suffix(check_writable(arguments.html, "--html"), "a page", (".html", ".htm"))


@contextlib.contextmanager
def prints_to_stderr(wanted: bool) -> Iterator[None]:
    """Keep what a judge prints, from Python or from C, out of output that a program reads."""
    if not wanted:
        yield
        return
    sys.stdout.flush()
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(stdout, 1)
        os.close(stdout)
