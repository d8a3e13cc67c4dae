"""Logistic regression on TF-IDF: the teacher's second member, and the guide to which lines are hard."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from training.data.rows import UNSURE_TARGET, Floats, Row, targets


class LinearModel:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._vectoriser = TfidfVectorizer(
            analyzer="char", ngram_range=(1, 3), min_df=3, sublinear_tf=True, dtype=np.float32
        )
        features = self._vectoriser.fit_transform(_marked([row.normalised for row in rows]))
        self._models = []
        for truth in tqdm(targets(rows).T, "linear model"):
            known = ~np.isnan(truth)
            # An unsure line counts for little, and leans to the side that it is nearer.
            weights = np.maximum(0.3, abs(2 * truth[known] - 1))
            model = LogisticRegression(C=3, solver="liblinear", dual=True, tol=0.01, random_state=0)
            self._models.append(
                model.fit(features[known], truth[known] >= UNSURE_TARGET, sample_weight=weights)
            )

    def logits(self, texts: Sequence[str]) -> Floats:
        features = self._vectoriser.transform(_marked(texts))
        return np.stack([model.decision_function(features) for model in self._models], 1).astype(np.float32)


def _marked(texts: Sequence[str]) -> list[str]:
    return [f"\x02{text[:128]}\x03" for text in texts]
