"""Counting lines of play, to check one move generator against another."""

from senet import _core
from senet._base.pickling import public
from senet._base.progress import Progress, ProgressArgument
from senet._core import Position

QUICK_DEPTH = 6  # a tenth of a second
MOST_SPLIT_PLIES = 3


@public
def perft(position: Position, depth: int, *, progress: ProgressArgument = None) -> int:
    """The number of lines of `depth` plies (0 to 16) over every roll of the dice.

    A pass is one branch, and a finished game one leaf. `progress` is as for `match`.
    """
    _core.perft(position, 0)  # which checks the position
    depth = _core.check_whole(depth, "depth", 0, _core.MAX_DEPTH)
    split = min(max(depth - QUICK_DEPTH, 0), MOST_SPLIT_PLIES)
    branches = [position]
    for _ in range(split):
        branches = [after for branch in branches for after in _one_ply_on(branch)]
    lines = 0
    with Progress(progress, len(branches), "branches") as bar:
        for done, branch in enumerate(branches, 1):
            lines += _core.perft(branch, depth - split)
            bar.update(done)
    return lines


def _one_ply_on(position: Position) -> list[Position]:
    moves = (move for roll, _ in position.rules.rolls for move in position.legal_moves(roll))
    return [position.after(move) for move in moves] or [position]
