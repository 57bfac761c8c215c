"""A model's probabilities of the actions: checking them, and drawing from them."""

from __future__ import annotations

import hashlib
import itertools
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from senet._core import ACTION_COUNT
from senet._play.arrays import as_array, from_model

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: Random numbers of 64 bits.
Words: TypeAlias = "NDArray[np.uint64]"


def as_probabilities(answer: Any, count: int) -> NDArray[np.float64]:
    array, what = as_array(from_model(answer, count)), "with sample=True, the policy's answer"
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{what} must be an array of probabilities, not of {array.dtype}")
    if array.shape != (count, ACTION_COUNT):
        raise ValueError(f"{what} must have shape {(count, ACTION_COUNT)}, not {array.shape}")
    if (is_wrong := ~np.isfinite(array) | (array < 0)).any():
        wrong = array[is_wrong][0]
        raise ValueError(f"{what} must be probabilities, not {wrong:g}. For logits, take a softmax")
    return array.astype(np.float64)


def among_legal(chances: NDArray[np.float64], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Scaled so that those of each row's legal actions add up to 1. A forced move is certain."""
    chances = np.where(masks.sum(axis=1, keepdims=True) == 1, 1.0, chances) * masks
    if not (totals := chances.sum(axis=1, keepdims=True)).all():
        legal = np.flatnonzero(masks[totals.argmin()]).tolist()
        raise ValueError(f"the policy gave no probability to any of the legal actions, {legal}")
    return np.asarray(chances / totals)


def draw(chances: NDArray[np.float64], words: Words) -> NDArray[np.int64]:
    """An action for each row, as its random word decides. One with no chance is never drawn."""
    totals = chances.cumsum(axis=1)
    marks = ((words >> 11) + 1) / 2**53 * totals[:, -1]
    return np.asarray((totals < marks[:, None]).sum(axis=1), np.int64)


def fresh_words(count: int) -> Words:
    return np.frombuffer(os.urandom(8 * count), np.uint64)


def seeded_words(seed: bytes) -> Iterator[Words]:
    """One word at a time, the same on every machine."""
    for number in itertools.count():
        yield np.frombuffer(hashlib.sha256(b"%d:%b" % (number, seed)).digest(), "<u8", 1)
