"""How far a judge can be trusted. docs/networks.md and docs/judging.md have the measurements."""

import warnings
from typing import NamedTuple

from senet import _core
from senet._core import Agent, Rules
from senet._exact.table import Table
from senet._play.bots import name_of
from senet._play.network import Network
from senet._records.rules_text import rules_text

# About what a judge gives away in a game itself.
NETWORK_ERROR, SEARCHING_NETWORK_ERROR = 0.003, 0.001
HARD_ERROR, NORMAL_ERROR = 0.05, 0.13
# A bot that gives away less than this many times as much is judged too kindly or too harshly.
NEAR = 3


class Trust(NamedTuple):
    name: str
    error: float  # 0 if it is exact, or not known
    doubt: str = ""  # what is wrong whatever the bot

    def doubts(self, per_game: float) -> tuple[str, ...]:
        """What to say of a bot that seems to give this much away in a game."""
        if self.doubt:
            return (self.doubt,)
        if per_game >= NEAR * self.error:
            return ()
        return (
            f"This is near the judge's own error, about {100 * self.error:g} points a game, so the"
            " figure is not reliable. A deeper judge, a Table or senet.exam can tell more.",
        )


def trust_in(judge: Agent, rules: Rules) -> Trust:
    name, evaluator = name_of(judge), judge.evaluator
    if judge.level == "expert" and _core.expert_set(rules) is not None:
        evaluator = Network.shipped(rules)
    if isinstance(evaluator, Table):
        return Trust(name, 0)
    if isinstance(evaluator, Network) and _knows(evaluator, rules):
        return Trust(name, NETWORK_ERROR if judge.depth == 0 else SEARCHING_NETWORK_ERROR)
    if isinstance(evaluator, Network) or judge.level == "expert":
        doubt = (
            f"The judge knows these rules ({rules_text(rules)}) poorly: it may give away several"
            " points a game itself, and call good moves mistakes. A Table is exact."
        )
        return Trust(name, 0, doubt)
    if judge.level:
        return Trust(name, HARD_ERROR if judge.level == "hard" else NORMAL_ERROR)
    return Trust(name, 0, "The judge's own error is not known, and counts as the bot's.")


def _knows(network: Network, rules: Rules) -> bool:
    own = network.rules
    return rules.pieces <= own.pieces and Rules(rules, pieces=own.pieces) == own


def warn(doubts: tuple[str, ...]) -> None:
    """For the caller of a public function."""
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
