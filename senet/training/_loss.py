"""What a network is asked to get right: above all, the order of the moves of one ply."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from senet.training._plan import Examples

SMALL_ERROR = 0.0005  # the loss is quadratic below this, and grows as the power 1.5 above
CLOSE_GAP = 0.01  # a move this far below the best counts half as much
VALUE_WEIGHT = 0.3  # of a value's own error, beside its error against the other moves of its ply


class Plies:
    """Examples, by the ply whose moves lead to them."""

    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        starts = self._starts = np.flatnonzero(examples.marks)
        sizes = self._sizes = np.diff(starts, append=len(examples.marks))
        self.count = len(starts)
        # Under some rules the move decides who throws next.
        unlike_first = (examples.words ^ examples.words[starts].repeat(sizes)) & 1
        signs = 1 - 2 * unlike_first.astype(np.float32)
        for_first = unlike_first.astype(np.float32) + signs * examples.values
        for_mover = for_first * examples.marks[starts].repeat(sizes)
        gaps = np.maximum.reduceat(for_mover, starts).repeat(sizes) - for_mover
        self._goals = np.stack([examples.values, 1 / (1 + gaps / CLOSE_GAP), signs], axis=1)

    def boards_of(self, plies: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The numbers of these plies' boards, and for each its ply's place in `plies`."""
        counts = self._sizes[plies]
        ply_of = np.repeat(np.arange(len(plies)), counts)
        shifts = self._starts[plies] - (counts.cumsum() - counts)
        return np.arange(len(ply_of)) + shifts[ply_of], ply_of

    def take(self, numbers: NDArray[np.int64]) -> list[NDArray[Any]]:
        """Their boards, words and goals."""
        columns = self._examples.boards, self._examples.words, self._goals
        return [column.take(numbers, axis=0) for column in columns]


def loss_of(values: Tensor, goals: NDArray[np.float32], plies: NDArray[np.int64]) -> Tensor:
    """An error that all the moves of a ply share changes no choice, so it counts for less."""
    targets, closeness, signs = torch.from_numpy(goals).T
    errors, ply_of = (values - targets) * signs, torch.from_numpy(plies)
    totals = torch.bincount(ply_of, closeness)
    shared = torch.zeros_like(totals).index_add(0, ply_of, errors * closeness) / totals
    apart = errors - shared.index_select(0, ply_of)
    return _cost(apart, closeness) + _cost(errors, VALUE_WEIGHT)


def _cost(errors: Tensor, weights: Tensor | float) -> Tensor:
    return errors.square() @ (weights * (1 + errors.detach().abs() / SMALL_ERROR).rsqrt())
