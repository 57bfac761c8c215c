"""The optimiser of the dense layers."""

import torch
from torch import Tensor

REFRESH_STEPS = 60


class Soap:
    """SOAP (Vyas and others, 2024) for one matrix: Adam, along its gradients' principal axes."""

    def __init__(self, matrix: Tensor) -> None:
        rows, columns = matrix.shape
        self._matrix = matrix
        self.state = {
            "mean": torch.zeros(rows, columns),
            "square": torch.zeros(rows, columns),
            "row_covariance": torch.zeros(rows, rows),
            "column_covariance": torch.zeros(columns, columns),
            "row_axes": torch.eye(rows),
            "column_axes": torch.eye(columns),
        }

    @torch.no_grad()
    def step(self, number: int, rate: float) -> None:
        """Use up the matrix's gradient. Steps are numbered from 1."""
        gradient, self._matrix.grad = self._matrix.grad, None
        assert gradient is not None
        mean, square, row_covariance, column_covariance, left, right = self.state.values()
        if number < REFRESH_STEPS or number % 3 == 0:
            row_covariance.addmm_(gradient, gradient.T, beta=0.98)
            column_covariance.addmm_(gradient.T, gradient, beta=0.98)
        if number in (1, 4, 16) or number % REFRESH_STEPS == 0:
            left.copy_(_axes(row_covariance))
            right.copy_(_axes(column_covariance))
        mean.lerp_(gradient, 0.05)
        square.lerp_((left.T @ gradient @ right).square_(), max(0.01, 1 / number))
        move = (left.T @ mean @ right).div_(square.sqrt().add_(1e-8))
        self._matrix.addmm_(left @ move, right.T, alpha=-rate)


def _axes(covariance: Tensor) -> Tensor:
    # In doubles, where it also converges for the nearly empty matrices of the first steps.
    axes: Tensor = torch.linalg.eigh(covariance.double()).eigenvectors
    return axes
