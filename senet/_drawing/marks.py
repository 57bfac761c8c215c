"""What is pointed out: moves, threats, protection, walls, values and whose turn it is."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from senet._drawing import furniture, layout
from senet._drawing.layout import HOUSE_HEIGHT, HOUSE_WIDTH, Point
from senet._drawing.lettering import number, number_width, shorten, text
from senet._drawing.palette import CARNELIAN, EBONY, GOLD, IVORY, LAPIS, Palette
from senet._records.narration import WATER

VALUE_COLOURS = ((EBONY, IVORY), (GOLD, EBONY))  # ground and ink: of any move, and of the best


@cache
def glow(house: int, palette: Palette) -> str:
    x, y = layout.middle(house)
    discs = "".join(
        f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" opacity="{opacity}"/>'
        for radius, opacity in ((29, 0.25), (26, 0.4), (23, 0.6))
    )
    return f'<g class="glow" data-from="{house}" fill="{palette.glow}">{discs}</g>'


def ring(source: int, at: Point, marking: furniture.Marking, palette: Palette) -> str:
    """Where the piece on `source` would land."""
    on_marked = any(at == layout.middle(house) for house in marking.houses)
    ground = "well" if at[1] > layout.BOX_HEIGHT else "sign" if on_marked else "tile"
    return ring_on(ground, str(source), f"{at[0]:g}", f"{at[1]:g}", palette)


def ring_on(ground: str, source: str, x: str, y: str, palette: Palette) -> str:
    return (
        f'<circle class="ring" data-from="{source}" cx="{x}" cy="{y}" '
        f'r="{22 if ground == "well" else 26}" fill="none" stroke-width="2.6" pathLength="96" '
        f'stroke="{palette.ring if ground == "tile" else palette.glow}" stroke-dasharray="3 5"/>'
    )


@cache
def tint(house: int, palette: Palette) -> str:
    return f'<path d="{furniture.outline(house)}" fill="{palette.trace}" opacity=".2"/>'


def _toward(start: Point, end: Point, distance: float) -> Point:
    share = distance / math.dist(start, end)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _arc(start: Point, end: Point) -> tuple[str, str]:
    """The paths of a bowed arrow's shaft and head, which stop short of the pieces."""
    length = math.dist(start, end)
    across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    bow = min(18 + length / 16, 34) * (1 if across > 0 or (across == 0 and down > 0) else -1)
    if end == layout.middle(WATER) and across < 0:
        bow = -1.5 * bow  # a fall from the last houses, under the move that led there
    bend = (start[0] + end[0]) / 2 + down * bow, (start[1] + end[1]) / 2 - across * bow
    tail, tip = _toward(start, bend, 17), _toward(end, bend, 17)
    x, y = _toward(tip, bend, 10)
    dx, dy = (tip[1] - y) / 2, (x - tip[0]) / 2
    return (
        f"M{tail[0]:.1f} {tail[1]:.1f}Q{bend[0]:.1f} {bend[1]:.1f} {x:.1f} {y:.1f}",
        f"M{tip[0]:.1f} {tip[1]:.1f}L{x + dx:.1f} {y + dy:.1f}L{x - dx:.1f} {y - dy:.1f}z",
    )


def arrow(route: Sequence[Point], kind: str, palette: Palette) -> str:
    """An arrow along `route`, edged so that it shows on every house."""
    arcs = [_arc(start, end) for start, end in pairwise(route)]
    shafts, heads = "".join(arc[0] for arc in arcs), "".join(arc[1] for arc in arcs)
    return arrow_of(shafts, heads, kind, palette)


def arrow_of(shafts: str, heads: str, kind: str, palette: Palette, place: str = "") -> str:
    """`kind` is the `last` move, the `best` one, or a piece that was `sent` away."""
    colours = {"last": (palette.trace, palette.page), "best": (GOLD, EBONY), "sent": (LAPIS, IVORY)}
    colour, edge = colours[kind]
    return (
        f'<g class="{kind}"{place} fill="none">'
        f'<path d="{shafts}{heads}" stroke="{edge}" stroke-width="5.5" opacity=".75"/>'
        f'<path d="{shafts}" stroke="{colour}" stroke-width="2.8"/>'
        f'<path d="{heads}" fill="{colour}" stroke="{colour}" stroke-width="2"/></g>'
    )


