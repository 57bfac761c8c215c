"""Random mixes of rules, on which measure_networks.py measures the expert."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from senet import _core
from senet._core import Rules
from senet._records.rules_text import FIELDS

SETS = tuple(_core.RULE_SETS)
SWITCHES = tuple(name for name in FIELDS if name != "pieces")
CLASSIC_SWITCHES = SWITCHES[: SWITCHES.index("dice")]
CLASSIC_VALUES = {"overshoot": ("forbidden", "water"), "end_houses": ("wait", "advance")}
MARKED_HOUSES = (15, 26, 27, 28, 29, 30)


def near_a_set(random: Random, changes: int) -> Rules:
    """A published set with that many fields changed."""
    base, names = Rules(random.choice(SETS)), random.sample(SWITCHES, changes)
    while True:
        rules = _redrawn(random, base, names, _value)
        if all(getattr(rules, name) != getattr(base, name) for name in names):
            return rules


def classic_mix(random: Random) -> Rules:
    """Every classic field at random."""
    return _redrawn(random, Rules(), CLASSIC_SWITCHES, _classic_value)


def any_mix(random: Random) -> Rules:
    """Every field at random."""
    return _redrawn(random, Rules(), SWITCHES, _value)


def _redrawn(
    random: Random, base: Rules, names: Iterable[str], draw: Callable[[Random, str], Any]
) -> Rules:
    fields = {name: getattr(base, name) for name in SWITCHES}
    fields |= {name: draw(random, name) for name in names}
    for name in ("safe", "must_leave"):
        fields[name] = [h for h in fields[name] if h != 27 or fields["water"] == "none"]
    return Rules(base, **fields)


def _value(random: Random, name: str) -> Any:
    field = FIELDS[name]
    if field.kind == "rolls":
        if random.random() < 0.5:
            return random.choice([(), (1, 4, 5), (1, 5), (4, 5), (5,), (1,)])
        return [roll for roll in range(1, 6) if random.random() < 0.4]
    if field.kind == "houses":
        if name == "must_leave" and random.random() < 0.4:
            return random.choice([(), (), (26,)])
        others = random.sample(range(1, 26), random.choice([0] * 12 + [1, 1, 2, 3, 6]))
        return {house for house in MARKED_HOUSES if random.random() < 0.5} | set(others)
    return random.choice([value for value, _ in field.choices] or [False, True])


def _classic_value(random: Random, name: str) -> Any:
    return random.choice(CLASSIC_VALUES[name]) if name in CLASSIC_VALUES else _value(random, name)
