"""Logistic regression on hashed n-grams. It remembers rare phrases that both networks forget."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.spam.features import code_points

LINEAR_FILE = "linear.npz"
_CHARACTERS = 160
_MIX = np.uint64(0x9E3779B97F4A7C15)


class LinearModel:
    def __init__(self, weights: NDArray[np.int8], scale: NDArray, bias: NDArray) -> None:
        """`weights` is [buckets, hostile categories]."""
        self._weights, self._scale, self._bias = weights, scale, bias

    @classmethod
    def load(cls, folder: Path) -> "LinearModel":
        with np.load(folder / LINEAR_FILE) as arrays:
            return cls(**arrays)

    def logits(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """[normalised texts, hostile categories]."""
        rows = (buckets_of(text, len(self._weights)) for text in texts)
        sums = np.array([self._weights[each].sum(0) * feature_value(len(each)) for each in rows])
        return sums.reshape(-1, len(self._bias)) * self._scale + self._bias


def buckets_of(text: str, buckets: int) -> NDArray[np.int64]:
    """Of the distinct runs of one to three characters."""
    ones = code_points(f"\2{text[:_CHARACTERS]}\3").astype(np.uint64)
    twos = ones[:-1] << 21 | ones[1:]
    mixed = np.concatenate([ones, twos, twos[:-1] << 21 | ones[2:]]) * _MIX
    return np.fromiter(set(((mixed >> 32) % buckets).tolist()), np.int64)


def feature_value(count: int) -> float:
    """A long text has more runs, so each counts for less."""
    return count**-0.5
