"""Find the exact value of every position of a rule set, for up to five pieces.

With --path, the table is kept. If the command is stopped, run it again to continue.
"""

import argparse
import sys
import time

from tqdm import tqdm

import senet
from senet._cli import options
from senet._exact.layers import Layer
from senet._exact.solving import Solve
from senet._records.rules_text import rules_text


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_set_argument(parser)
    parser.add_argument("--path", metavar="FOLDER", help="where to keep the table")
    options.add_threads_flag(parser)
    parser.add_argument(
        "--dry-run", action="store_true", help="only say what it needs, and whether that fits"
    )
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    options.take_set_argument(arguments, "A folder is given as --path FOLDER")
    job = Solve(options.rules_from(arguments), arguments.path, arguments.threads, None)
    if not job.needs.pairs:
        print(f"{rules_text(job.rules)} is already solved.")
    else:
        print(f"Solving {rules_text(job.rules)}: {job.needs}.", flush=True)
        if job.folder and job.folder.residuals:
            print(f"Resuming after {len(job.folder.residuals)} of {job.rules.pieces**2} layers.")
    if arguments.dry_run:
        return 0

    began = time.monotonic()
    try:
        table = job.run(_print_pair)
    except KeyboardInterrupt:
        if job.folder:
            print("\nThe finished layers are kept: run the same command to go on.", file=sys.stderr)
        raise
    if job.needs.pairs:
        where = f"in {table.path}" if table.path else "not kept (--path FOLDER keeps it)"
        print(f"Solved in {time.monotonic() - began:.1f} s. The table is {where}.")
    print(f"Residual {table.residual:.1e}. The side that throws first scores")
    for first, houses in ((senet.LIGHT, "even"), (senet.DARK, "odd")):
        value = table.evaluate(senet.Position.start(job.rules, first=first))
        print(f"  {value:.3%} as {first}, from the {houses} houses")
    return 0


def _print_pair(pair: Layer, sweeps: float, seconds: float) -> None:
    tqdm.write(f"  {pair[0]} against {pair[1]}: {sweeps:4.1f} sweeps in {seconds:.1f} s")
    sys.stdout.flush()
