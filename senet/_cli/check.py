"""Try a bot as a tournament would, before handing it in.

The exit status is 1 if it has a fault.
"""

from __future__ import annotations

import argparse
import json
import os
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import senet
from senet._base.errors import printable_lines
from senet._cli import bots, options
from senet._core import check_seed, check_whole

if TYPE_CHECKING:
    from senet._tournaments.check import Findings

OUTPUT_LINES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", help=bots.CONTESTANT_HELP)
    parser.add_argument("--games", type=int, default=100, help="against each level (default: 100)")
    parser.add_argument(
        "--seed", default="check", help="any text; the same seed gives the same games"
    )
    bots.add_limit_flags(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    from senet._tournaments.check import check

    bot = bots.contestant_from(arguments.bot, arguments)
    if bot is None:
        raise ValueError(f"the bot to check is {bots.CONTESTANT_HELP}, not {arguments.bot}")
    games, seed = check_whole(arguments.games, "--games", 1, 10**6), os.fsencode(arguments.seed)
    findings = check(bot, options.rules_from(arguments), games, check_seed(seed))
    if arguments.json:
        print(json.dumps(findings.to_dict()))
    else:
        print(printable_lines("\n".join(_lines(findings, arguments.move_time))))
    return 1 if findings.faults else 0


def _lines(findings: Findings, limit: float) -> Iterator[str]:
    for situation, failed in findings.tried.items():
        yield f"{'FAULT' if failed else 'ok':<6}{situation}"
    if times := findings.move_seconds:
        yield (
            f"\nIt loads in {findings.load_seconds:.2f} s. A move takes"
            f" {1000 * sum(times) / len(times):.2f} ms, and {1000 * max(times):.2f} ms at most;"
            f" the limit is {1000 * limit:g} ms."
        )
    if findings.matches:
        yield "\nIts scores, with the luck taken out:"
    for level, result in findings.matches.items():
        rate, low, high = result._best_estimate
        yield f"  {rate:6.1%} against {level:<6} ({low:.1%} to {high:.1%})"
    if findings.regret:
        yield repr(findings.regret)
    if printed := findings.output.splitlines()[-OUTPUT_LINES:]:
        yield "\nThe last that it printed:\n" + textwrap.indent("\n".join(printed), "  ")

    different = {
        (fault.kind, fault.traceback): (where, fault) for where, fault in findings.faults[::-1]
    }
    for where, fault in reversed(different.values()):
        yield f"\nFault ({fault.kind}) in {where}: {fault.message}"
        if fault.record:
            game = senet.Game.from_record(fault.record)
            yield f"To try it again: choose(senet.{game.position!r}, {game.roll})"
        if fault.traceback:
            yield fault.traceback
    yield "\nIt would lose games by these faults." if findings.faults else "\nNo faults."
