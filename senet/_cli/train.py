"""Train a network for any rules, from its own search or from a teacher.

With --checkpoint, running the same command again goes on after a stop.
"""

import argparse
import os
import sys
import time

import senet
from senet._base.files import check_path, check_writable
from senet._cli import bots, options
from senet._records.rules_text import rules_text
from senet.training._train import DEFAULT_LEARNING_RATE, DEFAULT_POSITIONS, STARTS


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_set_argument(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help="where to save the network")
    teachers = parser.add_mutually_exclusive_group()
    teachers.add_argument(
        "--teacher", metavar="BOT", help="learn its values: LEVEL:DEPTH, a network or an Agent"
    )
    teachers.add_argument(
        "--table", metavar="FOLDER", help="learn its values; its rules are the default"
    )
    parser.add_argument(
        "--start",
        default=STARTS[0],
        metavar="FILE|shipped|random",
        help="the first weights (default: the package's own for these rules)",
    )
    parser.add_argument(
        "--positions",
        type=int,
        default=DEFAULT_POSITIONS,
        help=f"how many to learn from (default: {DEFAULT_POSITIONS:_})",
    )
    parser.add_argument(
        "--learning-rate",
        type=float,
        help=f"the highest (default: {DEFAULT_LEARNING_RATE})",
    )
    options.add_seed_flag(parser, "any text; the same seed gives the same network")
    options.add_threads_flag(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="keeps the run as it goes")
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.take_set_argument(arguments, "The network's file is given as --out FILE")
    table = None if arguments.table is None else senet.Table.load(arguments.table)
    rules = options.rules_from(arguments, table)
    word = arguments.start.lower()
    start = word if word in STARTS else senet.Network.load(arguments.start)
    teacher = table if arguments.teacher is None else bots.judge_from(arguments.teacher)
    _check_out(arguments.out, arguments.checkpoint)

    began = time.monotonic()
    try:
        network = senet.training.train(
            rules,
            teacher=teacher,
            start=start,
            positions=arguments.positions,
            learning_rate=arguments.learning_rate,
            seed=arguments.seed,
            threads=arguments.threads,
            checkpoint=arguments.checkpoint,
        )
    except KeyboardInterrupt:
        if arguments.checkpoint:
            print("\nRun the same command to go on from the checkpoint.", file=sys.stderr)
        raise
    network.save(arguments.out)
    print(
        f"Trained for {rules_text(rules)} on {arguments.positions:,} positions"
        f" in {time.monotonic() - began:.1f} s. The network is in {arguments.out}."
    )
    return 0


def _check_out(path: str, checkpoint: str | None) -> None:
    """Before the training, which would be lost."""
    target = os.path.realpath(path := check_path(path, "--out"))
    if os.path.isdir(target):
        raise ValueError(f"--out names a file, but {path!r} is a folder")
    if not os.path.isdir(folder := os.path.dirname(target)) or not os.access(folder, os.W_OK):
        raise ValueError(f"cannot write {path}: its folder is missing or read-only")
    check_writable(path)
    if checkpoint is not None and os.path.realpath(check_path(checkpoint)) == target:
        raise ValueError("--out and --checkpoint must be different files")
