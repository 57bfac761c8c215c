"""What the panels under the board hold: the choices for a new game, the rules and the review."""

from typing import Any

from senet import _narration, _review
from senet._core import RULE_SETS, Agent, Rules
from senet._drawing import furniture, palette, reviews
from senet._drawing.lettering import escape
from senet._drawing.scene import Scene, faces_for
from senet._sitting import Sitting

_SAFE_HOUSES = (15, 26, 28, 29, 30)

# Each rule's label, and its values with theirs; None for a switch.
_FIELDS: dict[str, tuple[str, list[tuple[object, str]] | None]] = {
    "pieces": ("Pieces each", [(count, str(count)) for count in range(1, 8)]),
    "blockade": ("A wall is", [(3, "three in a row"), (2, "two in a row"), (0, "never made")]),
    "overshoot": ("Going past 26", [("forbidden", "is barred"), ("water", "ends in the water")]),
    "end_houses": ("Pieces on 28 and 29", [("wait", "wait"), ("advance", "may move on")]),
    "exit_30": ("Leaving 30 takes", [("exact", "a 1"), ("any", "any roll")]),
    "protection": ("Neighbours protect each other", None),
    "backward": ("Go backward when stuck", None),
    "backward_from_26": ("Go backward from 26 too", None),
    "clear_first_row": ("Clear the first row before bearing off", None),
    "end_blockade": ("Walls count on 28 to 30", None),
    "throw_after_pass": ("Throw again after passing a 1, 4 or 5", None),
}


def _values(rules: Rules) -> dict[str, Any]:
    return {field: getattr(rules, field) for field in _FIELDS} | {"safe": sorted(rules.safe)}


def rule_choices(rules: Rules) -> dict[str, Any]:
    return {
        "fields": [[field, label, choices] for field, (label, choices) in _FIELDS.items()],
        "safeHouses": sorted({*_SAFE_HOUSES, *rules.safe}),
        "sets": {name: _values(Rules(name)) for name in RULE_SETS},
        "rules": _values(rules),
    }


def rule_book(rules: Rules) -> dict[str, Any]:
    return {
        "paragraphs": _narration.describe_rules(rules),
        "key": [
            [_icon(house), f"{house} · {_narration.HOUSE_NAMES[house]}", words]
            for house, words in _narration.describe_houses(rules).items()
        ],
    }


def review(sitting: Sitting) -> str:
    """The chart, the totals, and the people's worst moves, each of which opens on its board."""
    weighed, names = _review.review(sitting.game, progress=False), sitting.names
    worst = weighed.worst(side=None if sitting.bot is None else sitting.side)
    lessons = ""
    for rank, ply in enumerate(worst, 1):
        words = (
            f"{names[ply.side]} threw {ply.roll} and played {ply.move}; "
            f"{ply.best_move} was {100 * ply.error:.1f} points better."
        )
        scene = Scene(ply.position, faces_for(ply.roll), names)
        scene.ranking = Agent().rank(ply.position, ply.roll)
        lessons += (
            f"<details><summary><b>{rank}</b>{escape(words)}</summary>"
            f"{scene.svg(palette.PAGE)}</details>"
        )
    return (
        f"<h4>The chance to win, throw by throw</h4>"
        f"{reviews.win_chances(weighed, worst, palette.PAGE)}{reviews.totals(weighed, names)}"
        + (f"<div><h4>The costliest moves</h4>{lessons}</div>" if worst else "")
    )


def _icon(house: int) -> str:
    ground = furniture.ground(house, palette.PAGE)
    return (
        '<svg viewBox="-30 -30 60 60" aria-hidden="true" stroke-linejoin="round">'
        f'<rect x="-30" y="-30" width="60" height="60" rx="8" fill="{ground}"/>'
        f"{furniture.sign(house, palette.PAGE.sign)}</svg>"
    )
