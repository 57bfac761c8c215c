"""What is pointed out: moves, threats, protection, walls, values and whose turn it is.

fragments.py says how a hole, such as {0}, is filled.
"""

from senet._drawing import box, layout
from senet._drawing.layout import HOUSE_WIDTH
from senet._drawing.lettering import number, number_width, text
from senet._drawing.palette import CARNELIAN, EBONY, GOLD, IVORY, LAPIS, Palette
from senet._records.narration import WATER


def glow(house: int, palette: Palette) -> str:
    x, y = layout.middle(house)
    discs = "".join(
        f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" opacity="{opacity}"/>'
        for radius, opacity in ((29, 0.25), (26, 0.4), (23, 0.6))
    )
    return f'<g class="glow" data-from="{house}" fill="{palette.glow}">{discs}</g>'


def ring(ground: str, palette: Palette) -> str:
    """Where the piece on house {0} would land, at {1}: on a `tile`, on a `sign` or in a `well`."""
    return (
        '<circle class="ring" data-from="{0}" transform="translate({1})" '
        f'r="{22 if ground == "well" else 26}" fill="none" stroke-width="2.6" pathLength="96" '
        f'stroke="{palette.ring if ground == "tile" else palette.glow}" stroke-dasharray="3 5"/>'
    )


def tint(house: int, palette: Palette) -> str:
    return f'<path d="{box.outline(house)}" fill="{palette.trace}" opacity=".2"/>'


def arrow(kind: str, palette: Palette) -> str:
    """With the shafts {0} and the heads {1}, edged so that it shows on every house."""
    return _arrow("{0}", "{1}", kind, palette)


def _arrow(shafts: str, heads: str, kind: str, palette: Palette, place: str = "") -> str:
    """`kind` is the `last` move, the `best` one, or a piece that was `sent` away."""
    colours = {"last": (palette.trace, palette.page), "best": (GOLD, EBONY), "sent": (LAPIS, IVORY)}
    colour, edge = colours[kind]
    return (
        f'<g class="{kind}"{place} fill="none">'
        f'<path d="{shafts}{heads}" stroke="{edge}" stroke-width="5.5" opacity=".75"/>'
        f'<path d="{shafts}" stroke="{colour}" stroke-width="2.8"/>'
        f'<path d="{heads}" fill="{colour}" stroke="{colour}" stroke-width="2"/></g>'
    )


def loop(kind: str, palette: Palette) -> str:
    """An arrow that comes back to where it began, for a piece that stays in the water."""
    x, y = layout.middle(WATER)
    shaft, head = "M12-24A27 27 0 1 1-18-20", "M-9-25.5l-11 1l5 8.5z"
    return _arrow(shaft, head, kind, palette, f' transform="translate({x:g} {y:g})"')


def _label(kind: str, digits: str, x: float, y: float, height: float, fill: str, ink: str) -> str:
    """At x, y from {0}, the middle of a house."""
    width = number_width(digits, height) + 10
    return (
        f'<g class="{kind}" transform="translate({{0}})">'
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2 - 3.5:g}" width="{width:.1f}" '
        f'height="{height + 7:g}" rx="{height / 2 + 3.5:g}" fill="{fill}" stroke="{ink}" '
        f'stroke-width=".8"/>{number(digits, x, y, height, ink)}</g>'
    )


def threat(chance: str, _palette: Palette) -> str:
    return _label("threat", chance, 12, -33, 9, CARNELIAN, IVORY)


def value(is_best: int, digits: str, _palette: Palette) -> str:
    fill, ink = (GOLD, EBONY) if is_best else (EBONY, IVORY)
    return _label("value", digits, 0, 28, 10.5, fill, ink)


def shield(house: int, _palette: Palette) -> str:
    x, y = layout.corner(house)
    return (
        f'<g class="shield" transform="translate({x + HOUSE_WIDTH - 13:g} {y + 14:g})">'
        f'<path d="M0-8q3 2.5 6.5 2.5C6.5 2 4.5 6 0 8.5C-4.5 6-6.5 2-6.5-5.5Q-3-5.5 0-8z" '
        f'fill="{LAPIS}" stroke="{IVORY}" stroke-width="1.2"/><circle r="1.9" fill="{GOLD}"/></g>'
    )


def wall(house: int, palette: Palette) -> str:
    """A house's length of battlement, which joins its neighbours'."""
    x, y = layout.corner(house)
    _, _, right, left = box.BENDS.get(house, (0, 0, 0, 0))
    top = "M0 6" + "h3v-6h10v6h3" * 4
    foot = f"V{34 - right}q0 {right}-{right} {right}H{left}q-{left} 0-{left}-{left}z"
    return (
        f'<g class="wall" transform="translate({x:g} {y + 38:g})">'
        f'<path d="{top}{foot}" fill="{palette.wall}"/>'
        f'<path d="{top}M1 15h62M4 25h56M8 15v10m16-10v10m16-10v10m16-10v10" '
        f'fill="none" stroke="{EBONY}" stroke-opacity=".4"/></g>'
    )


def turn(side: int, is_over: int, _palette: Palette) -> str:
    """A gold edge around the well of the side to throw, filled for one that has won or drawn."""
    left, top = layout.WELL_LEFT[side], layout.WELL_TOP
    drawn = (
        f'<rect class="turn" x="{left}" y="{top}" width="{layout.WELL_WIDTH}" '
        f'height="{layout.WELL_HEIGHT}" rx="9" fill="{GOLD}" '
        f'fill-opacity="{0.3 if is_over else 0}" stroke="{GOLD}" stroke-width="2"/>'
    )
    if is_over:
        return drawn
    x, way = (left, -8) if side == 1 else (left + layout.WELL_WIDTH, 8)
    return f'{drawn}<path d="M{x} {top + 30}l{way} 8l{-way} 8z" fill="{GOLD}"/>'


def _over_well(side: int) -> layout.Point:
    return layout.WELL_LEFT[side] + layout.WELL_WIDTH / 2, layout.WELL_TOP + 15


def name(side: int, _palette: Palette) -> str:
    x, y = _over_well(side)
    return text(("{light}", "{dark}")[side], x, y + 7, 18, IVORY, "middle")


def ornament(side: int, _palette: Palette) -> str:
    """In place of a player's name."""
    x, y = _over_well(side)
    rules = f'<path d="M{x - 20:g} {y + 3}h-72M{x + 20:g} {y + 3}h72" stroke="{GOLD}"/>'
    return f'<g opacity=".7">{rules}{box.lotus(x, y, 0.75, GOLD)}</g>'
