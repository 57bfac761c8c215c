"""The network of csrc/engine/net/network.h in floats, and a step of learning.

PyTorch has the dense layers and the loss. The sparse first layer is several times faster in C.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from senet import _core
from senet._core import DENSE_ONE, NETWORK_HIDDEN, NETWORK_ROWS, NETWORK_WIDTH, ROW_ONE
from senet.training._plan import Examples, Plan
from senet.training._soap import Soap

SHAPES = {  # in the order of a network's weights
    "rows": (NETWORK_ROWS, NETWORK_WIDTH),
    "first": (NETWORK_WIDTH // 2, NETWORK_HIDDEN),
    "first_bias": (1, NETWORK_HIDDEN),
    "second": (NETWORK_HIDDEN, NETWORK_HIDDEN),
    "second_bias": (1, NETWORK_HIDDEN),
    "output": (2 * NETWORK_HIDDEN, 1),
    "output_bias": (1, 1),
}
ONES = dict.fromkeys(SHAPES, DENSE_ONE) | {"rows": ROW_ONE}
STANDINGS = 30  # the rows for each house that follow the first row: see csrc/engine/net/inputs.h

PLIES_PER_STEP = 1024
WARM_UP_STEPS = 100
SMALL_ERROR = 0.0005  # the loss is quadratic below this, and grows as the power 1.5 above
CLOSE_GAP = 0.01  # a move this far below the best counts half as much
VALUE_WEIGHT = 0.3  # of a value's own error, beside its error against the other moves of its ply


@contextlib.contextmanager
def own_torch_settings() -> Iterator[None]:
    """The matrices are too small to share out, and one thread adds in one order."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode(False), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(threads)


