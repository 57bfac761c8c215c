"""Users' arrays of states, rolls and actions: as the engine takes them, and why it refuses one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import brief, wrong_type
from senet._core import ACTION_COUNT, Position, Rules
from senet._play.arrays import INT64, as_array, outside_the_space

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

UINT32: np.dtype[np.uint32] = np.dtype(np.uint32)
STATE_SIZE = 3


class Rows(NamedTuple):
    """Contiguous arrays with one leading shape."""

    rules: Rules
    states: NDArray[np.uint32]
    rolls: NDArray[np.int64] | None
    actions: NDArray[np.int64] | None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.states.shape[:-1])

    @property
    def size(self) -> int:
        return self.states.size // STATE_SIZE

    def for_engine(self, share: range | None = None) -> tuple[Rules, int, Any, Any]:
        if share is None:
            return self.rules, self.size, self.states, self.rolls
        part = slice(share.start, share.stop)
        rolls = None if self.rolls is None else self.rolls.reshape(-1)[part]
        return self.rules, len(share), self.states.reshape(-1, STATE_SIZE)[part], rolls

    def check(self, done: int) -> None:
        """Unless the engine did all the rows, raise the error of the one at which it stopped."""
        if done < self.size:
            index = np.unravel_index(done, self.shape)
            roll, action = (None if x is None else int(x[index]) for x in self[2:])
            raise refusal(_name(index), self.rules, self.states[index], roll, action)


def as_rows(rules: Rules | str, states: ArrayLike, **columns: ArrayLike) -> Rows:
    """The columns are `rolls` and `actions`. Shapes broadcast with as many axes, or none."""
    if rules is None:
        raise wrong_type("rules", "the Rules of these states, or their set's name", rules)
    rules = rules if isinstance(rules, Rules) else Rules(rules)
    packed = as_states(states)
    arrays = {name: as_integers(column, name) for name, column in columns.items()}
    shapes = [packed.shape[:-1], *(array.shape for array in arrays.values())]
    shape = shapes[0]
    if any(each != shape for each in shapes):
        try:
            shape = np.broadcast_shapes(*shapes)
            fits = all(len(each) in (0, len(shape)) for each in shapes)
        except ValueError:
            fits = False
        if not fits:
            given = " and ".join(f"{name} of shape {x.shape}" for name, x in arrays.items())
            raise ValueError(
                f"states of shape {packed.shape} do not go with {given}:"
                " give one for each state, or one for all"
            )
    arrays = {name: spread(array, shape, INT64) for name, array in arrays.items()}
    packed = spread(packed, (*shape, STATE_SIZE), UINT32)
    return Rows(rules, packed, arrays.get("rolls"), arrays.get("actions"))


def as_integers(values: ArrayLike, what: str) -> NDArray[Any]:
    array = as_array(values)
    if array.dtype.kind in "iu" or not array.size:
        return array
    items = array.reshape(-1).tolist() if array.dtype.kind == "O" else []
    if items and all(type(item) is int for item in items):
        raise ValueError(f"{what} cannot hold {brief(max(items, key=abs))}")
    given = next((type(item).__name__ for item in items if type(item) is not int), array.dtype)
    hint = " (senet.states.pack takes positions)" if given == "Position" else ""
    raise TypeError(f"{what} must be an array of integers, not {given}{hint}")


def as_states(states: ArrayLike) -> NDArray[Any]:
    array = as_integers(states, "states")
    if array.shape[-1:] != (STATE_SIZE,):
        raise ValueError(f"states must have shape (..., {STATE_SIZE}), not {array.shape}")
    if array.dtype != UINT32 and (lost := array != array.astype(UINT32)).any():
        index = tuple(np.argwhere(lost)[0])
        raise ValueError(f"{_name(index[:-1])}: a state has three uint32, not {array[index]}")
    return array


def spread(array: NDArray[Any], shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    if array.shape != shape:
        array = np.broadcast_to(array, shape)
    flags = array.flags
    is_ready = array.dtype == dtype and flags.c_contiguous and flags.aligned
    return array if is_ready else array.astype(dtype, "C")


def _name(index: tuple[Any, ...]) -> str:
    numbers = tuple(map(int, index)) or (0,)
    return f"row {numbers[0] if len(numbers) == 1 else numbers}"


def refusal(
    name: str, rules: Rules, state: NDArray[np.uint32], roll: int | None, action: int | None = None
) -> ValueError:
    """The error for a row that the engine refused, in the words that a Position has for it."""
    try:
        position = _position_of(rules, *state.tolist())
        if roll is not None and (roll or not position.is_over):
            _core.check_roll(roll, rules)
        if action is not None:
            if not 0 <= action < ACTION_COUNT:
                raise outside_the_space(action)
            position.move(roll or 1, action)
    except ValueError as error:
        error.args = (f"{name}: {error}",)
        return error.with_traceback(None)
    if position.is_over:
        return ValueError(f"{name}: the state is a finished game: there is nothing to play")
    return ValueError(f"{name} was changed while it was being read")


def _position_of(rules: Rules, light: int, dark: int, word: int) -> Position:
    if (light | dark) & (1 | 1 << 31):
        raise ValueError("a side's houses are bits 1 to 30, but bit 0 or 31 is set")
    if word & ~0xFF1:
        raise ValueError(
            f"a state's word has the side to throw in bit 0 and captured pieces in bits 4 to 11,"
            f" so it cannot be {word:#x}"
        )
    sides = ([house for house in range(31) if side >> house & 1] for side in (light, dark))
    return Position(next(sides), next(sides), word & 1, rules, (word >> 4 & 15, word >> 8))
