"""What the expert thinks with under house rules: an exact table where that is quicker than
learning a network."""

import struct

from senet._base.progress import Progress, ProgressArgument
from senet._core import Rules
from senet._exact import layers
from senet._exact.layers import Layer
from senet._exact.solving import Solve
from senet._exact.table import Table
from senet._networks import cache
from senet._networks.network import Network, is_worth_learning
from senet._records.rules_text import rules_text

MOST_PIECES = 3  # four take longer to solve than to learn
UNSEEN_PIECES = 2  # so few are solved before anyone could read why
# Long games need many sweeps. If a smaller layer takes more than this, learning is the quicker.
MOST_SWEEPS = 50
CLASSIC_SPEEDUP = 4  # of a sweep
TOO_SLOW = b"too slow to solve"
RESIDUAL = struct.Struct("<d")


class _TooSlow(Exception):
    pass


def learned_evaluator(rules: Rules) -> Network | Table:
    if rules.pieces <= MOST_PIECES and is_worth_learning(rules):
        table = cache.obtain(cache.Recipe(rules, ".table", _solve, _read))
        if table is not None:
            return table
    return Network.learned(rules)


def _solve(rules: Rules, progress: ProgressArgument) -> bytes:
    """The layers in order, and then the residual. The outcome is the same on any machine."""

    most_sweeps = MOST_SWEEPS * (CLASSIC_SPEEDUP if rules._is_classic else 1)

    def check_pace(pair: Layer, sweeps: float, seconds: float) -> None:
        if rules.pieces > UNSEEN_PIECES and min(pair) < rules.pieces and sweeps > most_sweeps:
            raise _TooSlow

    every = layers.all_layers(rules.pieces)
    with Progress(progress, layers.position_count(rules, *every), "positions") as bar:
        if rules.pieces > UNSEEN_PIECES:
            cache.explain_wait(bar, rules, "solving")
        try:
            table = Solve(rules, None, None, lambda done, _: cache.report(bar, done)).run(
                check_pace
            )
        except _TooSlow:
            return TOO_SLOW
        except MemoryError as error:
            # To learn instead would make the expert's moves depend on the memory that is free.
            raise MemoryError(
                "there is too little free memory for the expert to solve your rules"
                f" ({rules_text(rules)}). Agent('expert', learn=False) needs almost none"
            ) from error
    return b"".join([*(table._images[layer] for layer in every), RESIDUAL.pack(table.residual)])


def _read(rules: Rules, data: bytes) -> Table | None:
    if data == TOO_SLOW:
        return None
    every, images, end = layers.all_layers(rules.pieces), {}, 0
    if len(data) != layers.byte_count(rules, *every) + RESIDUAL.size:
        raise ValueError("the table has the wrong size")
    for layer in every:
        images[layer] = data[end : (end := end + layers.byte_count(rules, layer))]
        if not layers.is_intact(images[layer], rules, layer):
            raise ValueError("the table is damaged")
    return Table._of(rules, images, dict.fromkeys(every, RESIDUAL.unpack_from(data, end)[0]))
