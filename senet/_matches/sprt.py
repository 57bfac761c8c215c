"""A sequential test of a match's score."""

from __future__ import annotations

import math
import numbers
from typing import Literal

import numpy as np

from senet._base.errors import wrong_type
from senet._base.pickling import Saved, public
from senet._matches.statistics import Floats


@public
class SPRT(Saved):
    """For `match(until=...)`: play until it is clear whether `a` scores `low` or `high`.

    This is Wald's sequential probability ratio test. Both scores lie between 0 and 1.

    alpha: the chance of the verdict "above" if the score is `low` or less.
    beta: the chance of the verdict "below" if it is `high` or more.
    """

    low: float
    high: float
    alpha: float
    beta: float

    def __init__(self, low: float, high: float, alpha: float = 0.05, beta: float = 0.05) -> None:
        for name, value in {"low": low, "high": high, "alpha": alpha, "beta": beta}.items():
            if isinstance(value, bool) or not isinstance(value, numbers.Real):
                raise wrong_type(name, "a number", value)
        if not 0 < low < high < 1:
            raise ValueError("an SPRT takes two scores, the lower first, between 0 and 1 (not Elo)")
        if not (0 < alpha < 0.5 and 0 < beta < 0.5):
            raise ValueError("alpha and beta are chances of error, above 0 and below 0.5")
        self.low, self.high, self.alpha, self.beta = map(float, (low, high, alpha, beta))

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which it stops, "below" and "above"."""
        return math.log(self.beta), -math.log(self.alpha)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, SPRT) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.low, self.high, self.alpha, self.beta))

    def __repr__(self) -> str:
        return f"SPRT({self.low}, {self.high}, alpha={self.alpha}, beta={self.beta})"


class RunningTest:
    """A test under way. It looks after each pair of games, which have both colours.

    The ratio is that of two normal distributions with the pairs' own variance. A few pairs hide a
    rare disaster, such as a forfeit, so the squares start as if some had been seen: enough that
    one frequent enough to account for the whole gap would most likely have come up by then.
    """

    def __init__(self, test: SPRT) -> None:
        self.test, self.llr = test, 0.0
        self.verdict: Literal["above", "below"] | None = None
        self._pairs, self._sum, self._squares = 0, 0.0, 0.0
        self._odd = np.zeros(0)

    def add(self, scores: Floats) -> int:
        """Go on with these games. Gives how many of them count: all, or those up to a verdict."""
        test, held = self.test, len(self._odd)
        joined = np.concatenate([self._odd, scores])
        even = len(joined) // 2 * 2
        self._odd = joined[even:]
        if not even:
            return len(scores)
        leads = (joined[:even:2] + joined[1:even:2] - test.low - test.high) / 2
        # Running sums, so that how the games came in parts cannot change a bit of them.
        sums = np.cumsum(np.r_[self._sum, leads])[1:]
        squares = np.cumsum(np.r_[self._squares, leads**2])[1:]
        pairs = self._pairs + np.arange(1, len(leads) + 1)
        unseen = -math.log(min(test.alpha, test.beta)) / 12
        # The spread about the nearer hypothesis, so that a run of luck cannot also shrink it.
        half_gap = (test.high - test.low) / 2
        spread = squares - 2 * half_gap * np.abs(sums) + pairs * half_gap**2
        ratios = 2 * half_gap * sums * pairs / (spread + unseen)

        below, above = test.bounds
        decided = np.flatnonzero((ratios <= below) | (ratios >= above))
        last = int(decided[0]) if len(decided) else len(leads) - 1
        self._pairs, self._sum, self._squares = int(pairs[last]), sums[last], squares[last]
        self.llr = float(ratios[last])
        if not len(decided):
            return len(scores)
        self.verdict = "above" if self.llr > 0 else "below"
        return 2 * (last + 1) - held


def progress_text(test: SPRT, llr: float) -> str:
    below, above = test.bounds
    return f"LLR {llr:+.2f} ({below:+.2f}, {above:+.2f})"
