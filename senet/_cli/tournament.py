"""Rate bots, or a class's submissions, by playing each against every other.

A bot that crashes, hangs or gives an illegal move loses that game, and the tournament goes on.
This is not a sandbox: a bot can do all that you can.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import senet
from senet._base.errors import printable, printable_lines, unknown
from senet._base.files import check_path, check_suffix, check_writable
from senet._cli import bots, options
from senet._core import LEVELS, check_seed

if TYPE_CHECKING:
    from senet._cli.entries import Entry
    from senet._tournaments.store import Store

# With no terminal for a bar: when the time left is first told, and how often after that.
FIRST_NOTICE_SECONDS, NOTICE_SECONDS = 3, 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bots",
        nargs="+",
        metavar="BOT",
        help="a bot, or a folder or a zip that holds a class's submissions",
    )
    options.add_game_flags(parser, 200, " for each pair")
    bots.add_bot_flags(parser)
    parser.add_argument(
        "--judge",
        nargs="?",
        const=True,
        default=True,
        help=f"what takes the luck out and measures regret: {bots.JUDGE_HELP} (default: expert:0)",
    )
    parser.add_argument(
        "--no-judge",
        dest="judge",
        action="store_const",
        const=None,
        help="rate the games as they were played, luck included",
    )
    parser.add_argument(
        "--anchor", metavar="NAME", help="the bot that is rated 0 (default: the mean rating is 0)"
    )
    parser.add_argument(
        "--on-fault",
        type=str.lower,
        choices=("forfeit", "raise"),
        default="forfeit",
        help="with forfeit (the default) a fault loses its game; raise stops at the first fault",
    )
    parser.add_argument(
        "--out",
        metavar="FOLDER",
        help="keep the games here, so that a later run plays only the new ones",
    )
    options.add_page_flag(parser, "ranks, faults, mistakes and replays")
    parser.add_argument(
        "--csv", metavar="FILE", help="also write a spreadsheet with a row for each bot"
    )
    parser.add_argument(
        "--feedback",
        metavar="FOLDER",
        help="also write a web page for each student, about their own bot",
    )
    parser.add_argument(
        "--show-output", action="store_true", help="print the last of what each bot printed"
    )
    options.add_start_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    # These take a while to import, and every command imports this module.
    from senet._cli.entries import Reader
    from senet._contestants.submissions import temporary_folder
    from senet._tournaments.store import Store

    store = None if arguments.out is None else Store(arguments.out)
    outputs = _check_outputs(arguments, store)

    def is_output(path: Path) -> bool:
        return path in outputs or bool(store and store.is_output(path))

    with temporary_folder() as workspace, options.prints_to_stderr(arguments.json):
        entries = Reader(bots.limits_from(arguments), workspace, is_output).read(arguments.bots)
        table, reused = _play(arguments, entries, store, outputs)
        for name, printed in table.output.items() if arguments.show_output else ():
            if printed:
                print(f"--- {printable(name)} printed:\n{printable_lines(printed)}")

    try:
        if arguments.json:
            print(json.dumps(table.to_dict()), flush=True)
        else:
            kept = f"; {reused:,} games were kept from before" * bool(reused)
            seed = printable(table.seed.decode("latin-1"))
            print(f"{table}\n{arguments.games:,} games a pair; seed {seed}{kept}", flush=True)
    finally:  # even if nobody reads on
        if arguments.csv is not None:
            table.save_csv(arguments.csv)
        if arguments.feedback is not None:
            table.save_feedback(arguments.feedback)
        if arguments.html is not None:
            table.save(arguments.html, feedback=arguments.feedback)
    return 0


def _check_outputs(arguments: argparse.Namespace, store: Store | None) -> set[Path]:
    """The files and folders that this run writes, checked before any games are played."""
    outputs = set()
    for flag, what, suffixes in (
        ("html", "a page", (".html", ".htm")),
        ("csv", "a spreadsheet", (".csv",)),
    ):
        if (text := getattr(arguments, flag)) is not None:
            outputs.add(path := Path(os.path.abspath(check_path(text, f"--{flag}"))))
            check_suffix(path, what, suffixes)
            if not (store and path.parent == store.folder and not store.folder.exists()):
                check_writable(text, f"--{flag}")
    for flag in ("feedback", "out"):
        if (text := getattr(arguments, flag)) is not None:
            outputs.add(path := Path(os.path.abspath(check_path(text, f"--{flag}"))))
            nearest = next(each for each in (path, *path.parents) if each.exists())
            if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
                raise ValueError(f"--{flag} needs a folder that can be written in, not {text}")
    if store:
        import psutil

        with contextlib.suppress(psutil.Error):  # such as the results.json of `> results.json`
            files = psutil.Process().open_files() if os.name == "posix" else []
            outputs |= {Path(file.path) for file in files if file.fd in (1, 2)}
    return outputs


def _play(
    arguments: argparse.Namespace,
    entries: dict[str, Entry],
    store: Store | None,
    outputs: set[Path],
) -> tuple[senet.Tournament, int]:
    """The result, and how many of its games were kept from before."""
    from senet._base.setup import check_setup
    from senet._matches.match import check_games, check_judge
    from senet._parallel.workers import Workers
    from senet._play.endless import warn_if_endless
    from senet._tournaments.round_robin import RoundRobin, Settings, check_count

    check_count(len(entries))
    games, anchor = check_games(arguments.games), _anchor(arguments.anchor, list(entries))
    seed = check_seed(options.fresh_seed(arguments.seed))
    if store and store.seed is not None and arguments.seed is None:
        seed = store.seed
    judge = None if arguments.judge is None else bots.judge_from(arguments.judge)
    own = [entry.bot for entry in entries.values() if not entry.is_handed_in]
    setup = check_setup(**options.start_from(arguments, *own, judge))
    warn_if_endless(setup)
    forfeits = arguments.on_fault == "forfeit"
    settings = Settings(setup, games, seed, check_judge(judge, setup, learn=True), forfeits, anchor)

    for entry in entries.values():
        if entry.is_handed_in and isinstance(entry.bot, senet.Agent):
            try:
                entry.bot._prepare(setup[0])
            except ValueError as error:  # it is for other rules
                entry.bot, entry.reason = None, str(error)
    named = {name: x.bot for name, x in entries.items() if x.bot is not None}
    refused = {name: entry.reason for name, entry in entries.items() if entry.bot is None}
    workers = Workers(arguments.threads, None, [*named.values(), settings.judge])
    if store:
        paths = [path for entry in entries.values() for path in entry.paths]
        store.begin(seed, named.values(), paths, outputs)
    round_robin = RoundRobin(named, settings, workers, refused, store)
    try:
        table = round_robin.play(None, _notices())
    except KeyboardInterrupt:
        if store:
            print("\nThe finished games are kept: run the same command to go on.", file=sys.stderr)
        raise
    table._files = {name: entry.file for name, entry in entries.items() if entry.file}
    return table, round_robin.reused


def _notices() -> Callable[[float], None]:
    """A function that prints the time left now and then, where there is no terminal for a bar."""
    due = time.monotonic() + FIRST_NOTICE_SECONDS

    def tell(seconds_left: float) -> None:
        nonlocal due
        if time.monotonic() >= due and seconds_left >= NOTICE_SECONDS and not sys.stderr.isatty():
            hours, minutes = divmod(round(seconds_left / 60), 60)
            left = f"{hours} h {minutes} min" if hours else f"{minutes} min"
            print(f"senet tournament: about {left} left", file=sys.stderr, flush=True)
            due = time.monotonic() + NOTICE_SECONDS

    return tell


def _anchor(word: str | None, names: list[str]) -> str | None:
    if word is None or word in names:
        return word
    if len(alike := [name for name in names if name.lower() == word.lower()]) != 1:
        if word.lower() in LEVELS and not alike:
            raise ValueError(f"the anchor must take part: add {word} to the command's bots")
        raise ValueError(unknown("anchor", word, names))
    return alike[0]
