"""Every fragment of the board, drawn ahead for src/board/scene.js to put together.

A list that goes by house has nothing at 0. A `{name}` is for the script to fill in.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from senet._core import OFF, Rules
from senet._drawing import furniture, layout, marks, pieces
from senet._drawing.furniture import Marking
from senet._drawing.palette import PAGE
from senet._drawing.scene import opening_tag
from senet._records.narration import WATER
from senet._records.rules_text import FIELDS

_SIDES = (0, 1)
_BOTH = (False, True)


def _by_house(draw: Callable[..., Any], *others: Any) -> list[Any]:
    return [None, *(draw(house, *others) for house in range(1, 31))]


def fragments() -> dict[str, Any]:
    """What a replay needs."""
    counts = [count for count, _ in FIELDS["pieces"].choices]
    markings = [
        Marking((*rebirth, *beauty, WATER, 28, 29, 30), has_water)
        for rebirth, beauty, has_water in product([(), (15,)], [(), (26,)], _BOTH)
    ]
    return {
        "tag": opening_tag(layout.HEIGHT, layout.WIDTH, "{label}"),
        "boxHeight": layout.BOX_HEIGHT,
        "middles": _by_house(layout.middle),
        "markings": {_key(marking): _marked(marking) for marking in markings},
        "pieces": [[_by_house(_piece, side, is_frozen) for is_frozen in _BOTH] for side in _SIDES],
        "swimmers": [pieces.in_water(side, PAGE) for side in _SIDES],
        "wells": [{count: _well(side, count) for count in counts} for side in _SIDES],
        "names": [marks.name(side, "{name}") for side in _SIDES],
        "ornaments": [marks.name(side, "") for side in _SIDES],
        "turns": [[marks.turn(side, is_over) for is_over in _BOTH] for side in _SIDES],
        "sticks": _sticks(),
        "die": [pieces.die(roll, PAGE) for roll in (None, 1, 2, 3, 4)],
        "tints": _by_house(marks.tint, PAGE),
        "walls": _by_house(marks.wall, PAGE),
        "shields": _by_house(marks.shield),
        "arrows": {
            kind: marks.arrow_of("{shafts}", "{heads}", kind, PAGE)
            for kind in ("last", "best", "sent")
        },
        "loops": {kind: marks.loop(WATER, kind, PAGE) for kind in ("last", "best")},
        "labels": _by_house(marks.on_house, "{kind}", "{drawn}"),
        "threats": [marks.threat_label(odds / 16) for odds in range(17)],
    }


def fragments_of_play() -> dict[str, Any]:
    """What it takes besides to offer moves and to show their values."""
    return {
        "areas": [_areas(side) for side in _SIDES],
        "glows": _by_house(marks.glow, PAGE),
        "rings": {
            ground: marks.ring_on(ground, "{source}", "{x}", "{y}", PAGE)
            for ground in ("tile", "sign", "well")
        },
        "values": [marks.value_label(share / 1000, "{ground}", "{ink}") for share in range(1001)],
        "valueColours": [{"ground": ground, "ink": ink} for ground, ink in marks.VALUE_COLOURS],
    }


def _key(marking: Marking) -> str:
    return f"{','.join(map(str, marking.houses))} {str(marking.has_water).lower()}"


def _marked(marking: Marking) -> dict[str, Any]:
    return {
        "box": furniture.box(marking, PAGE),
        "numbers": furniture.numbers(marking, PAGE),
        "signs": {
            house: [furniture.sign_on(house, is_occupied, marking, PAGE) for is_occupied in _BOTH]
            for house in marking.houses
        },
        "icons": {house: furniture.icon(house, marking, PAGE) for house in marking.houses},
    }


def _piece(house: int, side: int, is_frozen: bool) -> str:
    return pieces.on_house(side, house, is_frozen, PAGE)


def _well(side: int, count: int) -> list[dict[str, Any]]:
    return [
        {"at": layout.home(side, index, count)} | pieces.in_well(side, index, count, PAGE)._asdict()
        for index in range(count)
    ]


def _sticks() -> dict[str, str]:
    """By the faces, as four bits, and the roll."""
    drawn = {"": pieces.sticks(None, None, PAGE)}
    for rules, bits in product((Rules(dice="sticks"), Rules(dice="sticks6")), range(16)):
        faces = tuple(bits >> stick & 1 for stick in range(4))
        roll = sum(faces) or rules.rolls[-1][0]
        drawn[f"{bits} {roll}"] = pieces.sticks(faces, roll, PAGE)
    return drawn


def _areas(side: int) -> dict[str, list[float]]:
    """Where one can click, as left, top, width and height in percent of the picture."""
    size = layout.HOUSE_WIDTH, layout.HOUSE_HEIGHT
    boxes = {str(house): (*layout.corner(house), *size) for house in range(1, 31)}
    top, height = layout.WELL_TOP, layout.WELL_HEIGHT
    for place, owner in ((OFF, side), (OFF + 1, 1 - side)):
        boxes[str(place)] = (layout.WELL_LEFT[owner], top, layout.WELL_WIDTH, height)
    left = layout.WELL_LEFT[0] + layout.WELL_WIDTH + 12
    boxes["sticks"] = (left, top, layout.WIDTH - 2 * left, height)
    whole = (layout.WIDTH, layout.HEIGHT) * 2
    return {
        name: [round(100 * part / of, 2) for part, of in zip(box, whole, strict=True)]
        for name, box in boxes.items()
    }
