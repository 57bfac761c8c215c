"""The fields of `Rules`, and rules as text: `standard pieces=3 safe=26,28`."""

from typing import Any, NamedTuple

from senet import _core
from senet._core import Rules, read_field, read_rules, rules_text

__all__ = ["FIELDS", "Field", "fields_of", "read_field", "read_rules", "rules_text"]


class Field(NamedTuple):
    """A row of the engine's table of fields: see csrc/engine/game/fields.h."""

    name: str
    kind: str  # flag, count, number, word, houses or rolls
    choices: tuple[tuple[Any, str], ...]  # each value with its label; none for a flag or a set
    default: Any
    label: str
    help: str
    group: str  # the heading that it stands under, in a form


FIELDS = {row[0]: Field(*row) for row in _core.FIELDS}


def fields_of(rules: Rules) -> dict[str, Any]:
    return {name: getattr(rules, name) for name in FIELDS}
