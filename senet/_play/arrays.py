"""Positions as arrays, and the checks on arrays that users and their models hand back."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from senet import _core
from senet._base.errors import IllegalMoveError, brief, wrong_type
from senet._base.pickling import public
from senet._core import ACTION_COUNT, FEATURE_SIZE, OBSERVATION_SIZE, Position

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

FLOAT32: np.dtype[np.float32] = np.dtype(np.float32)
INT64: np.dtype[np.int64] = np.dtype(np.int64)
BOOL: np.dtype[np.bool_] = np.dtype(np.bool_)


@public
def features(positions: Iterable[Position]) -> NDArray[np.float32]:
    """Shape (n, 62), as the side to throw sees each position.

    Its own houses 1-30, the enemy's houses 1-30, then its own and the enemy's share borne off.
    """
    return _encode(0, positions, None, FEATURE_SIZE, FLOAT32)


@public
def observe(positions: Iterable[Position], rolls: Iterable[int | None]) -> NDArray[np.float32]:
    """Shape (n, 67): the `features`, then the roll one-hot: 1 to 4, and the blank throw, 5 or 6.

    A finished game may have None or 0 for its roll, which gives zeros.
    """
    return _encode(1, positions, _items(rolls, "rolls"), OBSERVATION_SIZE, FLOAT32)


@public
def action_mask(positions: Iterable[Position], rolls: Iterable[int | None]) -> NDArray[np.bool_]:
    """Shape (n, 31): the legal actions. An action is the source house, or 0 for a pass.

    No row is all false: a finished game has only 0.
    """
    return _encode(2, positions, _items(rolls, "rolls"), ACTION_COUNT, BOOL)


def _items(values: Iterable[Any], what: str) -> tuple[Any, ...]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong_type(what, "a list or another iterable (put a single one in [ ])", values)
    return tuple(values.tolist() if isinstance(values, np.ndarray) and values.ndim else values)


def _encode(
    kind: int,
    positions: Iterable[Position],
    rolls: tuple[Any, ...] | None,
    width: int,
    dtype: np.dtype[Any],
) -> NDArray[Any]:
    if isinstance(positions, np.ndarray) and positions.dtype != object and positions.size:
        raise wrong_type("positions", "Positions (senet.states takes arrays of states)", positions)
    items = _items(positions, "positions")
    if rolls is not None and len(rolls) != len(items):
        raise ValueError(f"there are {len(items)} positions but {len(rolls)} rolls")
    out = np.empty((len(items), width), dtype)
    _core.encode(kind, items, rolls or (), out)
    return out


def output(out: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The user's `out=`, if the engine can write into it."""
    if not isinstance(out, np.ndarray):
        raise wrong_type("out", "a NumPy array (for a tensor, pass tensor.numpy())", out)
    if out.dtype != dtype:
        raise TypeError(f"out must have dtype {dtype}, not {out.dtype}")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {out.shape}")
    if not out.flags.carray:
        raise ValueError("out must be writable, aligned and C-contiguous")
    return out


def as_array(values: ArrayLike) -> NDArray[Any]:
    """With a dtype for numbers that come as objects, as those of pandas' nullable columns do."""
    array = np.asarray(values)
    return (
        np.array(array.tolist()) if array.dtype == object and array.ndim and array.size else array
    )


def as_actions(actions: ArrayLike, count: int, what: str = "actions") -> NDArray[np.int64]:
    if type(actions) is not np.ndarray or actions.dtype is not INT64:
        _check_size_of(actions)
    elif actions.shape == (count,) and actions.flags.carray:
        return actions
    return _as_vector(actions, count, what, "iu", "integers", INT64)


def _check_size_of(actions: ArrayLike) -> None:
    """NumPy turns a whole number beyond int64 into an object, a float or a negative one."""
    if (array := np.asarray(actions)).ndim == 1 and array.dtype in (object, np.float64, np.uint64):
        for lane, action in enumerate(np.asarray(actions, object).tolist()):
            if isinstance(action, int) and not -(2**63) <= action < 2**63:
                raise outside_the_space(action, f"lane {lane}: ")


def outside_the_space(action: int, where: str = "") -> IllegalMoveError:
    advice = f"an action is a house, 1 to {ACTION_COUNT - 1}, or 0 for a pass"
    return IllegalMoveError(f"{where}{advice}, not {brief(action)}")


def as_where(flags: ArrayLike, count: int) -> NDArray[np.bool_]:
    return _as_vector(flags, count, "where", "b", "bools", BOOL)


def _as_vector(
    values: ArrayLike, count: int, what: str, kinds: str, noun: str, dtype: np.dtype[Any]
) -> NDArray[Any]:
    array = as_array(values)
    if array.dtype.kind not in kinds:
        given = type(values).__name__ if array.dtype.kind == "O" and not array.ndim else array.dtype
        raise TypeError(f"{what} must be an array of {noun}, not {given}")
    if array.shape != (count,):
        raise ValueError(f"{what} must have shape ({count},), not {array.shape}")
    return array if array.dtype == dtype and array.flags.carray else array.astype(dtype)


def from_model(answer: Any, count: int) -> Any:
    """A model's answer as NumPy takes it. It may be a column, or for one row a bare number."""
    if hasattr(answer, "detach"):  # PyTorch gives an array only off the graph and on the CPU
        answer = answer.detach().cpu()
    if getattr(answer, "dtype", FLOAT32) is not FLOAT32 and "bfloat16" in str(answer.dtype):
        answer = answer.float() if hasattr(answer, "float") else answer.astype(FLOAT32)
    if np.shape(answer) == (count, 1):
        return np.asarray(answer)[:, 0]
    return np.asarray(answer)[None] if count == 1 and _is_number(answer) else answer


def _is_number(answer: Any) -> bool:
    return isinstance(answer, int | float) or getattr(answer, "shape", None) == ()


def padded(rows: NDArray[Any]) -> NDArray[Any]:
    """The rows, with the last one repeated until their number is a power of two."""
    missing = (1 << (len(rows) - 1).bit_length()) - len(rows)
    return np.concatenate([rows, rows[-1:].repeat(missing, axis=0)]) if missing else rows


def call_evaluator(
    evaluator: Callable[[Any], Any], memory: bytearray, pad: int
) -> NDArray[np.float32]:
    """The search's way to a user's model. The engine checks the range of the values."""
    rows = np.frombuffer(memory, FLOAT32).reshape(-1, FEATURE_SIZE)
    wanted, rows = len(rows), padded(rows) if pad else rows
    count = len(rows)
    values = from_model(evaluator(rows), count)
    return _as_vector(values, count, "the evaluator's values", "fiu", "numbers", FLOAT32)[:wanted]


def policy_actions(answer: Any, count: int) -> NDArray[np.int64]:
    if isinstance(answer, tuple) and answer and np.ndim(from_model(answer[0], 0)):
        raise TypeError("the policy gave a tuple: return the actions alone, as in predict(...)[0]")
    answer = from_model(answer, count)
    if getattr(answer, "shape", None) == (count, ACTION_COUNT):
        raise ValueError(
            f"the policy's actions must have shape ({count},), not {answer.shape}:"
            " take the best legal one, or give probabilities to a Policy with sample=True"
        )
    return as_actions(answer, count, "the policy's actions")
