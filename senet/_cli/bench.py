"""Measure senet's speed on this machine."""

import argparse
import json
import math
import platform

import senet
from senet import _core
from senet._base.errors import unknown
from senet._cli.benchmarks import batches, engine, envs

SECTIONS = {
    "engine": engine.matches,
    "batch": batches.measure,
    "expert": engine.expert,
    "envs": envs.measure,
    "solver": engine.solver,
    "drawing": engine.drawing,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sections",
        nargs="*",
        type=str.lower,
        metavar="SECTION",
        help=f"{', '.join(SECTIONS)} (default: all)",
    )
    parser.add_argument(
        "--seconds", type=float, default=0.5, help="time for each measurement (default: 0.5)"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(arguments: argparse.Namespace) -> int:
    for section in arguments.sections:
        if section not in SECTIONS:
            raise ValueError(unknown("section", section, list(SECTIONS)))
    if not 0 < arguments.seconds <= 600:
        raise ValueError("--seconds must be above 0 and at most 600")

    report: dict[str, object] = {
        "senet": senet.__version__,
        "python": platform.python_version(),
        "machine": platform.machine(),
        "kernel": _core.kernel(),
    }
    if not arguments.json:
        print(", ".join(f"{name} {value}" for name, value in report.items()))
    for section in arguments.sections or SECTIONS:
        if not arguments.json:
            print(f"\n{section}")
        for figure in SECTIONS[section](arguments.seconds):
            report[figure.key] = figure.value
            if not arguments.json:
                print(f"  {figure.label:<62} {_shown(figure.value):>11} {figure.unit}", flush=True)
    if arguments.json:
        print(json.dumps(report))
    return 0


def _shown(value: float) -> str:
    """A count in full, a measurement to three figures."""
    if isinstance(value, int) or not value:
        return f"{value:,}"
    decimals = 2 - math.floor(math.log10(abs(value)))
    return f"{round(value, decimals):,.{max(0, decimals)}f}"
