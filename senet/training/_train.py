"""`train`: its arguments, and the loop over rounds of play and learning."""

from __future__ import annotations

import numbers
import time
from typing import TYPE_CHECKING, Literal

from senet import _core
from senet._base.errors import missing_extra, unknown, wrong_type
from senet._base.files import StrPath
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import RulesLike, Seed
from senet._core import Rules
from senet._exact.table import Table
from senet._networks.network import Network
from senet.training._checkpoint import Checkpoint
from senet.training._plan import Plan

if TYPE_CHECKING:
    from senet.training._learner import Learner

DEFAULT_POSITIONS = 10_000_000
DEFAULT_LEARNING_RATE = 0.001
MAX_POSITIONS = 10**12
STARTS = ("shipped", "random")
SAVE_SECONDS = 20


def train(
    rules: RulesLike = None,
    *,
    table: Table | None = None,
    start: Network | Literal["shipped", "random"] = "shipped",
    positions: int = DEFAULT_POSITIONS,
    learning_rate: float = DEFAULT_LEARNING_RATE,
    seed: Seed | None = None,
    checkpoint: StrPath | None = None,
    progress: ProgressArgument = None,
) -> Network:
    """Train a network on positions from its own games, on one core.

    rules: any; by default the table's, or else `standard`.
    table: gives the positions' exact values. Without one, the network learns from its own search.
        With one of fewer pieces, it learns from both by turns.
    start: the first weights: a Network, "shipped" for `Network.shipped(rules)`, or "random".
    positions: how many to learn from.
    learning_rate: the highest; it falls to 0. About 0.003 suits random weights.
    seed: one seed gives one network on one machine, however often the run is stopped.
    checkpoint: a file that keeps the run as it goes. The same call goes on from it.
    """
    if table is not None and not isinstance(table, Table):
        raise wrong_type("table", "a Table, from senet.solve or Table.load", table)
    rules = table.rules if rules is None and table else Rules(rules)
    if table:
        table.evaluate(_core.Position.start(Rules(rules, pieces=1)))  # which refuses other rules
    positions = _core.check_whole(positions, "positions", 1, MAX_POSITIONS)
    rate, first = _check_rate(learning_rate), _first_network(start, rules)
    bar = Progress(progress, positions, "positions")
    store = Checkpoint(checkpoint)
    if start == "shipped" and store.arrays and not store.began_with(first):
        # Earlier releases lent a classic set's network to all custom rules.
        first = next(filter(store.began_with, map(Network.shipped, _core.CLASSIC_SETS)), first)
    seed = _core.check_seed(store.seed if seed is None else seed)
    plan = Plan(rules, table, first, positions, rate, seed)
    store.check(plan)
    try:
        from senet.training._learner import Learner, own_torch_settings
    except ImportError as error:
        raise missing_extra(error, "training a network", "train") from error

    with bar, own_torch_settings():
        learner = Learner(plan)
        _run(plan, learner, store, bar)
        return Network._of(rules, seed, learner.weights())


def _run(plan: Plan, learner: Learner, store: Checkpoint, bar: Progress) -> None:
    done, player = store.done, learner.weights()
    if store.arrays:
        learner.restore(store.arrays)
        player = store.arrays["player"]
    store.save(plan, done, learner.arrays() | {"player": player})  # a bad path shows at once
    saved_at = time.monotonic()
    for shares in plan.rounds(done):
        for share, examples in zip(shares, plan.examples(player, shares), strict=True):
            learner.learn(examples, share)
            if share is shares[-1]:
                player = learner.weights()
            if share.stop == plan.positions or time.monotonic() - saved_at >= SAVE_SECONDS:
                store.save(plan, share.stop, learner.arrays() | {"player": player})
                saved_at = time.monotonic()
            bar.update(share.stop)


def _check_rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, numbers.Real):
        raise wrong_type("learning_rate", "a number", rate)
    if rate <= 0 or not rate <= 0.1:
        raise ValueError("learning_rate must be above 0 and at most 0.1")
    return float(rate)


def _first_network(start: object, rules: Rules) -> Network | None:
    if isinstance(start, Network):
        return start
    if not isinstance(start, str):
        raise wrong_type("start", "a Network, 'shipped' or 'random'", start)
    if start not in STARTS:
        raise ValueError(f"{unknown('start', start, STARTS)}; or give a Network")
    return Network.shipped(rules) if start == "shipped" else None
