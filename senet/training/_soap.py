"""The optimiser of the dense layers."""

import torch
from torch import Tensor

REFRESH_STEPS = 60
LONGEST_AXIS = 128


class Soap:
    """SOAP (Vyas and others, 2024): Adam, along the principal axes of a tensor's gradients.

    The tensor is a matrix, or a stack of them. Its axes longer than LONGEST_AXIS are not turned.
    """

    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor
        names = ("stack", "row", "column")[-tensor.dim() :]
        self._turned = {
            name: dim for dim, name in enumerate(names) if tensor.shape[dim] <= LONGEST_AXIS
        }
        # A stack is large, and its axes need not be exact.
        self._interval, self._type = (
            (3, torch.float32) if tensor.dim() == 2 else (10, torch.bfloat16)
        )
        self.state = {"mean": torch.zeros(tensor.shape), "square": torch.zeros(tensor.shape)}
        for name, dim in self._turned.items():
            self.state[f"{name}_covariance"] = torch.zeros(tensor.shape[dim], tensor.shape[dim])
            self.state[f"{name}_axes"] = torch.eye(tensor.shape[dim])

    @torch.no_grad()
    def step(self, number: int, rate: float) -> None:
        """Use up the tensor's gradient. Steps are numbered from 1."""
        gradient, self._tensor.grad = self._tensor.grad, None
        assert gradient is not None
        for name, dim in self._turned.items():
            covariance = self.state[f"{name}_covariance"]
            if number < REFRESH_STEPS or number % self._interval == 0:
                flat = gradient.movedim(dim, 0).flatten(1)
                covariance.addmm_(flat, flat.T, beta=0.98)
            if number in (1, 4, 16) or number % REFRESH_STEPS == 0:
                self.state[f"{name}_axes"].copy_(_axes(covariance))
        mean, square = self.state["mean"], self.state["square"]
        mean.lerp_(gradient, 0.05)
        square.lerp_(self._turn(gradient).square_(), max(0.01, 1 / number))
        move = self._turn(mean).div_(square.sqrt().add_(1e-8))
        self._tensor.add_(self._turn(move, back=True), alpha=-rate)

    def _turn(self, tensor: Tensor, back: bool = False) -> Tensor:
        shape, tensor = tensor.shape, tensor.to(self._type)
        for name, dim in self._turned.items():
            axes = self.state[f"{name}_axes"].to(self._type)
            axes = axes.T if back else axes
            if name == "column":
                tensor = tensor @ axes
            else:
                tensor = (axes.T @ tensor.flatten(dim + 1)).view(shape)
        return tensor.float()


def _axes(covariance: Tensor) -> Tensor:
    # In doubles, where it also converges for the nearly empty matrices of the first steps.
    axes: Tensor = torch.linalg.eigh(covariance.double()).eigenvectors
    return axes
