"""What a run learns from, in what order.

A run is cut into shares, each a range of its positions. The shares of one round come from games of
the same weights. Every random choice derives from the seed and the share, so a run can go on from
any share.
"""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from senet import _core
from senet._core import Rules
from senet._exact.layers import advise
from senet._exact.table import Table
from senet._networks.network import Network
from senet._records.rules_text import rules_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A search learns only as often as its weights are renewed. A table's rounds grow long instead,
# because each of them reads all of a table that may not fit in memory.
SEARCH_SHARE = 2**15
TABLE_SHARE = 2**19
LONGEST_ROUND = 2**25
FADE = 0.8  # the lambda of TD(lambda)


class Examples(NamedTuple):
    boards: NDArray[np.uint32]
    words: NDArray[np.uint32]
    values: NDArray[np.float32]
    marks: NDArray[np.int8]  # where a ply's boards begin: 1 if the mover throws again, else -1


class Plan(NamedTuple):
    rules: Rules
    table: Table | None
    start: Network | None
    positions: int
    learning_rate: float
    seed: bytes

    @property
    def is_exact(self) -> bool:
        """Whether the table has every position."""
        return self.table is not None and self.table.rules.pieces >= self.rules.pieces

    def settings(self) -> dict[str, object]:
        """All that decides the result."""
        return {
            "rules": rules_text(self.rules),
            "table": self.table is not None and self.table.rules.pieces,
            "start": repr(self.start) if self.start else "random",
            "positions": self.positions,
            "learning_rate": self.learning_rate,
            "seed": self.seed.hex(),
        }

    def random(self, purpose: str, number: int = 0) -> np.random.Generator:
        import hashlib

        digest = hashlib.sha256(f"{purpose}:{number}:".encode() + self.seed).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def rounds(self, done: int) -> Iterator[list[range]]:
        """The shares from position `done` on, by round."""
        size = TABLE_SHARE if self.is_exact else SEARCH_SHARE
        begin = 0
        while begin < self.positions:
            length = min(max(3 * begin, size), LONGEST_ROUND) if self.is_exact else size
            end = min(begin + length, self.positions)
            if end > done:
                yield [range(at, min(at + size, end)) for at in range(max(begin, done), end, size)]
            begin = end

    def examples(self, weights: NDArray[np.int16], shares: list[range]) -> list[Examples]:
        player = _core.Net(weights, len(weights) == _core.GENERAL_WEIGHTS)
        # A table of fewer pieces takes turns with the search, in games of its own size.
        if self.table and (self.is_exact or shares[0].start // SEARCH_SHARE % 2 == 0):
            rules = self.rules if self.is_exact else self.table.rules
            played = [self._play(player, rules, False, share) for share in shares]
            _look_up(self.table, played)
            return played
        return [self._play(player, self.rules, True, share) for share in shares]

    def _play(self, player: _core.Net, rules: Rules, search: bool, share: range) -> Examples:
        luck = int(self.random("play", share.start).integers(2**63))
        return play(player, rules, FADE if search else None, luck, len(share), len(share))


def play(
    net: _core.Net, rules: Rules, fade: float | None, luck: int, count: int, room: int
) -> Examples:
    """From its games against itself: none begins after `count`, or goes on after `room`.

    With a `fade` the values are from its search, and without one they are its own.
    """
    boards, words = np.empty((room, 2), np.uint32), np.empty(room, np.uint32)
    values, marks = np.empty(room, np.float32), np.empty(room, np.int8)
    end = _core.self_play(
        net, rules, fade is not None, fade or 0, luck, count, room, boards, words, values, marks
    )
    return Examples(boards[:end], words[:end], values[:end], marks[:end])


def _look_up(table: Table, played: list[Examples]) -> None:
    """Put in the exact values, going through the table once, from end to end."""
    stretches: dict[int, list[tuple[Examples, NDArray[np.uint32]]]] = {}
    for examples in played:
        keys = np.empty(len(examples.boards), np.uint16)
        _core.table_keys(len(keys), examples.boards, keys)
        order = np.argsort(keys, kind="stable").astype(np.uint32)
        for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            stretches.setdefault(int(keys[rows[0]]), []).append((examples, rows))

    _advise(table, "NORMAL")
    try:
        for key in sorted(stretches):
            for examples, rows in stretches[key]:
                values = np.empty(len(rows), np.float32)
                table._look_up(examples.boards.take(rows, axis=0), values, examples.words[rows])
                examples.values[rows] = values
    finally:
        _advise(table, "RANDOM")


def _advise(table: Table, advice: str) -> None:
    """Turn the reading ahead of a table on disk on or off."""
    for image in table._images.values():
        if table.path and isinstance(image, mmap.mmap):
            advise(image, advice)
