"""What never moves: the box, its inlay, the track and the drawer."""

from functools import lru_cache
from typing import NamedTuple

from senet._core import Rules
from senet._drawing import layout
from senet._drawing.layout import (
    BOX_HEIGHT,
    HEIGHT,
    HOUSE_HEIGHT,
    HOUSE_WIDTH,
    MARGIN,
    ROW_GAP,
    WIDTH,
)
from senet._drawing.lettering import number, number_width
from senet._drawing.palette import CARNELIAN, GOLD, LAPIS, TURQUOISE, Palette
from senet._records.narration import WATER
from senet._records.rulebook import marked_houses

_ANKH = (
    "M0-24c-12.5 0-12 14.5-3.5 21.5l-12-1.5v8.5l12-1.5l-2 20h11l-2-20l12 1.5v-8.5l-12 1.5"
    "c8.5-7 9-21.5-3.5-21.5zm0 4.5c6.5 0 5.5 9 0 14.5c-5.5-5.5-6.5-14.5 0-14.5z"
)
_STAR = "M0-16.5L2.6-3.6L15.7-5.1L4.2 1.4L9.7 13.3L0 4.4L-9.7 13.3L-4.2 1.4L-15.7-5.1L-2.6-3.6z"
_LOTUS = (
    "M0-11Q6-2 0 8Q-6-2 0-11zM-1.5 8.5Q-11 4-10.5-8Q-7-6-4.8-3Q-5 3-1.5 8.5z"
    "M1.5 8.5Q11 4 10.5-8Q7-6 4.8-3Q5 3 1.5 8.5zM-3 9.6Q-13 10-17 0Q-14 0-11 1Q-9 7-3 9.6z"
    "M3 9.6Q13 10 17 0Q14 0 11 1Q9 7 3 9.6z"
)
EMBLEM = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-24 -24 48 48" aria-hidden="true">'
    f'<circle r="22.5" fill="{LAPIS}" stroke="{GOLD}" stroke-width="2.5"/>'
    f'<path d="{_LOTUS}" fill="{GOLD}"/></svg>'
)
_WAVES = "".join(f"M-21 {y}" + "l5.25-6l5.25 6" * 4 for y in (-8, 3, 14))
_DOTS = {28: ((0, -10), (-11, 9), (11, 9)), 29: ((-11, 0), (11, 0)), 30: ((0, 0),)}
_DOTS[WATER] = ((-10, -10), (10, -10), (-10, 10), (10, 10))

# The radii of the corners that shape the track into an S, clockwise from the top left.
BENDS = {1: (8, 0, 0, 8), 10: (0, 26, 0, 0), 11: (0, 0, 26, 0)}
BENDS |= {20: (14, 0, 0, 0), 21: (0, 0, 0, 26), 30: (0, 8, 8, 0)}


class Marking(NamedTuple):
    """The houses that bear a sign. Without water, 27 has four dots for the roll that leaves it."""

    houses: tuple[int, ...]
    has_water: bool


@lru_cache(64)
def marking_of(rules: Rules) -> Marking:
    return Marking(marked_houses(rules), rules.water != "none")


def _sign(house: int, has_water: int, colour: str) -> str:
    """The sign of a marked house, centred on the origin."""
    if house == 15:
        return f'<path d="{_ANKH}" fill="{colour}" fill-rule="evenodd"/>'
    if house == 26:
        return (
            f'<circle r="20" fill="none" stroke="{colour}" stroke-width="2"/>'
            f'<path d="{_STAR}" fill="{colour}" stroke="{colour}"/>'
        )
    if house == WATER and has_water:
        return f'<path d="{_WAVES}" fill="none" stroke="{colour}" stroke-width="2.6"/>'
    return "".join(
        f'<circle cx="{x}" cy="{y}" r="7.5" fill="none" stroke="{colour}" stroke-width="1.6"/>'
        f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>'
        for x, y in _DOTS[house]
    )


def ground(house: int, marking: Marking, palette: Palette) -> str:
    """The colour of a house."""
    if house in marking.houses:
        return palette.water if house == WATER and marking.has_water else palette.marked
    return palette.tile if house % 2 else palette.other_tile


def icon(house: int, has_water: int, palette: Palette) -> str:
    """A marked house as a small picture of its own."""
    colour = ground(house, Marking((house,), bool(has_water)), palette)
    return (
        '<svg viewBox="-30 -30 60 60" aria-hidden="true" stroke-linejoin="round"><rect x="-30" '
        f'y="-30" width="60" height="60" rx="8" fill="{colour}"/>'
        f"{_sign(house, has_water, palette.sign)}</svg>"
    )


def outline(house: int) -> str:
    """The path around a house. At a bend, two houses meet across the gap between the rows."""
    x, y = layout.corner(house)
    left, right = x + 1, x + HOUSE_WIDTH - 1
    top = y - (ROW_GAP / 2 - 1 if house in (11, 21) else 0)
    bottom = y + HOUSE_HEIGHT + (ROW_GAP / 2 - 1 if house in (10, 20) else 0)
    a, b, c, d = (radius or 2 for radius in BENDS.get(house, (0, 0, 0, 0)))
    return (
        f"M{left:g} {top + a:g}q0-{a} {a}-{a}H{right - b:g}q{b} 0 {b} {b}"
        f"V{bottom - c:g}q0 {c}-{c} {c}H{left + d:g}q-{d} 0-{d}-{d}z"
    )


