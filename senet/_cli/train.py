"""Train a network for any rules, from its own search or from a teacher.

With --checkpoint, running the same command again continues where it stopped.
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
    teachers.add_argument("--teacher", metavar="BOT", help=f"learn the values of {bots.JUDGE_HELP}")
    teachers.add_argument(
        "--table",
        metavar="FOLDER",
        help="learn the values of this table, by default under its rules",
    )
    parser.add_argument(
        "--start",
        default=STARTS[0],
        metavar="FILE|shipped|random",
        help="the weights to begin with (default: shipped, the package's own for these rules)",
    )
    parser.add_argument(
        "--positions",
        type=int,
        default=DEFAULT_POSITIONS,
        help=f"how many positions to learn from (default: {DEFAULT_POSITIONS:_})",
    )
    parser.add_argument(
        "--learning-rate",
        type=float,
        help=f"the peak learning rate (default: {DEFAULT_LEARNING_RATE})",
    )
    options.add_seed_flag(parser, "a word or a number; the same seed gives the same network")
    options.add_threads_flag(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="save the run in this file as it goes")
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.take_set_argument(arguments, "The network's file is given as --out FILE")
    table = None if arguments.table is None else senet.Table.load(arguments.table)
    teacher = table if arguments.teacher is None else bots.judge_from(arguments.teacher)
    rules = options.rules_from(arguments, teacher)
    word = arguments.start.lower()
    start = word if word in STARTS else senet.Network.load(arguments.start)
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
    """Called before the training, so that a bad path does not waste it."""
    target = os.path.realpath(check_writable(path, "--out"))
    if checkpoint is not None and os.path.realpath(check_path(checkpoint)) == target:
        raise ValueError("--out and --checkpoint must be different files")
