"""Intervals and ratings. A score counts a win as 1 and a draw as a half."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Z95 = 1.959963984540054
ELO_PER_LOGIT = 400 / math.log(10)


def wilson_interval(score: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the mean score. Draws make it a little wider than it need be."""
    rate, pull = score / games, Z95**2 / games
    centre = (rate + pull / 2) / (1 + pull)
    spread = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(rate, centre - spread)), min(1.0, max(rate, centre + spread))


def fit_elo(scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Bradley-Terry ratings with mean 0, and the half-widths of their 95% intervals.

    `scores[i, j]` is i's total against j. Each pair is given one more game, drawn, so that a clean
    sweep has a finite rating.
    """
    scores = scores + 0.5 * (1 - np.eye(len(scores)))
    games = scores + scores.T
    strength = np.zeros(len(scores))
    for _ in range(200):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = games * expected * (1 - expected)
        # Only differences are known. Adding a constant fixes the mean, and makes this invertible.
        covariance = (
            np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1) - 1 / len(scores) ** 2
        )
        step = covariance @ (scores - games * expected).sum(axis=1)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return ELO_PER_LOGIT * strength, ELO_PER_LOGIT * Z95 * np.sqrt(np.diag(covariance))