def sign_on(house: int, is_occupied: int, has_water: int, palette: Palette) -> str:
    """A marked house's sign, which withdraws to a corner when a piece stands there."""
    x, y = layout.middle(house)
    place = f"({x + 20:g} {y - 30:g})scale(.4)" if is_occupied else f"({x:g} {y:g})"
    return f'<g transform="translate{place}">{_sign(house, has_water, palette.sign)}</g>'


def lotus(x: float, y: float, scale: float, colour: str) -> str:
    return f'<path transform="translate({x:g} {y:g})scale({scale})" d="{_LOTUS}" fill="{colour}"/>'


def _rosette(x: float, y: float, palette: Palette) -> str:
    petals = "".join(
        f'<ellipse rx="8.5" ry="1.9" transform="rotate({angle})"/>' for angle in (0, 45, 90, 135)
    )
    return (
        f'<g transform="translate({x} {y})" fill="{palette.inlay}">'
        f'<circle r="11.5" fill="{palette.drawer}" stroke="{palette.inlay}" stroke-width="1.2"/>'
        f'{petals}<circle r="2.8" fill="{CARNELIAN}"/></g>'
    )


def _border(palette: Palette) -> str:
    """The band of coloured blocks that frames Egyptian paintings, with a rosette at each corner."""
    near, right, low = MARGIN // 2, WIDTH - MARGIN // 2, BOX_HEIGHT - MARGIN // 2
    across, down = right - near - 32, low - near - 32
    band = ""
    for path, length, blocks in (
        (f"M{near + 16} {near}h{across}M{near + 16} {low}h{across}", across, 29),
        (f"M{near} {near + 16}v{down}M{right} {near + 16}v{down}", down, 11),
    ):
        step = (length + 6) / blocks
        strokes = [(palette.inlay, 11.0, "none", 0.0)]
        strokes += [(palette.drawer, 8.6, f"{step - 2:.2f} 2", 2.0)]
        strokes += [
            (colour, 8.6, f"{step - 6:.2f} {step * (every - 1) + 6:.2f}", -step * start)
            for colour, every, start in ((TURQUOISE, 2, 0), (CARNELIAN, 4, 1), (LAPIS, 4, 3))
        ]
        band += "".join(
            f'<path d="{path}" stroke="{colour}" stroke-width="{width}" '
            f'stroke-dasharray="{dashes}" stroke-dashoffset="{offset:.2f}"/>'
            for colour, width, dashes, offset in strokes
        )
    rosettes = "".join(_rosette(x, y, palette) for x in (near, right) for y in (near, low))
    return f'<g fill="none" stroke-linecap="butt">{band}</g>{rosettes}'


def _dividers(palette: Palette) -> str:
    """The strips between the rows, and arrowheads where the track turns and ends."""
    first, second = (layout.corner(house)[1] - ROW_GAP / 2 for house in (11, 21))
    length, turn = 9 * HOUSE_WIDTH - 8, HOUSE_WIDTH / 2
    return (
        f'<path d="M{MARGIN + 4} {first:g}h{length}M{WIDTH - MARGIN - 4} {second:g}h-{length}" '
        f'stroke="{palette.inlay}" stroke-width="1.4"/>'
        f'<path d="M{WIDTH - MARGIN - turn - 7:g} {first:g}h14l-7 7z'
        f'M{MARGIN + turn - 7:g} {second:g}h14l-7 7z" fill="{palette.wood}"/>'
    )


def box(marking: Marking, palette: Palette) -> str:
    wells = "".join(
        f'<rect x="{left}" y="{layout.WELL_TOP}" width="{layout.WELL_WIDTH}" '
        f'height="{layout.WELL_HEIGHT}" rx="9" fill="{palette.well}"/>'
        for left in layout.WELL_LEFT
    )
    edge = f'stroke="{GOLD}" stroke-opacity=".35"'
    return (
        f'<rect x="14" y="{BOX_HEIGHT - 20}" width="{WIDTH - 28}" '
        f'height="{HEIGHT - BOX_HEIGHT + 19}" rx="16" fill="{palette.drawer}" {edge}/>{wells}'
        f'<rect x="14" y="{BOX_HEIGHT - 4}" width="{WIDTH - 28}" height="9" opacity=".25"/>'
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="{BOX_HEIGHT - 2}" rx="18" '
        f'fill="{palette.wood}" {edge}/>{_border(palette)}'
        + "".join(
            f'<path d="{outline(h)}" fill="{ground(h, marking, palette)}"/>' for h in range(1, 31)
        )
        + _dividers(palette)
    )


def numbers(marking: Marking, palette: Palette) -> str:
    drawn = ""
    for house in range(1, 31):
        x, y = layout.corner(house)
        colour = palette.sign if house in marking.houses else palette.number
        drawn += number(
            str(house), x + 6 + number_width(str(house), 10.5) / 2, y + 11, 10.5, colour
        )
    return drawn
