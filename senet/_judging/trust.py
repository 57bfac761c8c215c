"""How far a judge can be trusted. docs/networks.md and docs/judging.md have the measurements."""

import warnings
from typing import NamedTuple

from senet import _core
from senet._core import Agent, Rules
from senet._exact.table import Table
from senet._networks.network import Network
from senet._play.bots import name_of
from senet._records.rules_text import FIELDS, rules_text

# About what a judge gives away in a game itself.
NETWORK_ERROR, SEARCHING_NETWORK_ERROR = 0.003, 0.001
TOLD_ERROR, SEARCHING_TOLD_ERROR = 0.021, 0.012  # the expert, where no network is the rules' own
# Those are for small games. In a full one, a short training for the very rules gains this much.
SMALL_PIECES, FULL_TOLD_ERROR = 3, 0.05
HARD_ERROR, NORMAL_ERROR = 0.05, 0.13
# A bot that gives away less than this many times as much is judged too kindly or too harshly.
NEAR = 3
# Beyond the classic rules, how many fields may differ from a set before the expert is poor.
MOST_CHANGES = 3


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
    if judge.level == "expert":
        evaluator = Network.shipped(rules)
    if isinstance(evaluator, Table):
        return Trust(name, 0)
    if isinstance(evaluator, Network):
        errors = _errors_of(evaluator, rules)
        if errors:
            return Trust(name, errors[judge.depth != 0])
        doubt = (
            f"The judge knows these rules ({rules_text(rules)}) poorly: it may give away several"
            " points a game itself, and call good moves mistakes. A Table is exact."
        )
        return Trust(name, 0, doubt)
    if judge.level:
        return Trust(name, HARD_ERROR if judge.level == "hard" else NORMAL_ERROR)
    return Trust(name, 0, "The judge's own error is not known, and counts as the bot's.")


def _errors_of(network: Network, rules: Rules) -> tuple[float, float] | None:
    """Without search and with it; None if it knows the rules poorly."""
    own = network.rules
    is_own = rules.pieces <= own.pieces and Rules(rules, pieces=own.pieces) == own
    if is_own and not network._is_general:
        return NETWORK_ERROR, SEARCHING_NETWORK_ERROR
    is_lent = (
        not network._is_general and _core.expert_set(rules) and network == Network.shipped(rules)
    )
    if (is_own or is_lent) and (rules._is_classic or _changes(rules) <= MOST_CHANGES):
        if network._is_general and rules.pieces > SMALL_PIECES:
            return FULL_TOLD_ERROR, FULL_TOLD_ERROR
        return TOLD_ERROR, SEARCHING_TOLD_ERROR
    return None


def _changes(rules: Rules) -> int:
    """In how many fields, `pieces` aside, the rules differ from the nearest set."""
    names = FIELDS.keys() - {"pieces"}
    return min(
        sum(getattr(rules, name) != getattr(published, name) for name in names)
        for published in map(Rules, _core.RULE_SETS)
    )


def warn(doubts: tuple[str, ...]) -> None:
    """For the caller of a public function."""
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
