"""Rules as words: a record's `[rules]` and `[variant]`, and the command line's flags."""

import re
from typing import Any, NamedTuple

from senet import _core
from senet._base.errors import brief, unknown
from senet._core import Rules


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

FLAGS = {"0": False, "off": False, "false": False, "1": True, "on": True, "true": True}

# Game::Senet's variants; and its fields, where they are not ours, with what each value changes.
VARIANTS = {"kendall": "kendall-cpan", "skyruk": "skyruk"}
VARIANT_FIELDS: dict[str, dict[str, dict[str, Any]]] = {
    "protect": {
        "run": {"protection": True},
        "ends": {"protection": True},
        "none": {"protection": False},
    },
    "reach26": {"exact": {"overshoot": "forbidden"}, "any": {"overshoot": "stop"}},
    "throw_on_26": {
        "0": {"throw_on_26": False, "must_leave": ()},
        "1": {"throw_on_26": True, "must_leave": (26,)},
    },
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
        case "houses" | "rolls" as kind:
            items = [] if text == "none" else text.split(",")
            return [read_number(item.strip(), f"a {kind[:-1]} of {field}") for item in items]
        case "word":
            return text
    return read_number(text, field)


def read_rules(text: str) -> Rules:
    """Read `standard pieces=3 safe=26,28`."""
    name, settings = _split(text)
    return Rules(name, **{field: read_field(field, value) for field, value in settings.items()})


def read_variant(text: str) -> Rules:
    """Read Game::Senet's `kendall pieces=5 blockade=3 protect=run ...`."""
    name, settings = _split(text)
    if name not in VARIANTS:
        raise ValueError(unknown("variant", name, list(VARIANTS)))
    changes = {}
    for field, value in settings.items():
        if field in ("pieces", "blockade", "backward"):
            changes[field] = read_field(field, value)
        elif value in VARIANT_FIELDS.get(field, ()):
            changes |= VARIANT_FIELDS[field][value]
        else:
            raise ValueError(f"Game::Senet's {brief(f'{field}={value}')} is not supported")
    rules = Rules(VARIANTS[name], **changes)
    # Only a blockade makes protect=ends play as protection does.
    if settings.get("protect") == "ends" and not rules.blockade:
        raise ValueError("Game::Senet's 'protect=ends' is not supported with blockade=0")
    if name == "kendall" and rules.throw_on_26:
        raise ValueError("Game::Senet's 'throw_on_26=1' is not supported in the variant kendall")
    return rules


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
