"""Games as arrays, with a row for each ply: `PlyRow` of csrc/engine/play/plies.h."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from senet import _core
from senet._base.setup import Setup
from senet._core import Agent, Game, Position, Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

Plies: TypeAlias = "NDArray[np.void]"
Poll: TypeAlias = Callable[[int], object] | None

NO_ACTION = _core.LOG_NO_ACTION
ROW: np.dtype[np.void] = np.dtype(
    [
        *((name, "u4") for name in ("light", "dark", "word", "game")),
        *((name, "u1") for name in ("roll", "action", "choices")),
        *((name, "?") for name in ("is_opening", "is_last")),
        ("best", "u1"),
        *((name, "f4") for name in ("expected", "best_value", "value")),
    ],
    align=True,
)
PLIES_AT_ONCE = 100_000


def replay(setup: Setup, logs: Sequence[bytes]) -> Plies:
    """The plies of these games, whose `game` counts from 0."""
    return np.frombuffer(_core.replay_logs(setup, tuple(logs)), ROW)


def in_parts(setup: Setup, logs: Sequence[bytes]) -> Iterator[tuple[range, Plies]]:
    """`replay`, for few enough games at a time that their rows take little memory."""
    first = size = 0
    for number, log in enumerate(logs, 1):
        size += len(log)
        if size >= PLIES_AT_ONCE or number == len(logs):
            yield range(first, number), replay(setup, logs[first:number])
            first, size = number, 0


def of_game(game: Game) -> Plies:
    log = [roll << _core.LOG_ROLL_SHIFT | NO_ACTION for roll in game.opening_rolls[:-1]]
    log += [move.roll << _core.LOG_ROLL_SHIFT | int(move) for move in game.history]
    return replay((game.start, bool(game.opening_rolls), game.max_plies), [bytes(log)])


def judge(agent: Agent, rules: Rules, plies: Plies, with_luck: bool, poll: Poll = None) -> None:
    """Fill in the rows' values. `poll(rows done)` is called now and then, and may raise."""
    if len(plies):
        _core.judge(agent, (rules, len(plies), plies), with_luck, poll)


def sides(plies: Plies) -> NDArray[np.int64]:
    """Who is to throw in each row: 0 for light, 1 for dark."""
    return plies["word"].astype(np.int64) & 1


def luck(plies: Plies) -> NDArray[np.float64]:
    """What each judged row's throw brought its mover, against the mean of all the rolls."""
    return plies["best_value"].astype(np.float64) - plies["expected"].astype(np.float64)


def loss(plies: Plies) -> NDArray[np.float64]:
    """What each judged row's action gave away."""
    return plies["best_value"].astype(np.float64) - plies["value"].astype(np.float64)


def position_of(row: np.void, rules: Rules) -> Position:
    return _core.unpack_state(rules, int(row["light"]), int(row["dark"]), int(row["word"]))


def row_of(position: Position, roll: int) -> bytes:
    position.legal_moves(roll) or position.move(roll, 0)  # which refuse what cannot be asked
    row = np.zeros((), ROW)
    row["light"], row["dark"], row["word"] = _core.pack_state(position)
    row["roll"] = roll
    return row.tobytes()
