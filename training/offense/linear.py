"""Trains the second stage's linear member, for the hostile categories."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from localguard.core.categories import HOSTILE
from localguard.detectors.offense.linear import LINEAR_FILE, buckets_of, feature_value
from training.data.disguise import Disguiser
from training.data.rows import Row, targets

_BUCKETS = 2**19
_STRENGTH = 3.0
_PLAIN_DANMAKU_SHARE = 0.4
_DISGUISED_SHARE = 0.2


def write_linear(rows: Sequence[Row], disguiser: Disguiser, folder: Path) -> None:
    rng = random.Random(0)
    rows = [
        row
        for row in rows
        if row.kind == "comment" or not row.harmless or rng.random() < _PLAIN_DANMAKU_SHARE
    ]
    again = [row for row in rows if len(row.normalised) > 3 and rng.random() < _DISGUISED_SHARE]
    texts = [*(row.normalised for row in rows), *(disguiser.disguise(row.normalised, rng) for row in again)]
    features = _features(texts)
    fitted = [_fit(features, truth) for truth in targets([*rows, *again])[:, HOSTILE].T]
    weights, bias = np.array([each for each, _ in fitted]).T, np.array([each for _, each in fitted])
    scale = abs(weights).max(0) / 127
    np.savez_compressed(
        folder / LINEAR_FILE, weights=(weights / scale).round().astype(np.int8), scale=scale, bias=bias
    )


def _features(texts: Sequence[str]) -> csr_matrix:
    rows = [buckets_of(text, _BUCKETS).astype(np.int32) for text in texts]
    counts = [len(row) for row in rows]
    values = np.repeat(list(map(feature_value, counts)), counts)
    return csr_matrix((values, np.concatenate(rows), np.cumsum([0, *counts])), (len(rows), _BUCKETS))


def _fit(features: csr_matrix, truth: np.ndarray) -> tuple[np.ndarray, float]:
    """Each feature is scaled by its naive Bayes log-ratio, which then folds into its weight."""
    known = ~np.isnan(truth)
    features, truth = features[known], truth[known]
    hostile, others = ((features > 0).T @ share + 0.5 for share in (truth, 1 - truth))
    ratios = np.abs(np.log(hostile / hostile.sum() * others.sum() / others)) + 0.7
    model = LogisticRegression(C=_STRENGTH, solver="liblinear", dual=True, tol=0.1, random_state=0)
    # An unsure line counts for little, and leans to the side that it is nearer.
    model.fit(
        features.multiply(ratios).tocsr(), truth >= 0.5, sample_weight=np.maximum(0.3, abs(2 * truth - 1))
    )
    return model.coef_[0] * ratios, model.intercept_[0]
