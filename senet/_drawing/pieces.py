"""What is picked up: cones, spools and sticks."""

from functools import cache

from senet._drawing import layout
from senet._drawing.furniture import lotus
from senet._drawing.layout import Point
from senet._drawing.lettering import number
from senet._drawing.palette import CARNELIAN, EBONY, GOLD, IVORY, Palette

# Both are centred on the origin.
_CONE = "M-3.6-13Q-11 1-15 18a15 5.2 0 0 0 30 0Q11 1 3.6-13a5.8 5.8 0 1 0-7.2 0z"
_SPOOL = "M-15-14v3C-5-5-5 8-16.5 15v3a16.5 5.2 0 0 0 33 0v-3C5 8 5-5 15-11v-3a15 5 0 0 0-30 0z"

_STICKS_LEFT, _STICKS_MIDDLE, _STICK_STEP = 293, 365, 24
_CEDAR = "#a97c4b"
_TILTS = (-5, 3, -2, 5)


def shape(side: int, palette: Palette) -> str:
    """Light's cone or dark's spool."""
    shadow = '<ellipse cx="2" cy="20" rx="18.5" ry="6" opacity=".22"/>'
    if side == 0:
        return (
            f'{shadow}<path d="{_CONE}" fill="{IVORY}"/>'
            '<path d="M1-12.5Q5.5 4 7 22.6Q15 21 15 18Q11 1 3.6-13'
            'C7.5-16 6-21.5 2-23Q4.5-17 1-12.5z" fill="#e6d3ab"/>'
            f'<path d="M-12.6 9q12.6 6.4 25.2 0l1.2 4.4q-13.8 7-27.6 0z" '
            f'fill="{GOLD}"/><path d="{_CONE}M-3.6-13q3.6 1.8 7.2 0" '
            'fill="none" stroke="#4d321b" stroke-width="1.4"/>'
        )
    return (
        f'{shadow}<path d="{_SPOOL}" fill="{palette.spool}"/>'
        f'<path d="M-7.5-7Q-1 3-9 17" fill="none" stroke="{palette.spool_top}" stroke-width="2.5"/>'
        f'<path d="M-7.7-.5q7.7 3 15.4 0v4q-7.7 3-15.4 0z" fill="{GOLD}"/>'
        f'<ellipse cy="-14" rx="15" ry="5" fill="{palette.spool_top}"/>'
        f'<ellipse cy="-14" rx="5" ry="1.7" fill="{GOLD}"/>'
        f'<path d="{_SPOOL}" fill="none" stroke="{palette.spool_edge}" stroke-width="1.3"/>'
    )


def place_name(at: Point) -> str:
    """How a page's script finds the piece at a point."""
    return f"{at[0]:g} {at[1]:g}"


def _placed(side: int, at: Point, scale: float, palette: Palette) -> str:
    place = place_name(at)
    return (
        f'<g class="{("cone", "spool")[side]}" data-at="{place}" '
        f'transform="translate({place})scale({scale})">{shape(side, palette)}</g>'
    )


@cache
def on_house(side: int, house: int, palette: Palette) -> str:
    return _placed(side, layout.middle(house), 1, palette)


@cache
def borne_off(side: int, count: int, pieces: int, palette: Palette) -> str:
    """A side's well: `count` pieces, and hollows for the rest."""
    places = [layout.home(side, index, pieces) for index in range(pieces)]
    hollows = "".join(
        f'<path transform="translate({x:g} {y:g})scale({layout.HOME_SCALE})" '
        f'd="{(_CONE, _SPOOL)[side]}" fill="{palette.drawer}" fill-opacity=".55"/>'
        for x, y in places[count:]
    )
    return hollows + "".join(_placed(side, at, layout.HOME_SCALE, palette) for at in places[:count])


def _stick(face: int | None, palette: Palette) -> str:
    body = '<rect x="-7.5" y="-35" width="15" height="70" rx="7.5"'
    if face == 0:
        return (
            f'{body} fill="#0e0907" stroke="{palette.inlay}" stroke-opacity=".75"/>'
            '<path d="M-2.5-26v52" stroke="#4a3a30" stroke-width="2"/>'
        )
    wood, carving = (IVORY, CARNELIAN) if face else (_CEDAR, palette.drawer)
    return (
        f'{body} fill="{wood}"/><path d="M-7-23h14m-14 4h14M-7 19h14m-14 4h14M0-8l4 8l-4 8l-4-8z" '
        f'fill="none" stroke="{carving}" stroke-width="1.3" stroke-linecap="butt"/>'
    )


@cache
def sticks(faces: tuple[int, ...] | None, palette: Palette) -> str:
    """The four sticks and their roll; with no faces, sticks that wait to be thrown."""
    drawn = "".join(
        f'<g transform="translate({_STICKS_LEFT + index * _STICK_STEP} {_STICKS_MIDDLE})'
        f'rotate({tilt if faces else 0})"><g class="stick">'
        f"{_stick(faces[index] if faces else None, palette)}</g></g>"
        for index, tilt in enumerate(_TILTS)
    )
    x, y = 413, _STICKS_MIDDLE
    disc = f'<circle cx="{x}" cy="{y}" r="22" fill="none" stroke="{palette.inlay}" opacity=".5"/>'
    if faces:
        disc += (
            f'<g class="roll"><circle cx="{x}" cy="{y}" r="18.5" fill="{GOLD}"/>'
            f"{number(str(sum(faces) or 5), x, y, 19, EBONY)}</g>"
        )
    else:
        disc += lotus(x, y - 1, 0.95, _CEDAR)
    return drawn + disc
