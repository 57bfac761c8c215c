"""The board in colour, on Rich."""

import time
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from senet._base.errors import printable
from senet._base.side import Side
from senet._core import Game, Move
from senet._drawing.box import ground, marking_of
from senet._drawing.lettering import shorten
from senet._drawing.palette import CARNELIAN, DARK, EBONY, GOLD, IVORY, LAPIS, LIGHT, TURQUOISE
from senet._records.narration import WATER
from senet._terminal.screen import Screen

_HOUSE = 6
_INSIDE = 10 * _HOUSE
# A shade off the pictures' browns, which a terminal with 256 colours rounds to olive and mauve.
_WOOD, _WELL = "on #5b2e1c", "on #7c532c"
_ROWS = (range(1, 11), range(20, 10, -1), range(21, 31))
_PIECES = (("▟▙", "▟██▙"), ("▀██▀", "▄██▄"))
_TOKENS = ("▲", "■")
_INKS = (IVORY, "#0a0f24")
_SIGNS = {15: ("☥", ""), 26: ("★", ""), 27: ("≈≈≈≈", "≈≈≈≈")}
_SIGNS |= {28: ("●", "● ●"), 29: ("● ●", ""), 30: ("●", "")}
_DRY = ("● ●", "● ●")
_LOST = "#ff8a66"
_TONES = {"good": "bold green", "bad": "red", "quiet": "dim"}


class ColourScreen(Screen):
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)

    def say(self, words: str, tone: str = "") -> None:
        token = {"light": f"{_TOKENS[0]} ", "dark": f"{_TOKENS[1]} "}.get(tone, "")
        self._console.print(Text(token + printable(words), _TONES.get(tone, "")), soft_wrap=True)

    def table(self, rows: Sequence[tuple[str, str]]) -> None:
        table = Table.grid(padding=(0, 2), pad_edge=True)
        table.add_column(style="bold", no_wrap=True)
        for row in rows:
            table.add_row(*row)
        self._console.print(table, width=min(self._console.width, 90))

    def board(self, game: Game, names: tuple[str, str], moves: Sequence[Move] = ()) -> None:
        if self._console.width < _INSIDE + 4:
            super().board(game, names, moves)
        else:
            self._console.print("", *draw(game, names, moves), "", sep="\n")

    def pause(self) -> None:
        time.sleep(0.25)


def draw(game: Game, names: tuple[str, str], moves: Sequence[Move]) -> list[Text]:
    """The lines of the board and its drawer."""
    lines = [_border()]
    for row, divider in zip(_ROWS, ("─" * 54 + "  ▼   ", "  ▼   " + "─" * 54, ""), strict=True):
        houses = [_house(game, house, moves) for house in row]
        lines += [Text().join(parts) for parts in zip(*houses, strict=True)]
        lines.append(Text(divider, DARK.inlay) if divider else _border())
    lines += _drawer(game, names)
    return [Text.assemble("  ", line, "  ", style=_WOOD) for line in lines]


def _border() -> Text:
    colours = (TURQUOISE, CARNELIAN, TURQUOISE, LAPIS)
    blocks = [("╺━━╸", colours[block % 4]) for block in range(_INSIDE // 4)]
    return Text.assemble(*blocks)


def _house(game: Game, house: int, moves: Sequence[Move]) -> list[Text]:
    position, marking = game.position, marking_of(game.rules)
    figure, ink = _SIGNS[house] if house in marking.houses else ("", ""), DARK.sign
    if house == WATER and not marking.has_water:
        figure = _DRY
    for side, houses in enumerate((position.light, position.dark)):
        if house in houses:
            figure, ink = _PIECES[side], _INKS[side]
    if any(move.source == house for move in moves):
        heading = Text(f" {house}".ljust(_HOUSE), f"bold {EBONY} on {GOLD}")
    else:
        ring = "○" if any(move.target == house for move in moves) else " "
        heading = Text.assemble((f" {house:<3}", DARK.number), (f"{ring} ", f"bold {DARK.ring}"))
    lines = [heading, *(Text(part.center(_HOUSE), ink) for part in figure)]
    if house == WATER and marking.has_water and house in position.light + position.dark:
        lines[-1] = Text("≈" * _HOUSE, DARK.sign)
    return [Text.assemble(line, style=f"on {ground(house, marking, DARK)}") for line in lines]


def _drawer(game: Game, names: tuple[str, str]) -> list[Text]:
    """Two lines: each side's name over its pieces borne off or lost, and the throw between."""
    faces = game.faces or (game.roll and game.rules._faces(game.roll)) or ()
    upper = lower = Text(" ").join(Text("█", IVORY if face else EBONY) for face in faces)
    if game.roll and not faces:
        upper, lower = Text(" ╱╲ ", IVORY), Text("╱__╲", IVORY)  # noqa: RUF001
    roll = Text(f" {game.roll} ", f"bold {EBONY} on {GOLD}") if game.roll else Text()
    middles = Text.assemble(upper, "  ", roll), Text.assemble(lower, "     ")
    wells = []
    for side in Side:
        home, lost = game.position.borne_off(side), game.position.captured(side)
        name = Text(shorten(printable(names[side]), 20), GOLD if side == game.turn else IVORY)
        tokens = Text(" ").join(
            [Text(_TOKENS[side], _INKS[side])] * home
            + [Text("·", LIGHT.drawer)] * (game.rules.pieces - home - lost)
            + [Text("✗", _LOST)] * lost
        )
        wells.append([_centred(line, 22, _WELL) for line in (name, tokens)])
    return [
        Text.assemble(light, _centred(middle, _INSIDE - 44, ""), dark)
        for light, middle, dark in zip(wells[0], middles, wells[1], strict=True)
    ] + [Text(" " * _INSIDE)]


def _centred(line: Text, width: int, style: str) -> Text:
    centred = Text.assemble(line, style=style)
    centred.align("center", width)
    return centred
