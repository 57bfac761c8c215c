"""The networks that the page carries. web/thinker.js loads them, and the engine picks one.

They do not all fit, so one that is left out has a stand-in, and the page says so.
"""

import base64
from collections.abc import Iterable

from senet._core import RULE_SETS, Rules, expert_set
from senet._play.network import load_shipped
from senet._records.rules_text import fields_of

# The two that differ most come first, so that every set has a near one.
_FAVOURED = ("standard", "kendall")


def _wanted(sets: Iterable[str | Rules]) -> list[str]:
    return list(dict.fromkeys(name for rules in sets if (name := expert_set(rules))))


def carried(first: Rules, room: int) -> dict[str, str]:
    """By name, the packed weights in base 64 of as many as fit in `room` characters."""
    networks = {}
    for name in _wanted([first, *_FAVOURED, *RULE_SETS]):
        packed = base64.b64encode(load_shipped(name)._packed_weights()).decode()
        if len(packed) <= room:
            networks[name] = packed
            room -= len(packed)
    return networks


def stand_ins(names: Iterable[str]) -> dict[str, str]:
    """For every network, the one among `names` whose rules differ from its own in fewest fields."""

    def nearest(wanted: str) -> str:
        own = fields_of(Rules(wanted)).items()
        return min(names, key=lambda name: len(own - fields_of(Rules(name)).items()))

    return {wanted: nearest(wanted) for wanted in _wanted(RULE_SETS)}
