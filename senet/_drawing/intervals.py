"""Figures with their error bars: a row for each name, and a panel for each measure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from senet._drawing.layout import WIDTH
from senet._drawing.lettering import shorten, text
from senet._drawing.palette import GOLD, Palette
from senet._drawing.scene import document

_ROW, _HEAD, _FOOT, _NAMES, _GAP = 22, 40, 30, 150, 30
# In letters. Longer names widen the picture, as rules often differ only at their ends.
_SHORT_NAME, _LONG_NAME, _LETTER = 16, 60, 7.8


class Panel(NamedTuple):
    title: str
    figures: Sequence[tuple[float, float, float]]  # for each name: the value, its low and its high
    mark: float = 0  # a value to keep in view, with a firmer line
    unit: str = ""


def chart(names: Sequence[str], panels: Sequence[Panel], palette: Palette) -> str:
    columns = min(len(panels), 3)
    width, height = (WIDTH - _NAMES) / columns, _HEAD + _ROW * len(names) + _FOOT
    whole = height * math.ceil(len(panels) / columns) + 8
    room = next(
        (n for n in range(_SHORT_NAME, _LONG_NAME) if all(shorten(x, n) == x for x in names)),
        _LONG_NAME,
    )
    extra = round(_LETTER * (room - _SHORT_NAME))
    drawn = [
        f'<rect x="1" y="1" width="{WIDTH + extra - 2}" height="{whole - 2}" rx="14" '
        f'fill="{palette.page}" stroke="{palette.line}"/>'
    ]
    for number, panel in enumerate(panels):
        line, column = divmod(number, columns)
        top = line * height + _HEAD
        for row, name in enumerate(names if not column else ()):
            y = top + _ROW * row
            if row % 2 == 0:
                drawn.append(
                    f'<rect x="8" y="{y}" width="{WIDTH + extra - 16}" height="{_ROW}" rx="5" '
                    f'fill="{palette.panel}"/>'
                )
            drawn.append(text(shorten(name, room), 16, y + 16, 13.5, palette.text))
        drawn += _panel(panel, _NAMES + extra + column * width, width - _GAP, top, palette)
    words = " ".join(
        f"{panel.title}: "
        + ", ".join(
            f"{n} {v[0]:.1f}{panel.unit}" for n, v in zip(names, panel.figures, strict=True)
        )
        + "."
        for panel in panels
    )
    scale = WIDTH / (WIDTH + extra)
    scaled = [f'<g transform="scale({scale:.5f})">', *drawn, "</g>"]
    return document(scaled, math.ceil(whole * scale), WIDTH + extra, words)


def _panel(panel: Panel, left: float, width: float, top: float, palette: Palette) -> list[str]:
    ends = [panel.mark, *(x for figure in panel.figures for x in figure if math.isfinite(x))]
    ticks = _ticks(min(ends), max(ends), most=round(width / 55))

    def x_of(value: float) -> float:
        return left + width * min(1, max(0, (value - ticks[0]) / (ticks[-1] - ticks[0])))

    bottom = top + _ROW * len(panel.figures)
    drawn = [text(panel.title, left + width / 2, top - 12, 14, palette.text, "middle")]
    for tick in ticks:
        drawn.append(f'<path d="M{x_of(tick):.1f} {top}V{bottom + 3}" stroke="{palette.line}"/>')
        label = f"{tick:zg}{panel.unit}"
        drawn.append(text(label, x_of(tick), bottom + 16, 11, palette.muted, "middle"))
    drawn.append(f'<path d="M{x_of(panel.mark):.1f} {top}V{bottom}" stroke="{palette.muted}"/>')
    for row, (value, low, high) in enumerate(panel.figures):
        y, start, end = top + _ROW * (row + 0.5), x_of(low), x_of(high)
        drawn.append(
            f'<circle cx="{x_of(value):.1f}" cy="{y:g}" r="4" fill="{GOLD}"/>'
            f'<path class="bar" d="M{start:.1f} {y - 5:g}v10m0-5H{end:.1f}m0-5v10" fill="none" '
            f'stroke="{palette.trace}" stroke-width="1.3"/>'
        )
    return drawn


def _ticks(low: float, high: float, most: int) -> list[float]:
    """Round values, at about `most` even steps, that span the range."""
    high = max(high, low + 1)
    steps = (digit * 10.0**power for power in range(-2, 12) for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= most * step)
    return [round(n * step, 6) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
