"""A step of learning, under one set of rules.

PyTorch has the dense layers and the loss. The sparse first layer is several times faster in C.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from senet import _core
from senet._core import DENSE_ONE, NETWORK_WIDTH, ROW_ONE
from senet.training import _layers
from senet.training._loss import Plies, loss_of
from senet.training._plan import Examples, Plan
from senet.training._soap import Soap

PLIES_PER_STEP = 1024
WARM_UP_STEPS = 100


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


class State:
    """Rows that learn in C, and tensors that learn in PyTorch."""

    def __init__(self, rows: NDArray[np.float32], tensors: _layers.Layers) -> None:
        self._rows = rows
        self._moments = np.zeros((len(rows), 2), np.float32)
        self._steps = np.zeros((), np.int64)
        self._tensors = {name: torch.from_numpy(x).requires_grad_() for name, x in tensors.items()}
        self._optimisers = {name: Soap(tensor) for name, tensor in self._tensors.items()}

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that changes as it learns. These are views, not copies."""
        tensors = dict(self._tensors)
        for name, optimiser in self._optimisers.items():
            tensors |= {f"{name}.{part}": tensor for part, tensor in optimiser.state.items()}
        arrays = {name: tensor.detach().numpy() for name, tensor in tensors.items()}
        return arrays | {"rows": self._rows, "moments": self._moments, "steps": self._steps}

    def restore(self, saved: dict[str, NDArray[Any]]) -> None:
        for name, array in self.arrays().items():
            if name not in saved or saved[name].shape != array.shape:
                raise ValueError(f"the checkpoint is damaged: it has no fitting {name!r}")
            array[...] = saved[name]


class Learner(State):
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        if plan.start:
            layers = _layers.of_weights(plan.start._weights())
        else:
            layers = _layers.at_random(plan.random("start"))
        if not plan.rules._is_classic:
            layers = _layers.general(layers)
        super().__init__(layers.pop("rows"), layers)

    def weights(self) -> NDArray[np.int16]:
        dense = [tensor.detach().numpy() * DENSE_ONE for tensor in self._tensors.values()]
        return _layers.rounded([self._rows * ROW_ONE, *dense])

    def learn(self, examples: Examples, share: range) -> None:
        """Go once through the examples, a few hundred plies at a time, in a random order."""
        plies = Plies(examples)
        order = self._plan.random("order", share.start).permutation(plies.count)
        rounded = _layers.aligned(self._rows.shape, np.int16)
        rounded[...] = np.rint(self._rows * ROW_ONE)
        batches = np.array_split(order, -(-len(order) // PLIES_PER_STEP))
        for i, chosen in enumerate(batches):
            numbers, ply_of = plies.boards_of(chosen)
            self._steps += 1
            left = 1 - (share.start + len(share) * i / len(batches)) / self._plan.positions
            rate = self._plan.learning_rate * left * min(1, int(self._steps) / WARM_UP_STEPS)
            self._step(rounded, plies.take(numbers), ply_of, rate)

    def _step(
        self,
        rounded: NDArray[np.int16],
        columns: list[NDArray[Any]],
        ply_of: NDArray[np.int64],
        rate: float,
    ) -> None:
        boards, words, goals = columns
        count, rows = len(boards), self._rows
        sums = _layers.aligned((count, NETWORK_WIDTH), np.int16)
        outputs = _layers.aligned((count, NETWORK_WIDTH // 2), np.float32)
        general = len(rows) > _core.CLASSIC_ROWS
        batch = (general, (self._plan.rules,), count, boards, words, rounded, sums)
        _core.first_layer_forward(batch, outputs)

        gated = torch.from_numpy(outputs).requires_grad_()
        loss = loss_of(_layers.values(self._tensors, gated), goals, ply_of)
        loss.backward()  # type: ignore[no-untyped-call]

        assert gated.grad is not None
        gradient, no_slopes = gated.grad.numpy(), np.empty(0, np.float32)
        _core.first_layer_learn(batch, gradient, len(rows), rows, self._moments, rate, no_slopes)
        for optimiser in self._optimisers.values():
            optimiser.step(int(self._steps), rate)
