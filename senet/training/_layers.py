"""The network of csrc/engine/net/network.h in floats."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from senet import _core
from senet._core import DENSE_ONE, NETWORK_HIDDEN, NETWORK_WIDTH, ROW_ONE

Layers = dict[str, NDArray[np.float32]]

DENSE_SHAPES = {  # in the order of a network's weights, after its rows
    "first": (NETWORK_WIDTH // 2, NETWORK_HIDDEN),
    "first_bias": (1, NETWORK_HIDDEN),
    "second": (NETWORK_HIDDEN, NETWORK_HIDDEN),
    "second_bias": (1, NETWORK_HIDDEN),
    "output": (2 * NETWORK_HIDDEN, 1),
    "output_bias": (1, 1),
}
# See csrc/engine/net/inputs.h.
STANDINGS = 30  # the rows for each house that follow the first row
PAIRS = 870  # the rows of links, with which a classic network ends


def of_weights(weights: NDArray[np.int16]) -> Layers:
    sizes = [rows * columns for rows, columns in DENSE_SHAPES.values()]
    rows, *dense = np.split(weights, len(weights) - np.cumsum(sizes[::-1])[::-1])
    layers = {"rows": rows.reshape(-1, NETWORK_WIDTH) / ROW_ONE}
    for (name, shape), part in zip(DENSE_SHAPES.items(), dense, strict=True):
        layers[name] = part.reshape(shape) / DENSE_ONE
    return {name: layer.astype(np.float32) for name, layer in layers.items()}


def at_random(random: np.random.Generator) -> Layers:
    """Of a classic network."""
    layers = of_weights(np.zeros(_core.CLASSIC_WEIGHTS, np.int16))
    for name in ("first", "second", "output"):
        shape = DENSE_SHAPES[name]
        layers[name][...] = random.uniform(-1, 1, shape) / np.sqrt(shape[0])
    # A house's rows begin alike, and the other inputs at 0: what is seldom seen then does no harm.
    houses = random.normal(0, 0.1, (30, NETWORK_WIDTH))
    layers["rows"][0] = 0.2
    layers["rows"][1 : 1 + len(houses) * STANDINGS] = houses.repeat(STANDINGS, axis=0)
    return layers


def general(layers: Layers) -> Layers:
    """Those of a general network that gives the same values."""
    old = layers["rows"]
    if len(old) > _core.CLASSIC_ROWS:
        return layers
    rows = np.zeros((_core.GENERAL_ROWS + _core.RULE_ROWS, NETWORK_WIDTH), np.float32)
    rows[: len(old) + 2 * PAIRS] = np.concatenate([old, old[-PAIRS:], old[-PAIRS:]])
    return layers | {"rows": rows}


def rounded(parts: Iterable[NDArray[np.float32]]) -> NDArray[np.int16]:
    flat = np.concatenate([part.ravel() for part in parts])
    if not np.isfinite(flat).all():
        raise ValueError("the training has diverged: give a lower learning_rate")
    weights: NDArray[np.int16] = (
        np.rint(flat, flat).clip(-(2**15), 2**15 - 1, flat).astype(np.int16)
    )
    return weights


def values(dense: dict[str, Tensor], gated: Tensor) -> Tensor:
    """From the first layer's outputs. All may have one more axis in front, for several networks."""
    first = gated @ dense["first"] + dense["first_bias"]
    second = (first.relu() @ dense["second"] + dense["second_bias"]).relu()
    of_first, of_second = dense["output"].mT.chunk(2, -1)
    odds = (first * of_first + second * of_second).sum(-1)
    return torch.sigmoid(odds + dense["output_bias"][..., 0])


def aligned(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """An empty array that begins on a cache line, as PyTorch's do and NumPy's do not."""
    rows, columns = shape
    row_bytes = columns * np.dtype(dtype).itemsize
    return torch.empty(rows, row_bytes, dtype=torch.uint8, device="cpu").numpy().view(dtype)
