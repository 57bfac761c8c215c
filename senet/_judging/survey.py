"""Asking a fixed bot about every position of a small game, for its best response."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from senet import _core
from senet._base.errors import BotError
from senet._core import Agent, Rules
from senet._parallel.workers import Report, Workers
from senet._play import plies
from senet._play.bots import (
    Bot,
    Policy,
    ask_about,
    connected,
    guarded,
    is_agent,
    is_sampler,
    name_of,
)
from senet._play.plies import Plies
from senet.states import action_mask, observe

if TYPE_CHECKING:
    from numpy.typing import NDArray

# As in csrc/engine/solve/response/. A roll has at most one move for each piece.
ROLL_PLACES, MAX_PIECES, WHOLE_WEIGHT = 5, 3, 65532
SUCCESSORS = np.dtype(
    [("links", "u4", (ROLL_PLACES, MAX_PIECES)), ("weights", "u2", (ROLL_PLACES, MAX_PIECES))],
    align=True,
)
RANDOM_HALVES: dict[str | None, int] = {"random": 2, "easy": 1}
POSITIONS_AT_ONCE = 4096
ASKED_AGAIN = 64  # of each lot of questions, to find a bot that answers at random


class Survey:
    """How a bot plays. Positions are numbered as in csrc/engine/solve/response/numbering.h."""

    def __init__(self, bot: Bot, rules: Rules, workers: Workers) -> None:
        self._bot, self._rules, self._workers = bot, rules, workers
        self._agent = bot if is_agent(bot) and bot.heuristic is None else None
        self._random_halves = RANDOM_HALVES.get(self._agent.level, 0) if self._agent else 0
        self._table: NDArray[np.float32] | None = None

    @property
    def sees_colours(self) -> bool:
        """Whether it could play a position as light otherwise than it does as dark."""
        is_policy = isinstance(self._bot, Policy) and type(self._bot).__call__ is Policy.__call__
        return not (self._agent or is_policy)

    @property
    def tables(self) -> int:
        """How many tables of values `tabulate` makes, each from the one before."""
        if not self._agent or self._agent.level == "random":
            return 0
        return 1 + (self._agent.depth or 0)

    def tabulate(self, total: int, report: Report) -> None:
        """Find an Agent's value of each of the `total` positions. It reports `total` a table."""
        for number in range(self.tables):
            table = np.empty(total, np.float32)

            def work(share: range, poll: Report, table: NDArray[np.float32] = table) -> None:
                self._ask_agent(share, False, table[share.start : share.stop], poll)

            self._workers.map(work, total, lambda done: report(number * total + done))  # noqa: B023
            self._table = table

    def successors(self, stage: range, side: int, report: Report) -> NDArray[np.void]:
        """The moves of a stage's positions, weighted as the bot plays them on that side."""
        out = np.empty(len(stage), SUCCESSORS)

        def work(share: range, report: Report) -> None:
            done = 0
            with connected([self._bot], lambda: report(done)) as ([seat], _):
                for done in range(0, len(share), POSITIONS_AT_ONCE):
                    part = share[done : done + POSITIONS_AT_ONCE]
                    numbers = stage[part.start : part.stop]
                    poll = lambda _, done=done: report(done)  # noqa: E731
                    self._list(seat, numbers, side, out[part.start : part.stop], poll)
                    report(done + len(part))

        self._workers.map(work, len(stage), report)
        return out

    def _list(
        self, seat: Bot, numbers: range, side: int, out: NDArray[np.void], poll: Report
    ) -> None:
        positions = self._rules, numbers.start, len(numbers)
        actions = np.zeros(len(numbers) * ROLL_PLACES, np.uint8)
        rows = np.frombuffer(b"" if self._agent else _core.real_choices(positions, side), plies.ROW)
        if self.tables:
            self._ask_agent(numbers, True, actions, poll)
        elif len(rows) and not is_sampler(seat):
            actions[rows["game"]] = self._ask_twice(seat, rows, poll)
        _core.list_successors(positions, actions, self._random_halves, out, poll)
        if len(rows) and is_sampler(seat):
            out["weights"][np.divmod(rows["game"], ROLL_PLACES)] = self._weights(seat, rows)

    def _ask_agent(
        self, numbers: range, of_actions: bool, out: NDArray[np.generic], poll: Report
    ) -> None:
        assert isinstance(self._agent, Agent)
        positions = self._rules, numbers.start, len(numbers)
        with guarded(poll) as guarded_poll, self._blaming():
            _core.survey_agent(self._agent, positions, self._table, of_actions, out, guarded_poll)

    def _ask_twice(self, seat: Bot, rows: Plies, poll: Report) -> NDArray[np.uint8]:
        name, step = name_of(self._bot), -(-len(rows) // ASKED_AGAIN)
        actions = ask_about(seat, name, self._rules, rows, 0, poll)
        again = ask_about(seat, name, self._rules, rows[::step].copy(), 0, poll)
        if (differs := again != actions[::step]).any():
            row = rows[::step][differs.argmax()]
            raise ValueError(
                f"{name} gave two answers for a {row['roll']} in"
                f" '{plies.position_of(row, self._rules)}'. A best response needs a bot that"
                " always answers alike. For one that draws its moves, pass a Policy with"
                " sample=True itself, and not a file or a Contestant that holds one"
            )
        return actions

    def _weights(self, policy: Policy, rows: Plies) -> NDArray[np.uint16]:
        states = np.stack([rows[name] for name in ("light", "dark", "word")], axis=1)
        seen = states, rows["roll"], self._rules
        masks = action_mask(*seen)
        with self._blaming():
            by_action = policy._chances(observe(*seen), masks)
        chances = np.zeros((len(rows), MAX_PIECES))
        chances[np.arange(MAX_PIECES) < masks.sum(axis=1, keepdims=True)] = by_action[masks]
        # Rounding the running sums keeps the total whole.
        totals = np.rint(chances.cumsum(axis=1) * WHOLE_WEIGHT)
        return np.asarray(np.diff(totals, prepend=0), np.uint16)

    @contextlib.contextmanager
    def _blaming(self) -> Iterator[None]:
        """For a call about many positions at once, none of which can be named."""
        try:
            yield
        except (Exception, SystemExit) as error:
            name = name_of(self._bot)
            raise BotError(f"{name} failed. {type(error).__name__}: {error}") from error