def loop(house: int, kind: str, palette: Palette) -> str:
    """An arrow that comes back to where it began, for a piece that stays by choice."""
    x, y = layout.middle(house)
    shaft, head = "M12-24A27 27 0 1 1-18-20", "M-9-25.5l-11 1l5 8.5z"
    return arrow_of(shaft, head, kind, palette, f' transform="translate({x:g} {y:g})"')


def _label(digits: str, x: float, y: float, height: float, fill: str, ink: str) -> str:
    width = number_width(digits, height) + 10
    return (
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2 - 3.5:g}" width="{width:.1f}" '
        f'height="{height + 7:g}" rx="{height / 2 + 3.5:g}" fill="{fill}" stroke="{ink}" '
        f'stroke-width=".8"/>{number(digits, x, y, height, ink)}'
    )


def on_house(house: int, kind: str, label: str) -> str:
    x, y = layout.corner(house)
    return f'<g class="{kind}" transform="translate({x:g} {y:g})">{label}</g>'


def threat_label(chance: float) -> str:
    return _label(f"{chance:.0%}", HOUSE_WIDTH - 20, 9, 9, CARNELIAN, IVORY)


def value_label(chance: float, ground: str, ink: str) -> str:
    return _label(f"{chance:.1%}", HOUSE_WIDTH / 2, HOUSE_HEIGHT - 2, 10.5, ground, ink)


def threat(house: int, chance: float) -> str:
    return on_house(house, "threat", threat_label(chance))


def value(house: int, chance: float, is_best: bool) -> str:
    return on_house(house, "value", value_label(chance, *VALUE_COLOURS[is_best]))


@cache
def shield(house: int) -> str:
    x, y = layout.corner(house)
    return (
        f'<g class="shield" transform="translate({x + HOUSE_WIDTH - 13:g} {y + 14:g})">'
        f'<path d="M0-8q3 2.5 6.5 2.5C6.5 2 4.5 6 0 8.5C-4.5 6-6.5 2-6.5-5.5Q-3-5.5 0-8z" '
        f'fill="{LAPIS}" stroke="{IVORY}" stroke-width="1.2"/><circle r="1.9" fill="{GOLD}"/></g>'
    )


@cache
def wall(house: int, palette: Palette) -> str:
    """A house's length of battlement, which joins its neighbours'."""
    x, y = layout.corner(house)
    _, _, right, left = furniture.BENDS.get(house, (0, 0, 0, 0))
    top = "M0 6" + "h3v-6h10v6h3" * 4
    foot = f"V{34 - right}q0 {right}-{right} {right}H{left}q-{left} 0-{left}-{left}z"
    return (
        f'<g class="wall" transform="translate({x:g} {y + 38:g})">'
        f'<path d="{top}{foot}" fill="{palette.wall}"/>'
        f'<path d="{top}M1 15h62M4 25h56M8 15v10m16-10v10m16-10v10m16-10v10" '
        f'fill="none" stroke="{EBONY}" stroke-opacity=".4"/></g>'
    )


@cache
def turn(side: int, is_over: bool) -> str:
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


def name(side: int, words: str) -> str:
    """A player's name over its well, or an ornament for none."""
    x, y = layout.WELL_LEFT[side] + layout.WELL_WIDTH / 2, layout.WELL_TOP + 15
    if words:
        return text(shorten(words, 21), x, y + 7, 18, IVORY, "middle")
    rules = f'<path d="M{x - 20:g} {y + 3}h-72M{x + 20:g} {y + 3}h72" stroke="{GOLD}"/>'
    return f'<g opacity=".7">{rules}{furniture.lotus(x, y, 0.75, GOLD)}</g>'
