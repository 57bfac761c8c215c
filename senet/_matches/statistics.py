"""Intervals and ratings. A score counts a win as 1 and a draw as a half.

tests/judging/test_intervals.py checks each by simulation.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float64]"

Z95 = 1.959963984540054
ELO_PER_LOGIT = 400 / math.log(10)
# With fewer games, an interval from their own spread is a guess.
ENOUGH_GAMES = 20
# What one more game might give away, however little the games so far did.
UNSEEN_LOSS = 0.02
# A sequential test tends to stop on a run of luck. A plain interval then holds the true score as
# seldom as 85% of the time, and one that is this much longer holds it 95% of the time or more.
SEQUENTIAL_STRETCH = 1.35


def wilson_interval(score: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the mean score. Draws make it a little wider than it need be."""
    rate, pull = score / games, Z95**2 / games
    centre = (rate + pull / 2) / (1 + pull)
    spread = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(rate, centre - spread)), min(1.0, max(rate, centre + spread))


def _t95(freedom: int) -> float:
    """Student's quantile, by the first terms of its series."""
    z = Z95
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def mean_interval(values: Floats, strata: int = 1) -> tuple[float, float]:
    """The 95% interval of a mean: Student's, lengthened on the side of a skew, as Johnson's is.

    Values that many apart are alike, as are a match's games with the same colours.
    """
    count, mean = len(values), float(values.mean())
    if count <= strata:
        return -math.inf, math.inf
    parts = [values[first::strata] for first in range(strata)]
    residuals = np.concatenate([part - part.mean() for part in parts])
    variance = float(residuals @ residuals) / (count - strata)
    lean = (
        float((residuals**3).mean()) / variance * (2 * Z95**2 + 1) / (6 * count) if variance else 0
    )
    uneven = abs(mean - sum(float(part.mean()) for part in parts) / strata)
    margin = _t95(count - strata) * math.sqrt(variance / count) + uneven
    return mean - margin + min(lean, 0), mean + margin + max(lean, 0)


def mean_score(adjusted: Floats) -> float:
    """The mean of adjusted scores. Chance can carry that past 0 or 1, where no true score lies."""
    return min(1.0, max(0.0, float(adjusted.mean())))


def score_interval(adjusted: Floats) -> tuple[float, float]:
    """The 95% interval of `mean_score`, which holds it and lies within 0 to 1.

    Between strong bots the spread comes from rare errors, so it allows for one more of those.
    """
    low, high = mean_interval(adjusted, strata=2)
    mean, unseen = float(adjusted.mean()), 3 * UNSEEN_LOSS / len(adjusted)
    below, above = math.hypot(mean - low, unseen), math.hypot(high - mean, unseen)
    return max(0.0, mean_score(adjusted) - below), min(1.0, mean_score(adjusted) + above)


def sequential_interval(score: float, plain: tuple[float, float]) -> tuple[float, float]:
    """The 95% interval of a score where an SPRT chose the number of games."""
    low, high = (score + SEQUENTIAL_STRETCH * (end - score) for end in plain)
    return max(0.0, low), min(1.0, high)


def loss_interval(losses: Floats) -> tuple[float, float]:
    """The 95% interval of the mean of what games gave away.

    A strong bot's mean comes from rare, large losses, which a few games seldom hold. So this is a
    gamma interval whose upper end counts one more game as bad as the worst (Fay and Feuer, 1997).
    """
    count, total = len(losses), float(losses.sum())
    if count == 1:
        return 0.0, max(1.0, total)
    variance, t = count * float(losses.var(ddof=1)), _t95(count - 1)
    unseen = max(UNSEEN_LOSS, float(losses.max() - losses.mean()))
    low = _gamma_quantile(total, variance, -t) if total else 0.0
    return low / count, _gamma_quantile(total + unseen, variance + unseen**2, t) / count


def sample_interval(terms: Floats, chances: Floats, unseen: float) -> tuple[float, float]:
    """The 95% interval of a total of losses, from a sample drawn with unequal `chances`.

    A term is a loss divided by its chance, so that they add up to the estimate. The variance is
    Hajek's (1964), and the interval a gamma one, as in `loss_interval`. Its upper end counts half
    of one more term, as large as the largest, or as `unseen` if that is more.
    """
    total, doubts = float(terms.sum()), 1 - chances
    residuals = terms - np.average(terms, weights=doubts)
    variance, t = float(doubts @ residuals**2), _t95(len(terms) - 1)
    unseen = max(unseen, float((doubts * terms).max()))
    low = _gamma_quantile(total, variance, -t) if total else 0.0
    return low, _gamma_quantile(total + unseen / 2, variance + unseen**2 / 2, t)


def regret_estimate(losses: Floats, is_exact: bool) -> tuple[float, tuple[float, float]]:
    """The mean of games' shortfalls from a half, and its 95% interval, all within -0.5 to 0.5."""
    if is_exact and losses.min() >= 0 and losses.mean() < 0.5:
        low, high = loss_interval(losses)
        return float(losses.mean()), (low, min(high, 0.5))
    low, high = score_interval(0.5 - losses)
    return 0.5 - mean_score(0.5 - losses), (0.5 - high, 0.5 - low)


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """Wilson and Hilferty's approximation."""
    spread = variance / mean**2 / 9
    return mean * max(0.0, 1 - spread + z * math.sqrt(spread)) ** 3


def fit_elo(
    scores: Floats, variances: Floats | None = None, anchor: int | None = None
) -> tuple[Floats, Floats]:
    """Bradley-Terry ratings, and the half-widths of their 95% intervals.

    `scores[i, j]` is i's total against j, and `variances` has those of totals that are not of plain
    wins and losses. Each pair is given one more game, drawn, so that a clean sweep has a finite
    rating. The mean is 0, or else the anchor's rating is.
    """
    size = len(scores)
    scores = scores + 0.5 * (1 - np.eye(size))
    games = scores + scores.T
    strength = np.zeros(size)
    for _ in range(200):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        weights = games * expected * (1 - expected)
        # Only differences are known. Adding a constant fixes the mean, and makes this invertible.
        inverse = np.linalg.inv(_laplacian(weights) + 1) - 1 / size**2
        step = inverse @ (scores - games * expected).sum(axis=1)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    covariance = inverse
    if variances is not None:
        # With how far the drawn game has pulled each pair, which is no longer lost in the noise.
        covariance = inverse @ _laplacian(variances + (expected - 0.5) ** 2) @ inverse
    spreads = np.diag(covariance)
    if anchor is not None:
        strength = strength - strength[anchor]
        spreads = np.maximum(0, spreads + spreads[anchor] - 2 * covariance[anchor])
    return ELO_PER_LOGIT * strength, ELO_PER_LOGIT * Z95 * np.sqrt(spreads)


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
