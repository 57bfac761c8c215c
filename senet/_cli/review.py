"""Review a saved game: its luck, its errors and its worst moves."""

import argparse
import csv
import json
import sys

import senet
from senet._cli import bots, options
from senet._judging.review import review_game
from senet._judging.reviewed_ply import ROW_NAMES
from senet._play.bots import as_judge
from senet._terminal import saves


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", help="a game's record (default: the last game of senet play)"
    )
    parser.add_argument("--judge", help=f"{bots.JUDGE_HELP} (default: expert)")
    parser.add_argument(
        "--worst", type=int, default=5, metavar="N", help="how many mistakes to list (default: 5)"
    )
    options.add_chart_flag(parser)
    options.add_page_flag(parser, "the review")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--all", action="store_true", help="list every ply")
    form.add_argument("--csv", action="store_true", help="print every ply as CSV")
    form.add_argument("--json", action="store_true", help="print the review as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.worst < 0:
        raise ValueError("--worst may not be negative")
    options.check_chart(arguments)
    options.check_page(arguments)
    path = saves.latest_path() if arguments.file is None else arguments.file
    with options.prints_to_stderr(arguments.json or arguments.csv):
        judge = as_judge(None if arguments.judge is None else bots.judge_from(arguments.judge))
        review = review_game(senet.Game.load(path), judge, None)
    if arguments.chart is not None:
        review.chart().save(arguments.chart)
    if arguments.html is not None:
        review.save(arguments.html)

    if arguments.csv:
        writer = csv.DictWriter(sys.stdout, ROW_NAMES, lineterminator="\n")
        writer.writeheader()
        writer.writerows(review.rows)
    elif arguments.json:
        print(json.dumps(review.to_dict()))
    else:
        if arguments.all:
            print(" ply  side  roll  move    value   luck  error  best")
            print("".join(map(_line, review.plies)))
        print("\n".join([*review._lines(arguments.worst), *review.warnings]))
    return 0


def _line(ply: senet.ReviewedPly) -> str:
    better = f" {100 * ply.error:6.1f}  {ply.best_move}" if ply.error else ""
    return (
        f"{ply.ply:4}  {ply.side:5} {ply.roll:4}  {ply.move!s:6} {ply.value:6.1%}"
        f" {100 * ply.luck:+6.1f}{better}\n"
    )
