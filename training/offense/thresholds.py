"""Fits the gate, the joint opinion of the two stages, and the levels, all on the int8 file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from localguard.core.categories import HOSTILE, LEARNED, LEVELS
from localguard.detectors.offense.model import ABUSE, OFFENSIVE, SEVERITY, OffenseModel
from localguard.detectors.offense.scorer import OffenseScorer, Question
from localguard.detectors.offense.thresholds import OffenseThresholds
from localguard.detectors.spam.scorer import SpamScorer
from localguard.detectors.spam.thresholds import KINDS
from localguard.text.scripts import is_foreign
from training.common.metrics import best_bar
from training.common.thresholds import BUDGET_FACTORS, BUDGETS, fit_levels
from training.data.rows import Floats, Row, targets
from training.offense.sets import Example

# The shares of ordinary danmaku that are passed on for looking hostile, and for each other category.
_PASSED_AS_HOSTILE = 0.03
_PASSED_AS_OTHER = {"lewd": 0.001, "ad": 0.0005, "junk": 0.005, "spoiler": 0.001}
# From this score the first stage is hardly ever overruled.
_SURE_OF_HOSTILE, _SURE_OF_OTHER = 0.9, 0.8
# By level, the share of abusive lines in other languages that are too mild to hide.
_TOO_MILD = (0.45, 0.04, 0)


def fit_thresholds(
    held_out: Sequence[Row], validation: Sequence[Example], first_stage: SpamScorer, folder: Path
) -> OffenseThresholds:
    rows = [row for row in held_out if row.normalised and not is_foreign(row.text, row.kind)]
    scores, first_levels = first_stage.score([row.normalised for row in rows], [row.kind for row in rows])
    thresholds = OffenseThresholds(
        doubt=_doubt(scores[[row.sample == "random" and row.kind == "danmaku" for row in rows]]),
        weights={},
        log_odds={},
        **_for_other_languages(
            validation, OffenseModel(folder).outputs([example.spelling for example in validation])
        ),
    )
    scorer = OffenseScorer(folder, thresholds, first_stage)
    passed = np.flatnonzero(thresholds.in_doubt(scores) | [row.kind != "danmaku" for row in rows])
    questions = [
        Question(rows[index].text, rows[index].kind, False, tuple(scores[index])) for index in passed
    ]

    members, _ = scorer.members(questions)
    truth = targets([rows[index] for index in passed])
    for kind in KINDS:
        # Live rooms have too few unwanted lines for weights of their own.
        alike = [(question.kind == "comment") == (kind == "comment") for question in questions]
        thresholds.weights[kind] = {
            category: _weigh(members[alike, column], truth[alike, column])
            for column, category in enumerate(LEARNED)
        }

    log_odds = np.array([np.where(first_levels <= level, np.inf, -np.inf) for level in LEVELS])
    log_odds[:, passed] = scorer.log_odds(questions)[0]
    thresholds.log_odds = fit_levels(rows, log_odds)
    return thresholds


def _doubt(scores: NDArray[np.floating]) -> dict[str, tuple[float, float]]:
    def band(values: NDArray[np.floating], share: float, sure: float) -> tuple[float, float]:
        return _reached_by(np.where(values < sure, values, 0), share), sure

    hostile = band(scores[:, HOSTILE].max(1), _PASSED_AS_HOSTILE, _SURE_OF_HOSTILE)
    return {
        category: hostile
        if column in HOSTILE
        else band(scores[:, column], _PASSED_AS_OTHER[category], _SURE_OF_OTHER)
        for column, category in enumerate(LEARNED)
    }


def _weigh(members: NDArray[np.float64], truth: Floats) -> tuple[float, float, float, float]:
    """Logistic regression on the lines that are sure, pulled towards the plain mean of those that speak."""
    sure = (truth < 0.2) | (truth > 0.7)
    opinions, wanted = np.column_stack([members, np.ones(len(members))])[sure], truth[sure] > 0.5
    speaks = members.any(0)
    mean = np.append(speaks / max(1, speaks.sum()), 0)

    def loss(weights: NDArray[np.float64]) -> float:
        log_odds = opinions @ weights
        return (np.logaddexp(0, log_odds) - wanted * log_odds).sum() + (30, 30, 30, 1) @ (weights - mean) ** 2

    return tuple(minimize(loss, mean).x.round(4).tolist())


def _for_other_languages(validation: Sequence[Example], outputs: Floats) -> dict[str, Any]:
    foreign = np.array([is_foreign(example.text, example.kind) for example in validation])
    abuse, offensive = np.array([(each.abuse, each.offensive) for each in validation], dtype=float).T
    budgets = BUDGET_FACTORS["comment"] * np.array(BUDGETS)
    abusive = outputs[foreign & (abuse > 0), SEVERITY]
    # One threshold serves every benchmark.
    known = ~np.isnan(offensive) & [example.source != "swsr" for example in validation]
    return {
        "foreign_logits": [_reached_by(outputs[foreign & (abuse == 0), ABUSE], share) for share in budgets],
        "foreign_severities": [_reached_by(abusive, 1 - share) if share else -1 for share in _TOO_MILD],
        "offensive": best_bar(offensive[known], outputs[known, OFFENSIVE], np.arange(-1, 1.01, 0.25)),
    }


def _reached_by(values: NDArray[np.floating], share: float) -> float:
    return round(float(np.quantile(values, 1 - share)), 4) if len(values) else 0.0
