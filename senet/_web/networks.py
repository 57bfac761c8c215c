"""The networks that the page carries. engine/thinker.js loads them.

They do not all fit. The generalist stands in for the rest, until the page has learned the rules.
"""

import base64

from senet._core import LEARNER_VERSION, RULE_SETS, Rules, expert_set
from senet._networks.file_format import ANY_RULES, split
from senet._networks.network import shipped_path

#: Part of the key under which the page stores what it has learned.
LEARNER = str(LEARNER_VERSION)


def carried(first: Rules, room: int) -> dict[str, str]:
    """By name, the packed weights in base 64 of as many as fit in `room` characters."""
    networks = {}
    for name in dict.fromkeys(filter(None, [ANY_RULES, expert_set(first), *RULE_SETS])):
        with open(path := shipped_path(name), "rb") as file:
            packed = base64.b64encode(split(file.read(), path)[-1]).decode()
        if len(packed) <= room:
            networks[name] = packed
            room -= len(packed)
    return networks
