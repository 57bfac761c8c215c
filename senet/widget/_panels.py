"""What the panels under the board hold: the choices for a new game, the rules and the review."""

from typing import Any

from senet._core import RULE_SETS, Agent, Rules
from senet._drawing import furniture, palette
from senet._drawing.lettering import escape
from senet._drawing.scene import Scene, faces_for
from senet._judging.review import review_game
from senet._records import narration
from senet._records.rules_text import FIELDS, fields_of
from senet._views.sitting import Sitting

_MARKED_HOUSES = (15, 26, 28, 29, 30)


def rule_choices(rules: Rules) -> dict[str, Any]:
    """What the form for a new game is made of. A set of houses has a box for the usual ones."""
    values = fields_of(rules)
    fields = []
    for name, kind, choices, _, label, *_ in FIELDS.values():
        if kind == "houses":
            choices = tuple((h, str(h)) for h in sorted({*_MARKED_HOUSES, *values[name]}))
        if kind == "rolls":  # the form has one kind of control for any set of numbers
            kind, choices = "houses", tuple((roll, str(roll)) for roll in range(1, 7))
        fields.append({"name": name, "kind": kind, "label": label, "choices": choices})
    sets = {name: fields_of(Rules(name)) for name in RULE_SETS}
    return {"fields": fields, "sets": sets, "rules": values}


def rule_book(rules: Rules) -> dict[str, Any]:
    return {
        "paragraphs": narration.describe_rules(rules),
        "key": [
            [_icon(house), f"{house} · {narration.HOUSE_NAMES[house]}", words]
            for house, words in narration.describe_houses(rules).items()
        ],
    }


def review_panel(sitting: Sitting) -> str:
    """The chart, the totals, and the people's worst moves, each of which opens on its board."""
    weighed, names = review_game(sitting.game, Agent(), False), sitting.names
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
        f"{weighed._chart(worst, palette.PAGE)}{weighed._totals_table(names)}"
        + "".join(f"<p>{escape(words)}</p>" for words in weighed.warnings)
        + (f"<div><h4>The costliest moves</h4>{lessons}</div>" if worst else "")
    )


def _icon(house: int) -> str:
    ground = furniture.ground(house, palette.PAGE)
    return (
        '<svg viewBox="-30 -30 60 60" aria-hidden="true" stroke-linejoin="round">'
        f'<rect x="-30" y="-30" width="60" height="60" rx="8" fill="{ground}"/>'
        f"{furniture.sign(house, palette.PAGE.sign)}</svg>"
    )
