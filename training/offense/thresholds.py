"""Fits the gate, the joint opinion of the two models, and the levels, all on the int8 file."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from localguard.core.categories import LEARNED, LEVELS
from localguard.detectors.offense.model import ABUSE, OFFENSIVE, SEVERITY, OffenseModel
from localguard.detectors.offense.scorer import (
    Group,
    OffenseScorer,
    OffenseThresholds,
    Question,
    log_odds_of,
)
from localguard.detectors.spam.scorer import SpamScorer
from localguard.text.scripts import is_foreign, spelling_for_any_language
from training.data.rows import Floats, Row
from training.metrics import best_bar
from training.offense.sets import Example
from training.thresholds import BUDGETS, COMMENT_FACTOR

# The shares of ordinary Chinese danmaku and of short comments that are passed on.
_PASSED: dict[Group, float] = {"danmaku": 0.02, "comment": 0.4}
# Of the harmless lines that the small model alone takes for abuse, the two together may hide this share.
_SPENT = 0.8
# The small model spends a third of the comments' budget, and `abuse` may have this share of it.
_SPENT_ON_COMMENTS = 0.6
# By level, the share of abusive lines that are too mild to hide.
_TOO_MILD = (0.45, 0.04)


def fit_thresholds(
    held_out: Sequence[Row], validation: Sequence[Example], small: SpamScorer, model: OffenseModel
) -> OffenseThresholds:
    judged = (row for row in held_out if "abuse" not in (*row.unsure, *row.unknown))
    rows = [row for row in judged if not is_foreign(row.text, row.kind)]
    findings, all_scores = small.detect([row.normalised for row in rows], [False] * len(rows))
    scores = np.array(all_scores)[:, LEARNED.index("abuse")]
    gate = {
        group: _above(scores[[row.kind == group and row.sample == "random" for row in rows]], share)
        for group, share in _PASSED.items()
    }
    small_levels = [
        finding.level for at, finding in findings if finding.category == "abuse" and rows[at].harmless
    ]
    allowed = _SPENT * np.array([sum(found <= level for found in small_levels) for level in LEVELS])

    passed = np.flatnonzero(scores >= min(gate.values()))
    outputs = model.outputs([spelling_for_any_language(rows[at].text, rows[at].kind) for at in passed])
    abusive = np.array(["abuse" in rows[at].labels for at in passed])
    opinions = np.column_stack(
        [log_odds_of(scores[passed].tolist()), outputs[:, ABUSE], np.ones(len(passed))]
    )
    weights = _weigh(opinions, abusive)
    in_comment = np.array([rows[at].kind == "comment" for at in passed])
    # Without held-out comments, theirs are the danmaku's bars, which fit no other weights.
    comment_weights = _weigh(opinions[in_comment], abusive[in_comment]) if in_comment.any() else weights
    severities = (*np.quantile(outputs[abusive, SEVERITY], _TOO_MILD).round(2), -1)
    harmless = np.array([rows[at].harmless for at in passed])
    joint = np.where(
        outputs[harmless, SEVERITY, None] >= severities, (opinions[harmless] @ weights)[:, None], -9
    )

    def bars(counts: NDArray[np.float64]) -> tuple[float, ...]:
        each = [_above(joint[:, column], count / max(1, len(joint))) for column, count in enumerate(counts)]
        return tuple(np.minimum.accumulate(each))

    benchmarks = model.outputs([example.spelling for example in validation])
    plain = [example.abuse == 0 and is_foreign(example.text, example.kind) for example in validation]
    thresholds = OffenseThresholds.model_validate(
        {
            "gate": gate,
            "weights": {
                "danmaku": tuple(weights),
                "comment": tuple(comment_weights),
                "foreign": (0, 1, 0),
            },
            "log_odds": {
                "danmaku": bars(allowed),
                "comment": bars(allowed),
                "foreign": [_above(benchmarks[plain, ABUSE], COMMENT_FACTOR * budget) for budget in BUDGETS],
            },
            "severities": severities,
            "offensive": _best_for_f1(validation, benchmarks[:, OFFENSIVE]),
        }
    )
    comments = [
        Question(row.text, row.kind, "comment", score)
        for row, score in zip(rows, scores.tolist(), strict=True)
        if row.kind == "comment" and row.harmless and row.sample == "random"
    ]
    if comments:
        thresholds.log_odds["comment"] = _comment_bars(comments, OffenseScorer(model, thresholds, small))
    return thresholds


def _comment_bars(harmless: Sequence[Question], detector: OffenseScorer) -> tuple[float, float, float]:
    log_odds, severity = np.array([answer[:2] for answer in detector.detect(harmless)]).T
    gentle, balanced, strict = np.minimum.accumulate(
        [
            _above(np.where(severity >= least, log_odds, -9), _SPENT_ON_COMMENTS * COMMENT_FACTOR * budget)
            for least, budget in zip(detector.thresholds.severities, BUDGETS, strict=True)
        ]
    ).tolist()
    return gentle, balanced, strict


def _above(values: NDArray[np.floating], share: float) -> float:
    """The bar that `share` of the values reach."""
    return round(float(np.quantile(values, max(0, 1 - share))), 4) if len(values) else 0.0


def _weigh(opinions: NDArray[np.float64], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Logistic regression, pulled towards the plain mean of the two."""
    mean = np.array([0.5, 0.5, 0])

    def loss(weights: NDArray[np.float64]) -> float:
        log_odds = opinions @ weights
        return (np.logaddexp(0, log_odds) - truth * log_odds).sum() + (30, 30, 1) @ (weights - mean) ** 2

    return minimize(loss, mean).x.round(4)


def _best_for_f1(validation: Sequence[Example], logits: Floats) -> float:
    """One threshold serves every language."""
    truth = np.array([example.offensive for example in validation], dtype=float)
    known = ~np.isnan(truth) & [example.source != "swsr" for example in validation]
    return best_bar(truth[known], logits[known], np.arange(-1, 1.01, 0.25))
