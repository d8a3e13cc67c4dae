"""The teacher that the student hears: BERT and the linear model, weighed on held-out videos."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from localguard.core.categories import LEARNED
from training.data.rows import Floats, Row, targets


class Ensemble:
    """One weight a member and one intercept a category: too few to overfit the held-out lines."""

    def __init__(self, held_out: Sequence[Row], bert: Floats, linear: Floats) -> None:
        truth = targets(held_out).ravel()
        sure = (truth == 0) | (truth == 1)
        self._both, self._linear_alone = (
            LogisticRegression(C=0.1, max_iter=500).fit(_features(*members)[sure], truth[sure])
            for members in ((bert, linear), (linear,))
        )

    def logits(self, bert: Floats, linear: Floats) -> Floats:
        """`bert` is NaN for the lines that it did not score."""
        both = self._both.decision_function(_features(np.nan_to_num(bert), linear))
        alone = self._linear_alone.decision_function(_features(linear))
        return np.where(np.isnan(bert).ravel(), alone, both).reshape(linear.shape).astype(np.float32)


def _features(*members: Floats) -> Floats:
    categories = np.tile(np.eye(len(LEARNED), dtype=np.float32), (len(members[0]), 1))
    return np.column_stack([*(member.ravel() for member in members), categories])
