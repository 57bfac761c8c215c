"""Calibration plots: exact values against a bot's own, in square panels side by side."""

from collections.abc import Mapping, Sequence

from senet._drawing.layout import WIDTH, Point
from senet._drawing.lettering import text
from senet._drawing.palette import GOLD, Palette
from senet._drawing.scene import document

_SIDE, _GAP, _LEFT, _TOP, _HEIGHT = 192, 28, 66, 40, 288
_TICKS = (0, 0.25, 0.5, 0.75, 1)


def plot(panels: Mapping[str, Sequence[Point]], palette: Palette) -> str:
    """Up to three panels, by their titles. A point is (own value, exact value), each 0 to 1."""
    drawn = [
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="{_HEIGHT - 2}" rx="14" '
        f'fill="{palette.page}" stroke="{palette.line}"/>',
        text("the bot's own value", (WIDTH + _LEFT - 22) / 2, 274, 13, palette.text, "middle"),
        '<g transform="rotate(-90)">',
        text("the exact value", -_TOP - _SIDE / 2, 24, 13, palette.text, "middle"),
        "</g>",
    ]
    for tick in _TICKS:
        y = _TOP + _SIDE * (1 - tick) + 4
        drawn.append(text(f"{tick:g}", _LEFT - 6, y, 11, palette.muted, "end"))
    for number, (title, points) in enumerate(panels.items()):
        drawn.append(f'<g transform="translate({_LEFT + number * (_SIDE + _GAP)} {_TOP})">')
        drawn += [*_panel(title, points, palette), "</g>"]
    words = f"The exact values against the bot's own. {'. '.join(panels)}."
    return document(drawn, _HEIGHT, WIDTH, words)


def _panel(title: str, points: Sequence[Point], palette: Palette) -> list[str]:
    grid = "".join(f"M{_SIDE * t:g} 0V{_SIDE}M0 {_SIDE * t:g}H{_SIDE}" for t in _TICKS)
    places = [(f"{_SIDE * own:.1f}", f"{_SIDE * (1 - exact):.1f}") for own, exact in points]
    return [
        text(title, _SIDE / 2, -12, 14, palette.text, "middle"),
        f'<path d="{grid}" stroke="{palette.line}"/>',
        f'<path d="M0 {_SIDE}L{_SIDE} 0" stroke="{palette.muted}" stroke-dasharray="3 4"/>',
        *(text(f"{t:g}", _SIDE * t, _SIDE + 16, 11, palette.muted, "middle") for t in _TICKS),
        f'<polyline points="{" ".join(map(",".join, places))}" fill="none" '
        f'stroke="{palette.trace}" stroke-width="1.3"/>',
        *(f'<circle cx="{x}" cy="{y}" r="2.5" fill="{GOLD}"/>' for x, y in places),
    ]
