"""What the form for a new game is made of."""

from typing import Any

from senet._records import narration
from senet._records.rules_text import FIELDS, Field

_USUAL_HOUSES = (15, 26, narration.WATER, 28, 29, 30)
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


def rule_choices() -> dict[str, Any]:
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
        choices = [
            (house, str(house), dry if house == narration.WATER else {}) for house in _USUAL_HOUSES
        ]
    elif kind == "rolls":
        choices = [(roll, str(roll), {}) for roll in range(1, _BLANK)]
        choices.append((_BLANK, "blank", {"dice": ["sticks", "sticks6"]}))
    kind = {"flag": "flag", "houses": "boxes", "rolls": "boxes"}.get(kind, "menu")
    return {"name": field.name, "kind": kind, "label": field.label, "choices": choices}
