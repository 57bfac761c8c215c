"""One row of a review."""

from __future__ import annotations

import math
from collections.abc import Iterator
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
    """One ply. Its figures are for the mover, who is left with `value + luck - error`.

    Iterating over it gives the moves and the position as text, so that a table of plies can be
    stored. That text still has their attributes.
    """

    throw_luck: float = math.nan
    """The best value with this roll, less the mean of that over all the rolls. Its mean is 0."""
    change_of_mind: float = math.nan
    """How the judge's value moved on looking one throw further. A Table's hardly does."""

    def __iter__(self) -> Iterator[Any]:
        return (_Text(item) if isinstance(item, Move | Position) else item for item in self[:])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self[:], vars(self)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self[:], strict=True))

    def _replace(self, **changes: Any) -> Self:
        other = type(self)(**self._asdict() | changes)
        vars(other).update(vars(self))
        return other


ROW_NAMES = (*_Columns._fields, "throw_luck", "change_of_mind")


class _Text(str):
    """The text of a Move or a Position, which also stands in for it."""

    def __init__(self, thing: Move | Position) -> None:
        self._thing = thing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._thing, name) if name[0] != "_" else object.__getattribute__(self, name)

    def __int__(self) -> int:
        return int(self._thing)  # type: ignore[arg-type]

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) is True or self._thing == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)
