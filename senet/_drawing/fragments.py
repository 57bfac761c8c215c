"""Every fragment of a board, by the name that csrc/engine/picture/scene.c gives it.

A key is a name and its arguments, such as "piece 0 12 0". A fragment may have holes: `{0}` and
`{1}` for the texts that follow the key, and `{light}` and `{dark}` for the players' names.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from senet._drawing import box, layout, marks, pieces
from senet._drawing.box import Marking
from senet._drawing.palette import Palette


class _Kind(NamedTuple):
    draw: Callable[..., str]  # takes the palette last
    arguments: list[tuple[Any, ...]]  # every set that the page can need


def _kind(draw: Callable[..., str], *ranges: Iterable[Any]) -> _Kind:
    return _Kind(draw, list(product(*ranges)))


def _with_marking(draw: Callable[[Marking, Palette], str]) -> _Kind:
    """For what depends on whether 15 and 26 bear a sign, and on whether there is water."""

    def drawn(has_rebirth: int, has_beauty: int, has_water: int, palette: Palette) -> str:
        houses = (15,) * has_rebirth + (26,) * has_beauty + (27, 28, 29, 30)
        return draw(Marking(houses, bool(has_water)), palette)

    return _kind(drawn, _FLAG, _FLAG, _FLAG)


_FLAG = _SIDE = (0, 1)
_HOUSE = range(1, 31)
_SIGN = (15, 26, 27, 28, 29, 30)
_SLOTS = [
    (side, slot, count)
    for side, count in product(_SIDE, range(1, layout.MOST_PIECES + 1))
    for slot in range(count)
]
_THROWS = [(0, 0), (0, 5), (0, 6), *((faces, faces.bit_count()) for faces in range(1, 16))]

_KINDS = {
    "box": _with_marking(box.box),
    "numbers": _with_marking(box.numbers),
    "sign": _kind(box.sign_on, _SIGN, _FLAG, _FLAG),
    "icon": _kind(box.icon, _SIGN, _FLAG),
    "piece": _kind(pieces.on_house, _SIDE, _HOUSE, _FLAG),
    "swimmer": _kind(pieces.in_water, _SIDE),
    "hollow": _Kind(pieces.hollow, _SLOTS),
    "borne_off": _Kind(pieces.borne_off, _SLOTS),
    "captured": _Kind(pieces.captured, _SLOTS),
    "sticks": _Kind(pieces.sticks, _THROWS),
    "die": _kind(pieces.die, range(5)),
    "name": _kind(marks.name, _SIDE),
    "ornament": _kind(marks.ornament, _SIDE),
    "turn": _kind(marks.turn, _SIDE, _FLAG),
    "tint": _kind(marks.tint, _HOUSE),
    "wall": _kind(marks.wall, _HOUSE),
    "shield": _kind(marks.shield, _HOUSE),
    "threat": _kind(marks.threat, (f"{odds / 16:.0%}" for odds in range(17))),
    "arrow": _kind(marks.arrow, ("last", "best", "sent")),
    "loop": _kind(marks.loop, ("last", "best")),
    "glow": _kind(marks.glow, _HOUSE),
    "ring": _kind(marks.ring, ("tile", "sign", "well")),
    "value": _kind(marks.value, _FLAG, (f"{share / 1000:.1%}" for share in range(1001))),
}


@lru_cache(4096)
def fragment(key: str, palette: Palette) -> str:
    name, *words = key.split()
    draw, (example, *_) = _KINDS[name]
    return draw(*(type(each)(word) for each, word in zip(example, words, strict=True)), palette)


def every_fragment(palette: Palette, without: Iterable[str] = ()) -> dict[str, str]:
    """By key, for a page, which cannot draw. `without` names the kinds that it does not need."""
    return {
        " ".join([name, *map(str, arguments)]): kind.draw(*arguments, palette)
        for name, kind in _KINDS.items()
        if name not in without
        for arguments in kind.arguments
    }
