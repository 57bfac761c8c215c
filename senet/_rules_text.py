"""Reading rules from words: a record's `[rules]` and `[variant]`, and the command line's flags."""

import re
from typing import Any

from senet._core import Rules
from senet._errors import brief, unknown

FIELDS = (
    "pieces",
    "protection",
    "blockade",
    "safe",
    "backward",
    "backward_from_26",
    "overshoot",
    "end_houses",
    "exit_30",
    "clear_first_row",
    "end_blockade",
    "throw_after_pass",
)

FLAGS = {"0": False, "off": False, "false": False, "1": True, "on": True, "true": True}

# Game::Senet's fields, where they are not ours: the values that we play, and what they change.
VARIANT_FIELDS: dict[str, dict[str, dict[str, Any]]] = {
    "protect": {"run": {"protection": True}, "none": {"protection": False}},
    "reach26": {"exact": {}},
    "throw_on_26": {"0": {}},
}


def read_number(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise ValueError(f"{what} must be a whole number, not {brief(text)}")
    return int(text)


def read_field(field: str, text: str) -> Any:
    """A field's value as `Rules` takes it, from lower-case text."""
    if field not in FIELDS:
        raise ValueError(unknown("rule field", field, FIELDS))
    kind = type(getattr(Rules(), field))
    if kind is bool:
        if text not in FLAGS:
            raise ValueError(f"{field} must be 0 or 1, not {brief(text)}")
        return FLAGS[text]
    if kind is tuple:
        houses = [] if text == "none" else text.split(",")
        return [read_number(house.strip(), "a safe house") for house in houses]
    return read_number(text, field) if kind is int else text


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
