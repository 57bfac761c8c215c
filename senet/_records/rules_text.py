"""Rules as words: a record's `[rules]` and `[variant]`, and the command line's flags."""

import re
from typing import Any, NamedTuple

from senet import _core
from senet._base.errors import brief, unknown
from senet._core import Rules


class Field(NamedTuple):
    """A row of the engine's table of fields: see csrc/engine/game/fields.h."""

    name: str
    kind: str  # flag, count, number, word or houses
    choices: tuple[tuple[Any, str], ...]  # each value with its label; none for a flag or houses
    default: Any
    label: str
    help: str


FIELDS = {row[0]: Field(*row) for row in _core.FIELDS}

FLAGS = {"0": False, "off": False, "false": False, "1": True, "on": True, "true": True}

# Game::Senet's fields, where they are not ours: the values that we play, and what they change.
VARIANT_FIELDS: dict[str, dict[str, dict[str, Any]]] = {
    "protect": {"run": {"protection": True}, "none": {"protection": False}},
    "reach26": {"exact": {}},
    "throw_on_26": {"0": {}},
}


def rules_text(rules: Rules) -> str:
    """The nearest set's name and the fields that differ, as in `standard pieces=3 safe=26,28`."""
    name, changes = rules._changes()
    return " ".join([name, *(f"{field}={_value_text(value)}" for field, value in changes.items())])


def _value_text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value)) or "none"
    return str(int(value) if isinstance(value, bool) else value)


def fields_of(rules: Rules) -> dict[str, Any]:
    return {name: getattr(rules, name) for name in FIELDS}


def read_number(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise ValueError(f"{what} must be a whole number, not {brief(text)}")
    return int(text)


def read_field(field: str, text: str) -> Any:
    """A field's value as `Rules` takes it, from lower-case text."""
    if field not in FIELDS:
        raise ValueError(unknown("rule field", field, list(FIELDS)))
    match FIELDS[field].kind:
        case "flag":
            if text not in FLAGS:
                raise ValueError(f"{field} must be 0 or 1, not {brief(text)}")
            return FLAGS[text]
        case "houses":
            houses = [] if text == "none" else text.split(",")
            return [read_number(house.strip(), f"a house of {field}") for house in houses]
        case "word":
            return text
    return read_number(text, field)


def read_rules(text: str) -> Rules:
    """Read `standard pieces=3 safe=26,28`."""
    name, settings = _split(text)
    return Rules(name, **{field: read_field(field, value) for field, value in settings.items()})


def read_variant(text: str) -> Rules:
    """Read Game::Senet's `kendall pieces=5 blockade=3 protect=run ...`."""
    if "skyruk" in text:
        raise ValueError("Game::Senet's skyruk exits are not supported")
    name, settings = _split(text)
    if name != "kendall":
        raise ValueError(unknown("variant", name, ["kendall"]))
    changes = {}
    for field, value in settings.items():
        if field in ("pieces", "blockade", "backward"):
            changes[field] = read_field(field, value)
        elif value in VARIANT_FIELDS.get(field, ()):
            changes |= VARIANT_FIELDS[field][value]
        else:
            raise ValueError(f"Game::Senet's {brief(f'{field}={value}')} is not supported")
    return Rules("kendall-cpan", **changes)


def _split(text: str) -> tuple[str, dict[str, str]]:
    """A name and its `field=value` settings, from text with single spaces."""
    name, *words = re.sub(r" ?([=,]) ?", r"\1", text).split(" ")
    settings: dict[str, str] = {}
    for word in words:
        field, equals, value = word.partition("=")
        if not equals:
            raise ValueError(f"expected field=value, not {brief(word)}")
        if field in settings:
            raise ValueError(f"{brief(field)} is given twice")
        settings[field] = value
    return name, settings
