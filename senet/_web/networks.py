"""The networks that the page carries. thinker.js loads them, and the engine picks one.

They do not all fit. The one that is told the rules stands in for the rest, and the page says so.
"""

import base64
from typing import Any

from senet._core import DENSE_ONE, RULE_SETS, Rules, expert_set
from senet._networks import generalist
from senet._networks.network import ANY_RULES, packed_weights


def carried(first: Rules, room: int) -> dict[str, str]:
    """By name, the packed weights in base 64 of as many as fit in `room` characters."""
    networks, own = {}, [expert_set(first), *map(expert_set, RULE_SETS)]
    for name in dict.fromkeys(filter(None, [ANY_RULES, *own])):
        packed = base64.b64encode(packed_weights(name)).decode()
        if len(packed) <= room:
            networks[name] = packed
            room -= len(packed)
    return networks


def how_to_tell() -> dict[str, Any]:
    """What src/engine/generalist.js needs to do as senet/_networks/generalist.py does."""
    return {"facts": generalist.FACTS, "shapes": generalist.SHAPES, "one": DENSE_ONE}
