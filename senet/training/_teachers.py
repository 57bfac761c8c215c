"""The solved tables that teach the network that is told the rules."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from pathlib import Path
from random import Random

from senet._base.files import StrPath
from senet._core import Rules
from senet._exact.solving import solve
from senet._exact.table import Table
from senet.training import _mixes

PIECES = 3


class Teachers:
    """An endless list of tables: the sets with no network of their own, and then random mixes.

    Each is solved when it is first used, and kept in the folder.
    """

    def __init__(self, folder: StrPath, seed: bytes) -> None:
        self._folder, self._tables = Path(folder), list[Table]()
        self._rules = itertools.chain(map(Rules, _mixes.OTHER_SETS), _draws(Random(seed)))
        self._folder.mkdir(exist_ok=True)

    def __getitem__(self, number: int) -> Table:
        while len(self._tables) <= number:
            rules = Rules(next(self._rules), pieces=PIECES)
            path = self._folder / str(len(self._tables))
            self._tables.append(solve(rules, path=path, threads=1, progress=False))
        return self._tables[number]


def _draws(random: Random) -> Iterator[Rules]:
    while True:
        mixes = _mixes.classic_mix(random), _mixes.near_a_set(random, 3)
        yield from itertools.filterfalse(_mixes.is_kept_back, mixes)
