"""One row of a review."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Self

from senet._base.pickling import public
from senet._base.side import Side
from senet._core import Move, Position


class _Columns(NamedTuple):
    ply: int
    """Its number, from 1, as in the record."""
    side: Side
    roll: int
    move: Move
    best_move: Move
    value: float
    """The mover's win chance before the throw."""
    luck: float
    """What the throw added to it, given the best move: `throw_luck + change_of_mind`."""
    error: float
    """What the move gave away; never negative."""
    light_value: float
    """Light's win chance after the move."""
    position: Position
    """The position before the move."""


@public
class ReviewedPly(_Columns):
    """One ply. Its figures are for the mover, who is left with `value + luck - error`."""

    throw_luck: float = math.nan
    """The best value with this roll, less the mean of that over all the rolls. Its mean is 0."""
    change_of_mind: float = math.nan
    """How the judge's value moved on looking one throw further. A Table's hardly does."""

    def _replace(self, **changes: Any) -> Self:
        other = super()._replace(**changes)
        vars(other).update(vars(self))
        return other


ROW_NAMES = (*_Columns._fields, "throw_luck", "change_of_mind")
