"""The networks that the page carries. engine/thinker.js loads them.

They do not all fit. The generalist stands in for the rest, until the page has learned the rules.
"""

import base64
from pathlib import Path

from senet._core import LEARNER_VERSION, RULE_SETS, Rules, expert_set
from senet._networks.file_format import ANY_RULES, split
from senet._networks.network import load_shipped, shipped_path

#: Part of the key under which the page stores what it has learned.
LEARNER = str(LEARNER_VERSION)
SMALLEST = 500_000


def carried(first: Rules, room: int) -> dict[str, str]:
    """By name, the packed weights in base 64 of as many as fit in `room` characters."""
    networks = {}
    for name in dict.fromkeys(filter(None, [ANY_RULES, expert_set(first), *RULE_SETS])):
        if name == ANY_RULES:
            data = Path(shipped_path(name)).read_bytes()
        elif room < SMALLEST:
            break
        else:
            data = load_shipped(name)._data
        packed = base64.b64encode(split(data, name)[-1]).decode()
        if len(packed) <= room:
            networks[name] = packed
            room -= len(packed)
    return networks
