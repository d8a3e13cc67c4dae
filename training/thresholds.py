"""Fits calibration and level thresholds on the shipped file's logits for held-out videos."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from localguard.core.categories import LEARNED
from localguard.detectors import lexicon
from localguard.detectors.spam.thresholds import Thresholds
from training.data.rows import Floats, Row
from training.metrics import judged

# The share of harmless danmaku that all six categories together may hide, by level.
BUDGETS = (0.003, 0.01, 0.03)
# The unlabelled lines come from the held-out videos too, so new videos fare worse than these.
SPENT = 0.6
# Of a budget. Spoilers and ads are so rare that they would get nothing from the shared bar.
_OWN_SHARES = {"junk": 0.35, "spoiler": 0.07, "ad": 0.03}
COMMENT_FACTOR = 2
# However much budget is left, a line this unlikely to be unwanted stays.
_LOWEST_LOG_ODDS = (-0.5, -2.0, -3.0)


def fit_thresholds(rows: Sequence[Row], logits: Floats) -> Thresholds:
    calibration = {category: _platt(*judged(rows, logits, category)) for category in LEARNED}
    log_odds = Thresholds(calibration=calibration, log_odds={}).calibrate(logits)
    # What the lexicon hides comes out of the same budget.
    for index, finding in lexicon.detect([row.normalised for row in rows]):
        log_odds[index, LEARNED.index(finding.category)] = np.inf
    natural = np.array([row.harmless and row.sample == "random" for row in rows])
    is_comment = np.array([row.kind == "comment" for row in rows])
    danmaku, comments = log_odds[natural & ~is_comment], log_odds[natural & is_comment]
    if not len(danmaku):
        danmaku, comments = comments, danmaku

    levels = [
        _bars(danmaku, budget, lowest) for budget, lowest in zip(BUDGETS, _LOWEST_LOG_ODDS, strict=True)
    ]
    bars = np.minimum.accumulate(levels)
    # There are too few comments for more than one offset, or to trust one that would lower the bars.
    offset = _lowest(
        lambda shift: _hidden(comments, bars[1] + shift) <= SPENT * COMMENT_FACTOR * BUDGETS[1], 0
    )
    return Thresholds(
        calibration=calibration,
        log_odds={category: tuple(bars[:, column].round(3)) for column, category in enumerate(LEARNED)},
        comment_offset=round(offset, 3),
    )


def _bars(harmless: NDArray[np.float64], budget: float, lowest: float) -> NDArray[np.float64]:
    """Three categories get up to their shares. The rest share one bar: equal odds buy most catches."""
    own = {name: _own_bar(harmless, name, share * budget, lowest) for name, share in _OWN_SHARES.items()}

    def with_others_at(bar: float) -> NDArray[np.float64]:
        return np.array([own.get(name, bar) for name in LEARNED])

    return with_others_at(
        _lowest(lambda bar: _hidden(harmless, with_others_at(bar)) <= SPENT * budget, lowest)
    )


def _own_bar(harmless: NDArray[np.float64], category: str, share: float, lowest: float) -> float:
    column = harmless[:, [LEARNED.index(category)]]
    return _lowest(lambda bar: _hidden(column, bar) <= share, lowest)


def _hidden(log_odds: NDArray[np.float64], bars: NDArray[np.float64] | float) -> float:
    return float((log_odds >= bars).any(1).mean()) if len(log_odds) else 0.0


def _lowest(fits: Callable[[float], bool], start: float) -> float:
    return next((float(value) for value in np.arange(start, 12, 0.01).round(2) if fits(value)), 12.0)


def _platt(truth: NDArray[np.bool_], logits: Floats) -> tuple[float, float]:
    """Pulled towards no change, because some categories have only a handful of held-out examples."""

    def loss(line: NDArray[np.float64]) -> float:
        log_odds = line[0] * logits.astype(float) + line[1]
        return (
            (np.logaddexp(0, log_odds) - truth * log_odds).sum() + 30 * (line[0] - 1) ** 2 + 3 * line[1] ** 2
        )

    slope, intercept = minimize(loss, (1.0, 0.0), bounds=((0.1, None), (None, None))).x
    return round(float(slope), 4), round(float(intercept), 4)
