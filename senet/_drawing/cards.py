"""Results as HTML tables. They take the page's own ink, so they suit any theme."""

import base64
import re
from collections.abc import Iterable, Sequence

from senet._base.errors import printable
from senet._drawing.lettering import SERIF, escape, shorten
from senet._drawing.palette import CARNELIAN, GOLD, LAPIS, TURQUOISE

_RULE = "1px solid rgba(185,140,44,.45)"
_BLOCKS = ",".join(
    f"{colour} {24 * n}px {24 * n + 20}px,{GOLD} {24 * n + 20}px {24 * n + 24}px"
    for n, colour in enumerate((TURQUOISE, CARNELIAN, TURQUOISE, LAPIS))
)
FRIEZE = f'<div style="height:6px;background:repeating-linear-gradient(90deg,{_BLOCKS})"></div>'


def card(*parts: str) -> str:
    # The classes keep MathJax from reading a name with dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="display:inline-block;'
        f"box-sizing:border-box;min-width:min(100%,440px);max-width:100%;border:{_RULE};"
        f'border-radius:10px;overflow:hidden;font:15px/1.4 {SERIF};white-space:normal">'
        f'{FRIEZE}<div style="padding:10px 12px;overflow-x:auto">{"".join(parts)}</div></div>'
    )


def heading(words: str) -> str:
    return f'<div style="margin:0 6px 8px;font-size:19px">{escape(words)}</div>'


def note(words: str) -> str:
    return (
        '<div style="margin:8px 6px 0;max-width:760px;font-size:13px;opacity:.75">'
        f"{escape(words)}</div>"
    )


def image(svg: str, words: str) -> str:
    """As an image, a picture outlives the cleaning that an untrusted notebook's HTML gets."""
    return (
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}" '
        f'style="display:block;max-width:100%" alt="{escape(words)}">'
    )


def figure(svg: str, words: str, title: str) -> str:
    """A board between its title and its caption. Several stand side by side where there is room."""
    caption = re.sub(r"\d+-\w+", r'<span style="white-space:nowrap">\g<0></span>', escape(words))
    return (
        '<div style="display:inline-block;vertical-align:top;width:440px;max-width:100%;'
        f'margin:6px 0 10px"><div style="margin:0 6px 4px;font-size:17px">{escape(title)}</div>'
        f'<div style="margin:0 6px">{image(svg, words)}</div>'
        f'<div style="margin:4px 6px 0;font-size:14px">{caption}</div></div>'
    )


def folded(summary: str, *parts: str) -> str:
    return (
        f'<details><summary style="margin:6px;cursor:pointer">{escape(summary)}</summary>'
        f"{''.join(parts)}</details>"
    )


def table(columns: Sequence[str], rows: Iterable[Sequence[str | tuple[str, str]]]) -> str:
    """A row begins with its own heading. A cell is its words, or its words and its colour."""

    def cell(tag: str, content: str | tuple[str, str], is_first: bool, style: str) -> str:
        words, colour = (content, "none") if isinstance(content, str) else content
        return (
            f'<{tag} style="padding:5px 6px;text-align:{"left" if is_first else "right"};'
            f'font-weight:normal;background:{colour};{style}">{escape(shorten(words, 40))}</{tag}>'
        )

    lines = ["".join(cell("th", name, not n, "opacity:.75") for n, name in enumerate(columns))]
    lines += [
        "".join(
            cell("td" if n else "th", content, not n, f"border-top:{_RULE}")
            for n, content in enumerate(row)
        )
        for row in rows
    ]
    return (
        '<table style="width:100%;margin:6px 0 0;border-collapse:collapse;table-layout:auto;'
        'font:inherit;color:inherit;font-variant-numeric:lining-nums tabular-nums">'
        + "".join(f'<tr style="background:none">{line}</tr>' for line in lines)
        + "</table>"
    )


def text_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of such a table, heading first, for a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        printable("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
        for name, *cells in rows
    ]


def bar_cell(share: float, most: float) -> tuple[str, str]:
    """A share, over a bar that fills the cell at `most`."""
    length = f"{100 * share / most:.0f}%"
    bar = f"linear-gradient(270deg,{CARNELIAN}66 {length},transparent {length})"
    return f"{share:.0%}" if share >= 0.005 else "<1%", bar


def rate_cell(rate: float, style: str = ".1%") -> tuple[str, str]:
    """Turquoise above a half and carnelian below, stronger the farther from it."""
    return (
        format(rate, style),
        f"{TURQUOISE if rate > 0.5 else CARNELIAN}{round(280 * min(0.5, abs(rate - 0.5))):02x}",
    )
