"""The network that is told the rules: how it becomes an ordinary network for one mix of them.

Most of its rows are common to all rules. The rest of its weights are a blend of BLENDS versions,
in shares that a second small network works out from the fields. This is all in integers, so every
machine gets the same weights.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from senet import _core
from senet._core import DENSE_ONE, GENERAL_ROWS, NETWORK_WIDTH, RULE_WEIGHTS, Rules
from senet._records.rules_text import FIELDS

if TYPE_CHECKING:
    from numpy.typing import NDArray

BLENDS = 28
READER_WIDTH = 128
MEMBERS = {"houses": range(1, 31), "rolls": range(1, 7)}


def _facts() -> list[tuple[str, Any]]:
    """Each way to differ from `standard`. What a position is worth does not depend on `pieces`."""
    facts: list[tuple[str, Any]] = []
    for name, field in FIELDS.items():
        if field.kind in MEMBERS:
            facts += [(name, member) for member in MEMBERS[field.kind]]
        elif field.kind != "count":
            values = [value for value, _ in field.choices] or [False, True]
            facts += [(name, value) for value in values if value != field.default]
    return facts


FACTS = _facts()
SHAPES = {  # in the order of its weights
    "rows": (GENERAL_ROWS, NETWORK_WIDTH),
    "versions": (BLENDS, RULE_WEIGHTS),
    "direct": (len(FACTS), BLENDS - 1),
    "hidden": (len(FACTS) + 1, READER_WIDTH),  # the last row is the bias
    "indirect": (READER_WIDTH, BLENDS - 1),
}
WEIGHTS = sum(rows * columns for rows, columns in SHAPES.values())


def facts_of(rules: Rules) -> NDArray[np.bool_]:
    """Which of FACTS hold."""
    values = {name: getattr(rules, name) for name in FIELDS}
    return np.array(
        [
            (value in values[name]) != (value in FIELDS[name].default)
            if FIELDS[name].kind in MEMBERS
            else values[name] == value
            for name, value in FACTS
        ]
    )


class Generalist:
    """From WEIGHTS integers."""

    def __init__(self, weights: NDArray[np.int16]) -> None:
        ends = np.cumsum([rows * columns for rows, columns in SHAPES.values()])
        parts = zip(SHAPES.items(), np.split(weights, ends[:-1]), strict=True)
        self._parts = {name: part.reshape(shape) for (name, shape), part in parts}
        self.rows = self._parts["rows"].ravel()
        self._versions = self._parts["versions"].astype(np.float64)
        self.lender = _core.Net(weights[: _core.GENERAL_WEIGHTS], True)

    def tell(self, rules: Rules) -> NDArray[np.int16]:
        """The weights that follow `rows`, under these rules."""
        parts, facts = self._parts, facts_of(rules).astype(np.int64)
        hidden = np.maximum(np.append(facts, 1) @ parts["hidden"], 0)
        shares = facts @ parts["direct"] + _rescaled(hidden @ parts["indirect"])
        # Doubles are quicker, and hold these sums exactly in any order.
        blend = (np.append(DENSE_ONE, shares) @ self._versions).astype(np.int64)
        return _rescaled(blend).clip(-(2**15), 2**15 - 1).astype(np.int16)


def _rescaled(products: NDArray[np.int64]) -> NDArray[np.int64]:
    return (products + DENSE_ONE // 2) // DENSE_ONE