class Learner:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        layers = _layers_of(plan.start._weights()) if plan.start else _random(plan.random("start"))
        self._rows = layers.pop("rows")
        self._moments = np.zeros((NETWORK_ROWS, 2), np.float32)
        self._steps = np.zeros((), np.int64)
        self._dense = {name: torch.from_numpy(x).requires_grad_() for name, x in layers.items()}
        self._optimisers = {name: Soap(matrix) for name, matrix in self._dense.items()}

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that changes as it learns. These are views, not copies."""
        tensors = dict(self._dense)
        for name, optimiser in self._optimisers.items():
            tensors |= {f"{name}.{part}": tensor for part, tensor in optimiser.state.items()}
        arrays = {name: tensor.detach().numpy() for name, tensor in tensors.items()}
        return arrays | {"rows": self._rows, "moments": self._moments, "steps": self._steps}

    def restore(self, saved: dict[str, NDArray[Any]]) -> None:
        for name, array in self.arrays().items():
            if name not in saved or saved[name].shape != array.shape:
                raise ValueError(f"the checkpoint is damaged: it has no fitting {name!r}")
            array[...] = saved[name]

    def weights(self) -> NDArray[np.int16]:
        arrays = self.arrays()
        flat = np.concatenate([arrays[name].ravel() * ONES[name] for name in SHAPES])
        if not np.isfinite(flat).all():
            raise ValueError("the training has diverged: give a lower learning_rate")
        weights: NDArray[np.int16] = np.rint(flat).clip(-(2**15), 2**15 - 1).astype(np.int16)
        return weights

    def learn(self, examples: Examples, share: range) -> None:
        """Go once through the examples, a few hundred plies at a time, in a random order."""
        starts = np.flatnonzero(examples.marks)
        sizes = np.diff(starts, append=len(share))
        for_mover = examples.values * examples.marks[starts].repeat(sizes)
        gaps = np.maximum.reduceat(for_mover, starts).repeat(sizes) - for_mover
        goals = np.stack([examples.values, 1 / (1 + gaps / CLOSE_GAP)], axis=1)
        order = self._plan.random("order", share.start).permutation(len(starts))
        rounded = _aligned(self._rows.shape, np.int16)
        rounded[...] = np.rint(self._rows * ROW_ONE)
        batches = np.array_split(order, -(-len(order) // PLIES_PER_STEP))
        for i, plies in enumerate(batches):
            counts = sizes[plies]
            ply_of = np.repeat(np.arange(len(plies)), counts)
            rows = np.arange(len(ply_of)) + (starts[plies] - (counts.cumsum() - counts))[ply_of]
            self._steps += 1
            left = 1 - (share.start + len(share) * i / len(batches)) / self._plan.positions
            rate = self._plan.learning_rate * left * min(1, int(self._steps) / WARM_UP_STEPS)
            boards = examples.boards.take(rows, axis=0)
            self._step(rounded, boards, goals.take(rows, axis=0), ply_of, rate)

    def _step(
        self,
        rounded: NDArray[np.int16],
        boards: NDArray[np.uint32],
        goals: NDArray[np.float32],
        ply_of: NDArray[np.int64],
        rate: float,
    ) -> None:
        count = len(boards)
        sums = _aligned((count, NETWORK_WIDTH), np.int16)
        outputs = _aligned((count, NETWORK_WIDTH // 2), np.float32)
        batch = (self._plan.rules, count, boards, rounded, sums)
        _core.first_layer_forward(batch, outputs)

        gated = torch.from_numpy(outputs).requires_grad_()
        targets, closeness = torch.from_numpy(goals).T
        loss = _loss(self._values(gated) - targets, closeness, torch.from_numpy(ply_of))
        loss.backward()  # type: ignore[no-untyped-call]

        assert gated.grad is not None
        _core.first_layer_learn(batch, gated.grad.numpy(), self._rows, self._moments, rate)
        for optimiser in self._optimisers.values():
            optimiser.step(int(self._steps), rate)

    def _values(self, gated: Tensor) -> Tensor:
        dense = self._dense
        first = torch.addmm(dense["first_bias"], gated, dense["first"])
        second = torch.addmm(dense["second_bias"], first.relu(), dense["second"]).relu()
        output = dense["output"].view(2, -1)
        return torch.sigmoid(first @ output[0] + second @ output[1] + dense["output_bias"][0])


def _loss(errors: Tensor, closeness: Tensor, ply_of: Tensor) -> Tensor:
    """An error that all the moves of a ply share changes no choice, so it counts for less."""
    totals = torch.bincount(ply_of, closeness)
    shared = torch.zeros_like(totals).index_add(0, ply_of, errors * closeness) / totals
    apart = errors - shared.index_select(0, ply_of)
    return _cost(apart, closeness) + _cost(errors, VALUE_WEIGHT)


def _cost(errors: Tensor, weights: Tensor | float) -> Tensor:
    return errors.square() @ (weights * (1 + errors.detach().abs() / SMALL_ERROR).rsqrt())


def _aligned(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    """An empty array that begins on a cache line, as PyTorch's do and NumPy's do not."""
    rows, columns = shape
    row_bytes = columns * np.dtype(dtype).itemsize
    return torch.empty(rows, row_bytes, dtype=torch.uint8, device="cpu").numpy().view(dtype)


def _layers_of(weights: NDArray[np.int16]) -> dict[str, NDArray[np.float32]]:
    ends = np.cumsum([rows * columns for rows, columns in SHAPES.values()])
    parts = zip(SHAPES.items(), np.split(weights, ends[:-1]), strict=True)
    return {
        name: (part / ONES[name]).reshape(shape).astype(np.float32) for (name, shape), part in parts
    }


def _random(random: np.random.Generator) -> dict[str, NDArray[np.float32]]:
    layers = _layers_of(np.zeros(_core.NETWORK_WEIGHTS, np.int16))
    for name in ("first", "second", "output"):
        layers[name][...] = random.uniform(-1, 1, SHAPES[name]) / np.sqrt(SHAPES[name][0])
    # A house's rows begin alike, and the other inputs at 0: what is seldom seen then does no harm.
    houses = random.normal(0, 0.1, (30, NETWORK_WIDTH))
    layers["rows"][0] = 0.2
    layers["rows"][1 : 1 + len(houses) * STANDINGS] = houses.repeat(STANDINGS, axis=0)
    return layers
