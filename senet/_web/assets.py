"""All that the front end is given besides its code, as src/engine/assets.js opens it."""

import base64
import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

from senet import _core
from senet._drawing import layout
from senet._drawing.fragments import every_fragment
from senet._drawing.palette import PAGE
from senet._drawing.scene import opening_tag
from senet._records.narration import WATER
from senet._records.rules_text import FIELDS, Field, fields_of
from senet._web import sources

_USUAL_HOUSES = (15, 26, WATER, 28, 29, 30)
_BLANK = 5  # under any sticks, `Rules` takes it for the throw with no light face

_SUMMARIES = {
    "standard": "Five pieces each, with swaps, protection and walls of three.",
    "long": "As standard, with seven pieces each; any roll bears off from 30.",
    "strict": "As standard, but overshooting 26 is a fall, and the first row must be cleared.",
    "kendall": "After Kendall: 26 and 28 to 30 are safe, and a small roll moves a piece on there.",
    "kendall-open": "After Kendall, with no safe house.",
    "kendall-cpan": "As CPAN's Game::Senet plays Kendall: 15, 26 and 28 to 30 are safe.",
    "course": "The game of university assignments: no protection, and one chance to bear off.",
    "shop": "What comes in most boxes: a blank throw is a 6, and no exact roll is needed.",
    "jequier": "After Jéquier: as shop, but a piece that is hit or falls starts all over again.",
    "bell": "After Bell: ten pieces each, a four-sided die, and captures.",
    "skyruk": "After Skyruk: walls of two, and a piece in the water waits for its throw.",
    "kendall-water": "After Kendall's booklet: a piece in the water stops its whole side.",
}


def pack(values: dict[str, Any]) -> str:
    """JSON, gzipped, in base 64: so it is safe anywhere in HTML, whatever text it holds."""
    text = json.dumps(values, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _shared(module: str) -> dict[str, Any]:
    engine = files("senet").joinpath("data", module).read_bytes()
    return {
        "engine": base64.b64encode(engine).decode(),
        "sets": {name: fields_of(_core.Rules(name)) for name in _core.RULE_SETS},
        "openingTag": opening_tag(layout.HEIGHT, layout.WIDTH, "{0}"),
        "layouts": [[], *map(layout.middles, range(1, layout.MOST_PIECES + 1))],
        "levels": _core.LEVELS,
    }


@cache
def for_replays() -> str:
    looks = {"css": sources.style_sheet("board/board"), "markup": sources.markup("hosts/replay")}
    board = {"fragments": every_fragment(PAGE, ("glow", "ring", "value", "icon"))}
    return pack(_shared("replay.wasm") | looks | board)


@cache
def for_app() -> str:
    looks = {
        "css": sources.style_sheet("board/board", "app/shell", "app/panels"),
        "markup": sources.markup("app/shell"),
    }
    board = {"fragments": every_fragment(PAGE), "areas": [_areas(0), _areas(1)]}
    return pack(_shared("engine.wasm") | looks | board | {"form": _rules_form()})


def _areas(side: int) -> dict[str, list[float]]:
    """Where one can click when `side` is to throw: left, top, width and height, in percent."""
    size = layout.HOUSE_WIDTH, layout.HOUSE_HEIGHT
    boxes = {str(house): (*layout.corner(house), *size) for house in range(1, 31)}
    top, height = layout.WELL_TOP, layout.WELL_HEIGHT
    for place, owner in ((_core.OFF, side), (_core.OFF + 1, 1 - side)):
        boxes[str(place)] = (layout.WELL_LEFT[owner], top, layout.WELL_WIDTH, height)
    left = layout.WELL_LEFT[0] + layout.WELL_WIDTH + 12
    boxes["sticks"] = (left, top, layout.WIDTH - 2 * left, height)
    whole = (layout.WIDTH, layout.HEIGHT) * 2
    return {
        name: [round(100 * part / of, 2) for part, of in zip(box, whole, strict=True)]
        for name, box in boxes.items()
    }


def _rules_form() -> dict[str, Any]:
    """The fields under their headings, and a line on each set."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for field in FIELDS.values():
        groups.setdefault(field.group, []).append(_control(field))
    return {"groups": list(groups.items()), "summaries": _SUMMARIES}


def _control(field: Field) -> dict[str, Any]:
    """A choice is a value, a label and, if it is not always open, the settings that open it."""
    kind: str = field.kind
    choices: list[tuple[Any, ...]] = list(field.choices)
    if kind == "houses":
        dry = {"water": ["none"]}
        choices = [(house, str(house), dry if house == WATER else {}) for house in _USUAL_HOUSES]
    elif kind == "rolls":
        choices = [(roll, str(roll), {}) for roll in range(1, _BLANK)]
        choices.append((_BLANK, "blank", {"dice": ["sticks", "sticks6"]}))
    kind = {"flag": "flag", "houses": "boxes", "rolls": "boxes"}.get(kind, "menu")
    return {"name": field.name, "kind": kind, "label": field.label, "choices": choices}
