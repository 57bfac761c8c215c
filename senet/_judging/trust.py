"""How far a judge can be trusted. docs/networks.md and docs/methods/judging.md measure it."""

import warnings
from typing import NamedTuple

from senet import _core
from senet._core import Agent, Rules
from senet._exact.expert import learned_evaluator
from senet._exact.table import Table
from senet._networks.network import Network, generalist_network, is_worth_learning
from senet._play.bots import name_of
from senet._records.rules_text import rules_text

# About what a judge gives away in a game itself: with no search, and with one. Only the first pair
# is measured against tables; the others are estimated from what the search adds.
CLASSIC_SET_ERRORS = 0.003, 0.001
OTHER_SET_ERRORS = 0.02, 0.01
LEARNED_ERRORS = 0.03, 0.015
HARD_ERROR, NORMAL_ERROR = 0.05, 0.13
# Against a judge, a bot's regret is too low by the judge's own error. Below this many times that
# error, it matters.
NEAR = 3
UNKNOWN_JUDGE = (
    "How well this judge plays is not known, so the figures do not show the distance from perfect"
    " play, and it may call good moves mistakes."
)


class Trust(NamedTuple):
    name: str
    error: float  # 0 if it is exact, or not known
    doubt: str = ""  # what is wrong whatever the bot
    is_baseline: bool = False  # then `error` is only that of `normal` or `hard` under `standard`

    def doubts(self, per_game: float) -> tuple[str, ...]:
        """What to say of a bot that seems to give this much away in a game."""
        if self.doubt:
            return (self.doubt,)
        if per_game >= NEAR * self.error:
            return ()
        if self.is_baseline:
            return (
                f"The judge, {self.name}, is far from perfect itself, so the distance from perfect"
                " play may be much greater than this. The default judge is much stronger.",
            )
        return (
            f"This is near the judge's own error, about {100 * self.error:g} points a game, so the"
            " distance from perfect play may be much greater. A Table or senet.exam is exact.",
        )


def trust_in(judge: Agent, rules: Rules) -> Trust:
    """An expert that has yet to learn the rules does so now."""
    name, evaluator = name_of(judge), judge.evaluator
    if judge.level == "expert":
        evaluator = learned_evaluator(rules) if judge.learn else Network.shipped(rules)
    if isinstance(evaluator, Table):
        return Trust(name, 0)
    if isinstance(evaluator, Network):
        errors = _errors_of(evaluator, rules)
        if errors:
            return Trust(name, errors[judge.depth != 0])
        doubt = (
            f"The judge knows these rules ({rules_text(rules)}) poorly: it may give away several"
            " points a game itself, and call good moves mistakes."
        )
        return Trust(name, 0, doubt + " Agent('expert') learns them." * is_worth_learning(rules))
    if judge.level:
        return Trust(name, HARD_ERROR if judge.level == "hard" else NORMAL_ERROR, is_baseline=True)
    return Trust(name, 0, UNKNOWN_JUDGE)


def _errors_of(network: Network, rules: Rules) -> tuple[float, float] | None:
    """Without search and with it; None if it was not trained for the rules."""
    own = network.rules
    if rules.pieces > own.pieces or Rules(rules, pieces=own.pieces) != own:
        return None
    if _core.expert_set(own) and network == Network.shipped(own):
        return CLASSIC_SET_ERRORS if own._is_classic else OTHER_SET_ERRORS
    return None if network == generalist_network(own) else LEARNED_ERRORS


def warn(doubts: tuple[str, ...]) -> None:
    """For the caller of a public function."""
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
