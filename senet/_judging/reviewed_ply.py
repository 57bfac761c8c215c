"""One row of a review."""

import math
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self

from senet import _core
from senet._base.pickling import Saved, public
from senet._base.side import Side
from senet._core import Move, Position


@public
@dataclass(frozen=True)
class ReviewedPly(Saved, tuple[Any, ...]):
    """One ply. Its figures are for the mover, who is left with `value + luck - error`."""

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

    # Pickles may lack these.
    throw_luck: float = field(default=math.nan, compare=False)
    """The best value with this roll, less the mean of that over all the rolls. Its mean is 0."""
    change_of_mind: float = field(default=math.nan, compare=False)
    """How the judge's value moved on looking one throw further. A Table's hardly does."""
    reasons: tuple[str, ...] = field(default=(), compare=False)
    """Why `best_move` is better, as `explain` gives them. Only a move with a `grade` has any."""

    @property
    def grade(self) -> str | None:
        """By its error: "blunder", "mistake", "inaccuracy", or None for a good move."""
        return _core.grade_of(self.error)

    # Release 0.2 pickled a tuple of the first ten fields, and a bare dict of the rest. Protocols 0
    # and 1 can restore that only into a subclass of tuple, and they do not call `__new__`.
    def __new__(cls, *values: Any, **named: Any) -> Self:
        given = dict(zip(ROW_NAMES, values, strict=False)) | named
        return super().__new__(cls, map(given.get, _IN_TUPLE))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self[:], self.__getstate__()

    if not TYPE_CHECKING:
        __iter__ = None  # or pandas would take it for a list, and lose the columns' names

        def __getattr__(self, name: str) -> Any:
            return self[_IN_TUPLE.index(name)] if name in _IN_TUPLE else super().__getattr__(name)

    def __setstate__(self, saved: tuple[int, dict[str, Any]] | dict[str, Any]) -> None:
        super().__setstate__((1, saved) if isinstance(saved, dict) else saved)


ROW_NAMES = tuple(each.name for each in fields(ReviewedPly))
_IN_TUPLE = ROW_NAMES[:10]
