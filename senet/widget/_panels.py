"""What the panels under the board hold: the choices for a new game, the rules and the review."""

from typing import Any

from senet._core import RULE_SETS, Agent, Rules
from senet._drawing import furniture, palette
from senet._drawing.lettering import escape
from senet._drawing.scene import Scene
from senet._judging.review import review_game
from senet._records import narration, rulebook
from senet._records.rules_text import FIELDS, Field, fields_of
from senet._views.sitting import Sitting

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


def rule_choices(rules: Rules) -> dict[str, Any]:
    """What the form for a new game is made of: the fields under their headings, and the sets."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for field in FIELDS.values():
        groups.setdefault(field.group, []).append(_control(field, rules))
    return {
        "groups": list(groups.items()),
        "sets": {name: _form_values(Rules(name)) for name in RULE_SETS},
        "summaries": _SUMMARIES,
        "rules": _form_values(rules),
    }


def _control(field: Field, rules: Rules) -> dict[str, Any]:
    """A choice is a value, a label and, if it is not always open, the settings that open it."""
    kind: str = field.kind
    choices: list[tuple[Any, ...]] = list(field.choices)
    if kind == "houses":
        houses = sorted({*_USUAL_HOUSES, *getattr(rules, field.name)})
        dry = {"water": ["none"]}
        choices = [(house, str(house), dry if house == narration.WATER else {}) for house in houses]
    elif kind == "rolls":
        choices = [(roll, str(roll), {}) for roll in range(1, _BLANK)]
        choices.append((_BLANK, "blank", {"dice": ["sticks", "sticks6"]}))
    kind = {"flag": "flag", "houses": "boxes", "rolls": "boxes"}.get(kind, "menu")
    return {"name": field.name, "kind": kind, "label": field.label, "choices": choices}


def _form_values(rules: Rules) -> dict[str, Any]:
    return fields_of(rules) | {"again": [min(roll, _BLANK) for roll in rules.again]}


def rule_book(rules: Rules) -> dict[str, Any]:
    marking = furniture.marking_of(rules)
    return {
        "paragraphs": rulebook.describe_rules(rules),
        "key": [
            [_icon(house, marking), f"{house} · {rulebook.house_name(house, rules)}", words]
            for house, words in rulebook.describe_houses(rules).items()
        ],
        "hit": narration.hit_name(rules),
    }


def review_panel(sitting: Sitting) -> str:
    """The chart, the totals, and the people's worst moves, each of which opens on its board."""
    weighed, names = review_game(sitting.game, Agent(), False), sitting.names
    worst = weighed.worst(side=None if sitting.bot is None else sitting.side)
    lessons = ""
    for rank, ply in enumerate(worst, 1):
        deed = "passed" if ply.move.is_pass else f"played {ply.move}"
        better = "a pass" if ply.best_move.is_pass else ply.best_move
        words = (
            f"{names[ply.side]} threw {ply.roll} and {deed}; "
            f"{better} was {100 * ply.error:.1f} points better."
        )
        scene = Scene(ply.position, ply.roll, names)
        scene.ranking = Agent().rank(ply.position, ply.roll)
        lessons += (
            f"<details><summary><b>{rank}</b>{escape(words)}</summary>"
            f"{scene.svg(palette.PAGE)}</details>"
        )
    return (
        f"<h4>The chance to win, throw by throw</h4>"
        f"{weighed._chart(worst, palette.PAGE)}{weighed._totals_table(names)}"
        + "".join(f"<p>{escape(words)}</p>" for words in weighed.warnings)
        + (f"<div><h4>The costliest moves</h4>{lessons}</div>" if worst else "")
    )


def _icon(house: int, marking: furniture.Marking) -> str:
    ground = furniture.ground(house, marking, palette.PAGE)
    return (
        '<svg viewBox="-30 -30 60 60" aria-hidden="true" stroke-linejoin="round">'
        f'<rect x="-30" y="-30" width="60" height="60" rx="8" fill="{ground}"/>'
        f"{furniture.sign(house, marking, palette.PAGE.sign)}</svg>"
    )
