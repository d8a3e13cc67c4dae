"""The measures that every model is scored by."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import average_precision_score, f1_score

from localguard.core.categories import HOSTILE, LEARNED
from training.data.rows import Floats, Row

_RESAMPLES = 300


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% bootstrap interval, and the number of lines behind it."""

    value: float
    low: float
    high: float
    lines: int


def rate(hits: ArrayLike, weights: ArrayLike | None = None) -> Estimate:
    hit = np.asarray(hits, dtype=float)
    weight = np.ones_like(hit) if weights is None else np.asarray(weights, dtype=float)
    if not len(hit):
        return Estimate(0, 0, 1, 0)
    return bootstrap(lambda counts: float(np.average(hit, weights=weight * counts)), len(hit), len(hit))


def average_precision(rows: Sequence[Row], scores: Floats, category: str) -> Estimate:
    return _average_precision(*judged(rows, scores, category))


def hostility_precision(rows: Sequence[Row], scores: Floats) -> Estimate:
    """Ranked by the higher of the two scores, without the lines on which hostility is unsure."""
    sure = [row.is_hostile or {"abuse", "quarrel"}.isdisjoint(row.unsure) for row in rows]
    return _average_precision(
        np.array([row.is_hostile for row in rows])[sure], scores[sure][:, HOSTILE].max(1)
    )


def _average_precision(truth: NDArray[np.bool_], score: Floats) -> Estimate:
    def measure(counts: NDArray[np.int64]) -> float:
        return average_precision_score(truth, score, sample_weight=counts) if counts[truth].any() else 0.0

    return bootstrap(measure, len(truth), int(truth.sum()))


def average_precisions(rows: Sequence[Row], scores: Floats) -> dict[str, float]:
    """For each category that `rows` have an example of."""
    pairs = {category: judged(rows, scores, category) for category in LEARNED}
    return {name: round(average_precision_score(*pair), 4) for name, pair in pairs.items() if pair[0].any()}


def macro_f1(truth: ArrayLike, guesses: ArrayLike) -> Estimate:
    size = len(np.asarray(truth))
    return bootstrap(
        lambda counts: float(f1_score(truth, guesses, average="macro", sample_weight=counts)), size, size
    )


def best_bar(truth: ArrayLike, scores: Floats, bars: Iterable[float]) -> float:
    """Of `bars`, the threshold with the best macro-F1."""
    return float(max(bars, key=lambda bar: f1_score(truth, scores >= bar, average="macro")))


def pearson(truth: ArrayLike, guesses: ArrayLike) -> Estimate:
    pair = np.array([truth, guesses], dtype=float)
    size = pair.shape[1]
    return bootstrap(lambda counts: float(np.corrcoef(pair.repeat(counts, 1))[0, 1]), size, size)


def judged(rows: Sequence[Row], scores: Floats, category: str) -> tuple[NDArray[np.bool_], Floats]:
    """Truth and score, without the lines on which the category is unsure."""
    sure = np.array([category not in row.unsure + row.unknown for row in rows], dtype=bool)
    truth = np.array([category in row.labels for row in rows], dtype=bool)
    return truth[sure], scores[sure, LEARNED.index(category)]


def bootstrap(measure: Callable[[NDArray[np.int64]], float], size: int, lines: int) -> Estimate:
    rng = np.random.default_rng(0)
    draws = [measure(np.bincount(rng.integers(size, size=size), minlength=size)) for _ in range(_RESAMPLES)]
    low, high = np.percentile(draws, (2.5, 97.5))
    return Estimate(measure(np.ones(size, dtype=np.int64)), float(low), float(high), lines)
