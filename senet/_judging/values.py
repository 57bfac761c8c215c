"""`Agent.values` and `Agent.action_values`: an agent's values for arrays of states."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from senet import _core
from senet._base.machine import thread_count
from senet._base.progress import Progress, ProgressArgument
from senet._core import ACTION_COUNT, Agent, Rules
from senet._parallel.workers import Report, Workers
from senet._play.arrays import FLOAT32
from senet._play.bots import reseeded
from senet._play.state_rows import Rows, as_rows

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

# With no look-ahead, fewer rows than this are done before a thread has started.
FEW_ROWS = 2**14


def values(
    agent: Agent,
    states: ArrayLike,
    rules: Rules | str,
    *,
    threads: int | None = None,
    progress: ProgressArgument = None,
) -> NDArray[np.float32]:
    return _value(agent, as_rows(rules, states), (), threads, progress)


def action_values(
    agent: Agent,
    states: ArrayLike,
    rolls: ArrayLike,
    rules: Rules | str,
    *,
    threads: int | None = None,
    progress: ProgressArgument = None,
) -> NDArray[np.float32]:
    return _value(agent, as_rows(rules, states, rolls=rolls), (ACTION_COUNT,), threads, progress)


def _value(
    agent: Agent,
    rows: Rows,
    width: tuple[int, ...],
    threads: int | None,
    progress: ProgressArgument,
) -> NDArray[np.float32]:
    out = np.empty((rows.size, *width), FLOAT32)

    def work(share: range, report: Report) -> None:
        part = out[share.start : share.stop]
        done = _core.value_states(rows.for_engine(share), agent, part, report)
        if done < len(share):
            rows.check(share.start + done)

    if rows.size < (FEW_ROWS if agent.depth == 0 else 2):
        thread_count(threads)  # which checks it
        threads = 1
    # A subclass's own `__call__` has no part in this, so it does not hold the work to one thread.
    workers = Workers(threads, None, [agent if type(agent) is Agent else reseeded(agent, b"")])
    with Progress(progress, rows.size, "states") as bar:
        workers.map(work, rows.size, bar.update)
    return out.reshape(rows.shape + width)
