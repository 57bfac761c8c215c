"""A position and what is marked on it, put together as one picture."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from senet._base.errors import printable
from senet._base.side import Side
from senet._core import Move, Position, compose_scene
from senet._drawing import layout
from senet._drawing.fragments import fragment
from senet._drawing.layout import HEIGHT, WIDTH
from senet._drawing.lettering import escape, shorten
from senet._drawing.palette import Palette


def opening_tag(height: int, shown_width: int, label: str) -> str:
    # Not height:auto, which means the same to a browser but which CairoSVG takes for 0.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'width="{shown_width}" height="{shown_width * height / WIDTH:g}" role="img" '
        f'aria-label="{escape(label)}" style="max-width:100%;block-size:auto" '
        'stroke-linecap="round" stroke-linejoin="round">'
    )


def document(layers: Iterable[str], height: int, shown_width: int, description: str) -> str:
    tag = opening_tag(height, shown_width, description)
    return f"{tag}<desc>{escape(description)}</desc>{''.join(layers)}</svg>"


@cache
def _layout(pieces: int) -> bytes:
    return array("h", layout.middles(pieces)).tobytes()


@dataclass
class Scene:
    """The engine says what it shows, in csrc/engine/picture/scene.c."""

    position: Position
    roll: int | None = None
    names: tuple[str, str] = ("", "")
    faces: tuple[int, ...] | None = None  # how the sticks fell, if that is known
    last_move: Move | None = None
    origin: Position | Side = Side.LIGHT  # where the last move was made, or else by whom
    shows_moves: bool = False
    threats: Collection[Side] = ()
    protected: Collection[Side] = ()
    walls: Collection[Side] = ()
    ranking: Sequence[tuple[Move, str]] = ()  # the best first, each with its label

    def svg(self, palette: Palette, width: int = WIDTH) -> str:
        layers, description = self.composed(palette)
        return document(layers, HEIGHT, width, description)

    def composed(self, palette: Palette) -> tuple[list[str], str]:
        """The picture's fragments from the bottom up, and its text alternative."""
        faces = sum(face << stick for stick, face in enumerate(self.faces or ()))
        lines, description = compose_scene(
            self.position,
            _layout(self.position.rules.pieces),
            printable(self.names[0]),
            printable(self.names[1]),
            self.roll,
            faces if self.faces else None,
            self.marks(Side.LIGHT),
            self.marks(Side.DARK),
            self.last_move,
            self.origin,
            self.shows_moves,
            " ".join(f"{move.source} {label}" for move, label in self.ranking),
        )
        light, dark = (escape(shorten(name)) for name in self.names)
        layers = [
            fragment(key, palette).format(*texts, light=light, dark=dark)
            for key, *texts in (line.split("\t") for line in lines.splitlines())
        ]
        return layers, description

    def marks(self, side: Side) -> int:
        """As the bits of scene.h."""
        return (side in self.threats) | (side in self.protected) << 1 | (side in self.walls) << 2
