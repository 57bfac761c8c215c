"""Numbers as strokes, so that a board needs no font, and users' words as plain text."""

import html

from senet import _core
from senet._base.errors import printable

SERIF = "'Iowan Old Style','Palatino Linotype',Palatino,Georgia,serif"

# Each sign's width and its path from the top left corner; all are 10 high.
_SIGNS = {
    "0": (6, "m0 5c0-6.7 6-6.7 6 0s-6 6.7-6 0"),
    "1": (4, "m.3 1.9l2.5-1.9v10"),
    "2": (6, "m.3 2.4c.3-3.2 5.4-3.2 5.4 .3c0 2.3-3 4.3-5.5 7.3h5.8"),
    "3": (6, "m.5 1.3c1.4-2.2 5-1.5 5 1.1q0 2.2-2.8 2.2q3.2 0 3.2 2.6c0 3.2-4.5 3.6-5.8 1.2"),
    "4": (6, "m4.6 10v-10l-4.8 7.2h6.6"),
    "5": (6, "m5.4 0h-4.2l-.6 4.4c2-1.4 5.3-.6 5.3 2.4c0 3.6-4.4 4-5.7 1.8"),
    "6": (6, "m4.2 0c-2 1.6-4.2 4.2-4.2 7a3 3 0 0 0 6 0a3 3 0 0 0-6 0"),
    "7": (6, "m0 0h6l-4 10"),
    "8": (6, "m3 4.6c-3.4 0-3.4-4.6 0-4.6s3.4 4.6 0 4.6c-4 0-4 5.4 0 5.4s4-5.4 0-5.4"),
    "9": (6, "m1.8 10c2-1.6 4.2-4.2 4.2-7a3 3 0 0 0-6 0a3 3 0 0 0 6 0"),
    ".": (1, "m.5 9.6v.3"),
    "-": (4, "m0 5.4h4"),
    "e": (5, "m0 6.6h5c0-4.4-5-4.4-5 0c0 3.8 3.4 4 4.8 2.4"),
    "%": (8, "m6.6 0l-5.2 10m-.2-8.6a.6 .6 0 1 0 .1 0m5.4 6a.6 .6 0 1 0 .1 0"),
}
_SPACING = 2.4


def number_width(digits: str, height: float) -> float:
    return (sum(_SIGNS[sign][0] + _SPACING for sign in digits) - _SPACING) * height / 10


def number(digits: str, x: float, y: float, height: float, colour: str) -> str:
    """`digits` (which may hold `.`, `-`, `e` and `%`), centred on x, y."""
    strokes, pen = "", 0.0
    for sign in digits:
        width, path = _SIGNS[sign]
        strokes += f"M{pen:g} 0{path}"
        pen += width + _SPACING
    left = x - number_width(digits, height) / 2
    return (
        f'<path transform="translate({left:.1f} {y - height / 2:g})scale({height / 10:g})" '
        f'd="{strokes}" fill="none" stroke="{colour}" stroke-width="1.45"/>'
    )


def escape(words: str) -> str:
    """`words` as text for an SVG or HTML element or attribute."""
    return html.escape(printable(words))


def shorten(words: str, room: int | None = None) -> str:
    """As much of `words` as fits in the width of `room` small letters, or else on the board."""
    return _core.shorten(printable(words), room)


def text(words: str, x: float, y: float, size: float, colour: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" font-family="{SERIF}" font-size="{size:g}" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )
