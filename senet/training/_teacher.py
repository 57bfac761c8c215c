"""A teacher gives the values of the positions that a network's own games lead to."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import mmap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from senet import _core
from senet._base.errors import wrong_type
from senet._core import Agent, Position, Rules
from senet._exact import layers
from senet._exact.table import Table
from senet._networks.network import Network
from senet._play.bots import play

if TYPE_CHECKING:
    from numpy.typing import NDArray

LARGE_TABLE_BYTES = 2**31  # it may not fit in memory, so each round reads it from end to end
ASKED_AT_ONCE = 2**20


class Teacher:
    def __init__(self, source: object, rules: Rules, threads: int | None) -> None:
        if not isinstance(source, Agent | Table | Network | str):
            advice = "an Agent, a level's name, a Network or a Table"
            raise wrong_type("teacher", f"{advice} (for a model: Agent(evaluator=model))", source)
        self._table = source if isinstance(source, Table) else None
        if isinstance(source, Table | Network):
            source = Agent(evaluator=source)
        self._agent = Agent(source) if isinstance(source, str) else source
        self._rules, self._threads = rules, threads
        #: The most that it can value.
        self.pieces = rules.pieces
        if self._table:
            self._table.evaluate(Position.start(Rules(rules, pieces=1)))  # or refuse other rules
            self.pieces = self._table.rules.pieces
        else:
            self._agent._prepare(Position.start(rules))

    @property
    def wants_long_rounds(self) -> bool:
        if self._table is None or self.pieces < self._rules.pieces:
            return False
        every = layers.all_layers(self._rules.pieces)
        return layers.byte_count(self._table.rules, *every) > LARGE_TABLE_BYTES

    def settings(self) -> dict[str, object]:
        """What tells it from another, in a checkpoint. An Agent is known by some of its values."""
        if self._table:
            return {"table": self.pieces}
        if self._agent.time_limit:
            return {"teacher": repr(self._agent)}
        game = play("normal", "normal", rules=self._rules, seed=0, max_plies=1000)
        met = list(itertools.accumulate(game.history, Position.after, initial=game.start))
        values = [self._agent.evaluate(each) for each in met[-2 :: -(len(met) // 32 + 1)]]
        return {
            "teacher": hashlib.sha256(repr(np.round(values, 4).tolist()).encode()).hexdigest()[:8]
        }

    def teach(self, trainer: _core.Trainer) -> None:
        states = np.frombuffer(trainer.questions(), np.uint32).reshape(-1, 3)
        if not self.wants_long_rounds:
            trainer.teach(self._values(states))
            return
        order = np.argsort(np.frombuffer(trainer.table_stretches(), np.uint16), kind="stable")
        values = np.empty(len(states), np.float32)
        with self._reading_ahead():
            for rows in np.split(order, range(ASKED_AT_ONCE, len(order), ASKED_AT_ONCE)):
                values[rows] = self._values(states[rows])
        trainer.teach(values)

    def _values(self, states: NDArray[np.uint32]) -> NDArray[np.float32]:
        # A table of fewer pieces teaches games of its own size.
        rules = Rules(self._rules, pieces=min(self.pieces, self._rules.pieces))
        return self._agent.values(states, rules, threads=self._threads, progress=False)

    @contextlib.contextmanager
    def _reading_ahead(self) -> Iterator[None]:
        images = self._table._images.values() if self._table and self._table.path else ()
        mapped = [image for image in images if isinstance(image, mmap.mmap)]
        try:
            for image in mapped:
                layers.advise(image, "NORMAL")
            yield
        finally:
            for image in mapped:
                layers.advise(image, "RANDOM")
