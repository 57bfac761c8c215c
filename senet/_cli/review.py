"""Review a saved game: its luck, its errors and its worst moves."""

import argparse
import csv
import json
import sys

import senet
from senet._cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a game's record")
    parser.add_argument(
        "--agent", help="the judge: a level, LEVEL:DEPTH, or a saved network or table"
    )
    parser.add_argument(
        "--worst", type=int, default=5, metavar="N", help="how many moves to list (default: 5)"
    )
    parser.add_argument("--chart", metavar="FILE", help="save the chart, as .svg or .png")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--all", action="store_true", help="list every ply")
    form.add_argument("--csv", action="store_true", help="print every ply as CSV")
    form.add_argument("--json", action="store_true", help="print the review as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.worst < 0:
        raise ValueError("--worst may not be negative")
    judge = senet.Agent() if arguments.agent is None else options.bot_from(arguments.agent)
    if not isinstance(judge, senet.Agent):
        raise ValueError(f"{arguments.agent} is no senet.Agent, so it cannot value moves")
    review = senet.review(senet.Game.load(arguments.file), judge)
    if arguments.chart is not None:
        review.chart().save(arguments.chart)

    if arguments.csv:
        writer = csv.DictWriter(sys.stdout, senet.ReviewedPly._fields, lineterminator="\n")
        writer.writeheader()
        writer.writerows(map(_plain, review.plies))
    elif arguments.json:
        report = {
            "start_value": review.start_value,
            "end_value": review.end_value,
            "totals": {str(side): totals._asdict() for side, totals in review.totals.items()},
            "plies": [_plain(ply) for ply in review.plies],
        }
        print(json.dumps(report))
    else:
        if arguments.all:
            print(" ply  side  roll  move    value   luck  error  best")
            print("".join(map(_line, review.plies)))
        print("\n".join(review._summary(arguments.worst)))
    return 0


def _plain(ply: senet.ReviewedPly) -> dict[str, object]:
    return {
        name: value if type(value) in (int, float) else str(value)
        for name, value in ply._asdict().items()
    }


def _line(ply: senet.ReviewedPly) -> str:
    better = f" {100 * ply.error:6.1f}  {ply.best_move}" if ply.error else ""
    return (
        f"{ply.ply:4}  {ply.side:5} {ply.roll:4}  {ply.move!s:6} {ply.value:6.1%}"
        f" {100 * ply.luck:+6.1f}{better}\n"
    )
