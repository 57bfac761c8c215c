"""The networks that the page carries. src/hosts/page_networks.js picks among them.

Under rules whose network it lacks, the page uses the generalist until it has learned them.
"""

import base64

from senet._core import RULE_SETS, Rules, expert_set
from senet._networks.file_format import ANY_RULES, split
from senet._networks.network import Network, is_worth_learning, shipped_path


def carried(first: Rules, every_set: bool = False) -> dict[str, str]:
    """By name: the generalist, and the network for the rules of a first visit.

    If those are house rules, the expert learns them now, unless it has done so before.
    """
    names, learned = [ANY_RULES, *RULE_SETS * every_set], {}
    if is_worth_learning(first):
        learned["house-rules"] = packed(Network.learned(first))
    else:
        names.append(expert_set(first) or "standard")
    return {name: shipped(name) for name in dict.fromkeys(names)} | learned


def shipped(name: str) -> str:
    """As `packed`, for the generalist or a set."""
    with open(shipped_path(name), "rb") as file:
        return _weights(file.read())


def packed(network: Network) -> str:
    """Its compressed weights, in base 64."""
    return _weights(network._data)


def _weights(file: bytes) -> str:
    return base64.b64encode(split(file, "the network")[-1]).decode()
