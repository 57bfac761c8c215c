"""Positions as arrays, and pure functions on them. They never throw sticks.

A state is a row of three uint32: light's houses (bit h is house h), dark's, and a word with the
side to throw in bit 0, light's captured pieces in bits 4-7 and dark's in bits 8-11.

A state does not hold its rules, so every function that reads one needs them.

States may have any leading shape. Rolls and actions have that shape, or broadcast with it. An
impossible state, roll or action is a ValueError that names its row. A finished game may have the
roll 0, and has only the action 0.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senet import _core
from senet._base.errors import wrong_type
from senet._base.setup import RulesLike
from senet._base.side import LIGHT, SideLike
from senet._core import ACTION_COUNT, FEATURE_SIZE, OBSERVATION_SIZE, Position, Rules
from senet._play.arrays import BOOL, FLOAT32
from senet._play.state_rows import STATE_SIZE, UINT32, Rows, as_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["Step", "action_mask", "features", "observe", "pack", "start", "step", "unpack"]


class Step(NamedTuple):
    """What each action led to."""

    states: NDArray[np.uint32]
    reward: NDArray[np.float32]
    """+1, -1 or 0, for the side that moved. A game that was over already gives 0."""
    terminated: NDArray[np.bool_]
    """The game is over: a side has won, or it is drawn by count."""
    same_turn: NDArray[np.bool_]
    """The side that moved is to throw again, or has won. Negate a value only where it is not."""


def pack(positions: Position | Iterable[Any]) -> NDArray[np.uint32]:
    """The states of positions: shape (n, 3) for a list, and (3,) for one. Lists may be nested."""
    if not isinstance(positions, Position | np.ndarray):
        if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
            raise wrong_type("positions", "a Position or a list of them", positions)
        positions = list(positions)
    items = np.array(positions, object)
    out = np.empty((*items.shape, STATE_SIZE), UINT32)
    _core.pack_states(tuple(items.reshape(-1).tolist()), out)
    return out


def unpack(states: ArrayLike, rules: Rules | str) -> Any:
    """The Positions of states, in lists that are nested as the leading shape is."""
    rows = as_rows(rules, states)
    positions: list[Position] = []
    rows.check(_core.unpack_states(rows.for_engine(), positions))
    if len(rows.shape) == 1:
        return positions
    return np.array(positions, object).reshape(rows.shape).tolist()


def start(
    n: int | tuple[int, ...], rules: RulesLike = "standard", first: SideLike = LIGHT
) -> NDArray[np.uint32]:
    """`n` states at the start of a game, with `first` to throw. `n` may be a shape."""
    sizes = n if isinstance(n, tuple) else (n,)
    shape = [_core.check_whole(size, "n", 0, 2**40) for size in sizes]
    return np.tile(pack(Position.start(rules, first)), (*shape, 1))


def features(states: ArrayLike, rules: Rules | str) -> NDArray[np.float32]:
    """Shape (..., 62), as `senet.features`."""
    return _encode(as_rows(rules, states), 0, FEATURE_SIZE, FLOAT32)


def observe(states: ArrayLike, rolls: ArrayLike, rules: Rules | str) -> NDArray[np.float32]:
    """Shape (..., 67), as `senet.observe`."""
    return _encode(as_rows(rules, states, rolls=rolls), 1, OBSERVATION_SIZE, FLOAT32)


def action_mask(states: ArrayLike, rolls: ArrayLike, rules: Rules | str) -> NDArray[np.bool_]:
    """Shape (..., 31), as `senet.action_mask`."""
    return _encode(as_rows(rules, states, rolls=rolls), 2, ACTION_COUNT, BOOL)


def step(states: ArrayLike, rolls: ArrayLike, actions: ArrayLike, rules: Rules | str) -> Step:
    """Play one ply in each state, and give new arrays. A finished game stays as it is.

    An illegal action is an `IllegalMoveError`.
    """
    rows = as_rows(rules, states, rolls=rolls, actions=actions)
    shape = rows.shape
    after, reward = np.empty_like(rows.states), np.empty(shape, FLOAT32)
    out = Step(after, reward, np.empty(shape, BOOL), np.empty(shape, BOOL))
    rows.check(_core.step_states(rows.for_engine(), rows.actions, *out))
    return out


def _encode(rows: Rows, kind: int, width: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    out = np.empty((*rows.shape, width), dtype)
    rows.check(_core.encode_states(rows.for_engine(), kind, out))
    return out


def __dir__() -> list[str]:
    return __all__
