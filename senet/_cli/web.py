"""Write the game as one web page, and open it.

The page needs no network and no server. The one that is opened has the expert's network for every
published rule set. One that is written with --out is kept under 5 MB, so it has only the network
for the rules named here. If those are house rules, the expert first learns them, once.
"""

import argparse
import re
import sys
import webbrowser
from pathlib import Path

import senet
from senet._base.files import write_atomically
from senet._cli import options
from senet._drawing import pages
from senet._terminal import saves
from senet._web.page import game_page


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="write the page here, and do not open it")
    parser.add_argument(
        "--opponent",
        metavar="FILE",
        help="a network (.net) for the page to play with, by its own rules unless others are named",
    )
    options.add_rule_flags(parser)


def _usual_path() -> Path:
    """Always the same file, since Firefox keeps a page's games under its address."""
    hidden = saves.folder() / "senet.html"
    # Ubuntu's browsers are snaps, which can read neither a hidden folder nor the temporary one.
    has_snaps = (Path.home() / "snap").is_dir()
    if sys.platform != "linux" or (hidden.exists() and not has_snaps):
        return hidden
    visible = Path.home() / "senet-web" / "senet.html"
    if hidden.exists() and not visible.exists():
        print(f"The page is moving to where a snap can read it. The earlier one stays at {hidden}")
    return visible


def _guest_name(file: str) -> str:
    """As a saved game can hold it: in lower case, with no spaces, and unlike any level's."""
    return re.sub(r"[^\w.-]+", "-", Path(file).stem.lower())[:30] + ".net"


def run(arguments: argparse.Namespace) -> int:
    rules, path = options.rules_from(arguments), arguments.out
    guest = None
    if arguments.opponent is not None:
        network = senet.Network.load(arguments.opponent)
        rules = rules if options.has_rule_flags(arguments) else network.rules
        senet.Agent(evaluator=network).evaluate(senet.Position.start(rules))  # or it is refused
        guest = _guest_name(arguments.opponent), network
    if path is None:
        path = _usual_path()
        path.parent.mkdir(parents=True, exist_ok=True)
    pages.check_path(path)
    every_set = arguments.out is None  # its size matters only if it is to be sent or hosted
    write_atomically(path, game_page(rules, guest, every_set).encode())
    print(f"Wrote {path}")
    if arguments.out is None and not webbrowser.open(path.as_uri()):
        print("No browser was found: open that file in one.")
    return 0
