"""What is picked up: cones, spools, sticks and the die."""

from senet._drawing import layout
from senet._drawing.box import lotus
from senet._drawing.layout import Point
from senet._drawing.lettering import number
from senet._drawing.palette import CARNELIAN, EBONY, GOLD, IVORY, Palette
from senet._records.narration import WATER

# Both are centred on the origin.
_CONE = "M-3.6-13Q-11 1-15 18a15 5.2 0 0 0 30 0Q11 1 3.6-13a5.8 5.8 0 1 0-7.2 0z"
_SPOOL = "M-15-14v3C-5-5-5 8-16.5 15v3a16.5 5.2 0 0 0 33 0v-3C5 8 5-5 15-11v-3a15 5 0 0 0-30 0z"
_KINDS = ("cone", "spool")

_STICKS_LEFT, _STICKS_MIDDLE, _STICK_STEP = 293, 365, 24
_CEDAR, _FOAM = "#a97c4b", "#bfe3ee"
_TILTS = (-5, 3, -2, 5)
_PIPS = {1: ((0, 10),), 2: ((-7, 13), (7, 13)), 3: ((0, 0), (-9, 16), (9, 16))}
_PIPS[4] = ((0, -6), (0, 10), (-14, 19), (14, 19))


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


def _placed(kind: str, at: Point, scale: float, drawn: str) -> str:
    """The page finds a piece by its `data-at`."""
    place = f"{at[0]:g} {at[1]:g}"
    return (
        f'<g class="{kind}" data-at="{place}" '
        f'transform="translate({place})scale({scale})">{drawn}</g>'
    )


def on_house(side: int, house: int, is_frozen: int, palette: Palette) -> str:
    """A piece, which fades while one in the water keeps it from moving."""
    drawn = shape(side, palette)
    if is_frozen:
        drawn = f'<g class="frozen" opacity=".6">{drawn}</g>'
    return _placed(_KINDS[side], layout.middle(house), 1, drawn)


def in_water(side: int, palette: Palette) -> str:
    """A piece up to its waist in the waves."""
    crest = "M-25 9" + "l5-5l5 5" * 5
    waves = (
        f'<g class="waves"><path d="{crest}Q22 28 0 28T-25 9z" fill="{palette.water}" '
        f'opacity=".9"/><path d="{crest}M-15 19{"l5-5l5 5" * 3}" fill="none" '
        f'stroke="{palette.sign}" stroke-width="2"/></g>'
    )
    # The pale disc sets a dark spool off from the blue.
    tilted = (
        f'<path d="M-22 9a23.5 23.5 0 1 1 44 0z" fill="{_FOAM}" opacity=".6"/>'
        f'<g transform="translate(0 -3)rotate(-10)">{shape(side, palette)}</g>'
    )
    return _placed(_KINDS[side], layout.middle(WATER), 1, tilted + waves)


def hollow(side: int, slot: int, pieces: int, palette: Palette) -> str:
    """An empty slot of a well that has `pieces` of them."""
    x, y = layout.home(side, slot, pieces)
    return (
        f'<path transform="translate({x:g} {y:g})scale({layout.home_scale(pieces)})" '
        f'd="{(_CONE, _SPOOL)[side]}" fill="{palette.drawer}" fill-opacity=".55"/>'
    )


def borne_off(side: int, slot: int, pieces: int, palette: Palette) -> str:
    at = layout.home(side, slot, pieces)
    return _placed(_KINDS[side], at, layout.home_scale(pieces), shape(side, palette))


def captured(side: int, slot: int, pieces: int, palette: Palette) -> str:
    cross = '<path d="M-11-9l22 24m0-24l-22 24"'
    crossed = (
        f'<g opacity=".55">{shape(side, palette)}</g>{cross} stroke="{IVORY}" stroke-width="8"/>'
        f'{cross} stroke="{CARNELIAN}" stroke-width="5"/>'
    )
    return _placed("captured", layout.home(side, slot, pieces), layout.home_scale(pieces), crossed)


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


def sticks(faces: int, roll: int, palette: Palette) -> str:
    """The four sticks, a bit for each light face, and their roll; for 0, sticks that wait."""
    drawn = "".join(
        f'<g transform="translate({_STICKS_LEFT + index * _STICK_STEP} {_STICKS_MIDDLE})'
        f'rotate({tilt if roll else 0})"><g class="stick">'
        f"{_stick(faces >> index & 1 if roll else None, palette)}</g></g>"
        for index, tilt in enumerate(_TILTS)
    )
    return drawn + _roll(roll, palette)


def die(roll: int, palette: Palette) -> str:
    """A four-sided die and its roll; for 0, a die that waits to be thrown."""
    face, flank, ink = (
        (IVORY, "#d9c398", CARNELIAN) if roll else (_CEDAR, "#85603a", palette.drawer)
    )
    pips = "".join(
        f'<circle class="pip" cx="{x}" cy="{y}" r="4.2" fill="{ink}"/>'
        for x, y in (_PIPS[roll] if roll else ())
    )
    return (
        f'<g transform="translate(328 {_STICKS_MIDDLE})rotate({-4 if roll else 0})"><g class="die">'
        f'<path d="M0-31L45 6L34 29z" fill="{flank}" stroke="{flank}" stroke-width="3"/>'
        f'<path d="M0-31L34 29H-34z" fill="{face}" stroke="{face}" stroke-width="3"/>'
        f'<path d="M0-24.5L28.3 25.7H-28.3z" fill="none" stroke="{GOLD if roll else ink}" '
        f'stroke-width="1.3"/>{pips}</g></g>{_roll(roll, palette)}'
    )


def _roll(roll: int, palette: Palette) -> str:
    x, y = 413, _STICKS_MIDDLE
    disc = f'<circle cx="{x}" cy="{y}" r="22" fill="none" stroke="{palette.inlay}" opacity=".5"/>'
    if not roll:
        return disc + lotus(x, y - 1, 0.95, _CEDAR)
    return (
        f'{disc}<g class="roll"><circle cx="{x}" cy="{y}" r="18.5" fill="{GOLD}"/>'
        f"{number(str(roll), x, y, 19, EBONY)}</g>"
    )
