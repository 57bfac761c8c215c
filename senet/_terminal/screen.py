"""Talking to the player in plain text."""

import sys
import textwrap
from collections.abc import Sequence

from senet._base.errors import printable
from senet._core import Game, Move


class Screen:
    """Plain text, for pipes, `NO_COLOR` and screen readers."""

    def say(self, words: str, tone: str = "") -> None:
        """`tone` is `light`, `dark`, `good`, `bad`, `quiet` or empty."""
        print(printable(words))

    def table(self, rows: Sequence[tuple[str, str]]) -> None:
        width = max(len(heading) for heading, _ in rows)
        for heading, words in rows:
            line = f"  {heading:{width}}  {words}"
            print(textwrap.fill(line, 79, subsequent_indent=" " * (width + 4)))

    def board(self, game: Game, names: tuple[str, str], moves: Sequence[Move] = ()) -> None:
        """Show the game; `moves` are those on offer."""
        print(f"\n{game.position.diagram()}\n")

    def pause(self) -> None:
        """Leave time to read a move that nobody typed."""

    def ask(self, prompt: str) -> str:
        answer = input(prompt)
        if not sys.stdin.isatty():
            print(printable(answer))
        return answer
