"""A match's games as flat columns, with a row for each ply."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from senet import _core
from senet._base.progress import Progress, ProgressArgument
from senet._base.setup import Setup
from senet._core import Agent
from senet._parallel.workers import Report, Task, Workers
from senet._play import plies

if TYPE_CHECKING:
    from numpy.typing import NDArray

Columns: TypeAlias = "dict[str, NDArray[Any]]"

# The small ones are signed, as PyTorch takes an index of uint8 for a mask.
COLUMNS = {
    **dict.fromkeys(("game", "ply"), "i4"),
    **dict.fromkeys(("light", "dark", "word"), "u4"),
    **dict.fromkeys(("turn", "bot", "roll", "action", "choices"), "i1"),
    "score": "f4",
}
JUDGED_COLUMNS = {"value": "f4", "best_action": "i1", "best_value": "f4", "luck": "f4"}
# Few enough that a part's rows stay in the cache, and that Ctrl-C never waits.
BYTES_AT_ONCE = 2**17


class Games(NamedTuple):
    setup: Setup
    half_points: bytearray  # a's
    is_turned: bool  # then b is light in game 0
    logs_of: Callable[[range, Report], list[bytes]]


def to_arrays(
    games: Games, judge: Agent | None, threads: int | None, progress: ProgressArgument
) -> Columns:
    workers, count = Workers(threads, None, [judge]), len(games.half_points)
    if judge:
        judge._prepare(games.setup[0])
    with Progress(progress, count, "games") as bar:
        # Half of the bar is for the logs, which may mean playing the games again.
        shares = workers.map(games.logs_of, count, lambda done: bar.update(done // 2))
        logs = [log for share in shares for log in share]
        parts = [
            (part, _count_plies(games.setup, logs[part.start : part.stop])) for part in _parts(logs)
        ]
        total = sum(size for _, size in parts)
        dtypes = COLUMNS | JUDGED_COLUMNS if judge else COLUMNS
        columns = {name: np.empty(total, dtype) for name, dtype in dtypes.items()}

        tasks, first = [], 0
        for part, size in parts:
            out = {name: column[first : first + size] for name, column in columns.items()}
            tasks.append(Task(functools.partial(_fill, games, logs, judge, out), part))
            first += size
        for _ in workers.run(iter(tasks), lambda done: bar.update((count + done) // 2)):
            pass
    return columns


def _parts(logs: list[bytes]) -> Iterator[range]:
    sizes = np.fromiter(map(len, logs), np.int64, len(logs))
    starts = np.flatnonzero(np.diff(sizes.cumsum() // BYTES_AT_ONCE, prepend=-1)).tolist()
    return map(range, starts, [*starts[1:], len(logs)])


def _count_plies(setup: Setup, logs: list[bytes]) -> int:
    """The throws with an action, and the winning throw of each contest, whose move is implied."""
    actions = np.frombuffer(b"".join(logs), np.uint8) & (1 << _core.LOG_ROLL_SHIFT) - 1
    return int(np.count_nonzero(actions != plies.NO_ACTION)) + setup[1] * sum(map(bool, logs))


def _fill(
    games: Games,
    all_logs: list[bytes],
    judge: Agent | None,
    out: Columns,
    part: range,
    report: Report,
) -> None:
    logs, scores = (
        tuple(all_logs[part.start : part.stop]),
        games.half_points[part.start : part.stop],
    )
    columns = tuple(out[name] for name in COLUMNS)
    _core.export_logs(
        games.setup, logs, scores, part.start, games.is_turned, len(out["ply"]), columns
    )
    if judge:
        rows = plies.replay(games.setup, logs)
        rows = rows[rows["action"] != plies.NO_ACTION]
        plies.judge(judge, games.setup[0].rules, rows, True, lambda _: report(0))
        out["value"][:], out["best_value"][:] = rows["value"], rows["best_value"]
        out["best_action"][:], out["luck"][:] = rows["best"], plies.luck(rows)
