"""Write the game as one web page, and open it.

The page needs no network and no server. It has no room for every network: it always carries the
one for the rules named here, by which a first visit plays.
"""

import argparse
import webbrowser

from senet._base.files import write_atomically
from senet._cli import options
from senet._drawing import pages
from senet._terminal import saves
from senet._web.page import game_page


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="write the page here, and do not open it")
    options.add_rule_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    rules, path = options.rules_from(arguments), arguments.out
    if path is None:
        # Always the same file, since a browser keeps a page's game under its address.
        path = saves.folder() / "senet.html"
        path.parent.mkdir(parents=True, exist_ok=True)
    pages.check_path(path)
    write_atomically(path, game_page(rules).encode())
    print(f"Wrote {path}")
    if arguments.out is None and not webbrowser.open(path.as_uri()):
        print("No browser was found: open that file in one.")
    return 0
