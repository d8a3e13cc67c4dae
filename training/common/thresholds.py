"""Fits calibration and level thresholds on the shipped file's logits for held-out lines."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from localguard.core.categories import LEARNED
from localguard.core.item import Kind
from localguard.detectors import lexicon
from localguard.detectors.spam.thresholds import KINDS, Levels, Thresholds
from training.common.metrics import judged
from training.data.rows import STAND_IN, Floats, Row

# The share of harmless danmaku that all six categories together may hide, by level.
BUDGETS = (0.003, 0.01, 0.03)
BUDGET_FACTORS: dict[Kind, float] = {"danmaku": 1, "comment": 2, "live": 1}
# Of each level's budget. New videos and rooms fare worse than held-out ones, which share their sources and
# whose borderline lines were labelled again. New comments do not.
SPENT: dict[Kind, tuple[float, ...]] = {
    "danmaku": (0.45, 0.66, 0.75),
    "comment": (1, 1, 1),
    "live": (0.45, 0.6, 0.6),
}
# Of what is spent. Spoilers and ads are so rare that they would get nothing from the shared threshold.
_OWN_SHARES: dict[Kind, dict[str, float]] = {
    "danmaku": {"junk": 0.3, "spoiler": 0.035, "ad": 0.04},
    "comment": {"junk": 0.18, "spoiler": 0.02, "ad": 0.04},
    "live": {"junk": 0.33, "spoiler": 0.05, "ad": 0.17},
}
# Written lines hold many near misses, so the whole budget is spent on them. They cannot show how rare ads and
# spoilers are, and they teach junk far better than hostility.
_STAND_IN_SHARES = {"junk": 0.6}
# However much budget is left, a line this unlikely to be unwanted stays.
_LOWEST_LOG_ODDS = (-0.5, -2.0, -3.0)
# A long video must not outweigh the others.
_LINES_A_VIDEO = 300
_FEWEST_LINES = 200


def fit_thresholds(rows: Sequence[Row], logits: Floats) -> Thresholds:
    calibration = {category: _platt(*judged(rows, logits, category)) for category in LEARNED}
    log_odds = Thresholds(calibration=calibration, log_odds={}).calibrate(logits)
    return Thresholds(calibration=calibration, log_odds=fit_levels(rows, np.stack([log_odds] * len(BUDGETS))))


def fit_levels(rows: Sequence[Row], log_odds: NDArray[np.float64]) -> Levels:
    """`log_odds` is [levels, rows, categories], and infinite where another model has settled the matter."""
    log_odds = log_odds.copy()
    # What the lexicon hides comes out of the same budget.
    for index, category, _ in lexicon.matches([row.normalised for row in rows]):
        log_odds[:, index, LEARNED.index(category)] = np.inf
    natural = [index for index, row in enumerate(rows) if row.harmless and row.sample == "random"]
    levels: Levels = {}
    for kind in KINDS:
        own = [index for index in natural if rows[index].kind == kind]
        chosen = own if len(own) >= _FEWEST_LINES else natural
        sizes = Counter(rows[index].video for index in chosen)
        weights = np.array([min(1, _LINES_A_VIDEO / sizes[rows[index].video]) for index in chosen])
        budgets, shares = BUDGET_FACTORS[kind] * np.array(BUDGETS), _STAND_IN_SHARES
        if set(sizes) != {STAND_IN}:
            budgets, shares = budgets * SPENT[kind], _OWN_SHARES[kind]
        each = [
            _one_level(values[chosen], weights / weights.sum(), shares, budget, lowest)
            for values, budget, lowest in zip(log_odds, budgets, _LOWEST_LOG_ODDS, strict=True)
        ]
        table = np.minimum.accumulate(each).round(3).T.tolist()
        levels[kind] = {category: tuple(values) for category, values in zip(LEARNED, table, strict=True)}
    return levels


def _one_level(
    harmless: NDArray[np.float64],
    weights: NDArray[np.float64],
    shares: dict[str, float],
    budget: float,
    lowest: float,
) -> NDArray[np.float64]:
    """Some categories get up to their shares. The rest share one threshold: equal odds buy most catches."""

    def alone(category: str, share: float) -> float:
        column = harmless[:, LEARNED.index(category)]
        return _lowest(lambda threshold: float(weights @ (column >= threshold)) <= share * budget, lowest)

    own = {category: alone(category, share) for category, share in shares.items()}

    def with_others_at(threshold: float) -> NDArray[np.float64]:
        return np.array([own.get(category, threshold) for category in LEARNED])

    def fits(threshold: float) -> bool:
        return float(weights @ (harmless >= with_others_at(threshold)).any(1)) <= budget

    return with_others_at(_lowest(fits, lowest))


def _lowest(fits: Callable[[float], bool], start: float) -> float:
    candidates = np.arange(start, 12, 0.01).round(2).tolist()
    return candidates[min(bisect_left(candidates, True, key=fits), len(candidates) - 1)]


def _platt(truth: NDArray[np.bool_], logits: Floats) -> tuple[float, float]:
    """Pulled towards no change, because some categories have only a handful of held-out examples."""

    def loss(line: NDArray[np.float64]) -> float:
        log_odds = line[0] * logits.astype(float) + line[1]
        return (
            (np.logaddexp(0, log_odds) - truth * log_odds).sum() + 30 * (line[0] - 1) ** 2 + 3 * line[1] ** 2
        )

    slope, intercept = minimize(loss, (1.0, 0.0), bounds=((0.1, None), (None, None))).x
    return round(float(slope), 4), round(float(intercept), 4)
