"""The weights that a run begins with, laid out as in csrc/engine/net/network.h."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

import numpy as np

from senet import _core
from senet._core import DENSE_ONE, NETWORK_HIDDEN, NETWORK_WIDTH, ROW_ONE

if TYPE_CHECKING:
    from numpy.typing import NDArray

# See csrc/engine/net/inputs.h.
STANDINGS = 30  # the rows for each house that follow the first row
PAIRS = 870  # the rows of links, with which a classic network's rows end
CLASSIC_ROW_WEIGHTS = _core.CLASSIC_ROWS * NETWORK_WIDTH


def at_random(seed: bytes) -> NDArray[np.int16]:
    """Of a classic network."""

    def uniform(name: str, count: int, limit: float) -> NDArray[np.int16]:
        words = np.frombuffer(hashlib.shake_128(name.encode() + seed).digest(2 * count), "<i2")
        return np.array((words * (limit / 2**15)).round(), np.int16)

    # A house's rows begin alike, and the other inputs at 0: what is seldom seen then does no harm.
    rows = np.zeros((_core.CLASSIC_ROWS, NETWORK_WIDTH), np.int16)
    houses = uniform("houses", 30 * NETWORK_WIDTH, 0.17 * ROW_ONE).reshape(30, -1)
    rows[0] = ROW_ONE // 5
    rows[1 : 1 + len(houses) * STANDINGS] = houses.repeat(STANDINGS, axis=0)
    parts = [rows.ravel()]
    for name, inputs, outputs in (
        ("first", NETWORK_WIDTH // 2, NETWORK_HIDDEN),
        ("second", NETWORK_HIDDEN, NETWORK_HIDDEN),
        ("output", 2 * NETWORK_HIDDEN, 1),
    ):
        matrix = uniform(name, inputs * outputs, DENSE_ONE / np.sqrt(inputs))
        parts += [matrix, np.zeros(outputs, np.int16)]
    return np.concatenate(parts)


def as_general(weights: NDArray[np.int16]) -> NDArray[np.int16]:
    """Those of a general network that gives the same values."""
    if len(weights) == _core.GENERAL_WEIGHTS:
        return weights
    rows, dense = np.split(weights, [CLASSIC_ROW_WEIGHTS])
    links = rows[-PAIRS * NETWORK_WIDTH :]  # once for each kind of hit
    unseen = np.zeros(_core.GENERAL_WEIGHTS - len(weights) - 2 * len(links), np.int16)
    return np.concatenate([rows, links, links, unseen, dense])
