"""The rivals in the paper's comparison, other than keyword lists and BERT."""

import pickle
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from torch import Tensor, nn

from localguard.core.categories import LEARNED
from localguard.detectors.spam.features import Vocabulary
from training.data.rows import Floats, Row, targets
from training.spam.network import WIDTH, PlainEmbeddings


class NaiveBayes:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._vectoriser = CountVectorizer(analyzer="char", ngram_range=(1, 2), min_df=2, binary=True)
        features = self._vectoriser.fit_transform([row.normalised for row in rows])
        sure = [(truth == 0) | (truth == 1) for truth in targets(rows).T]
        self._models = [
            MultinomialNB(alpha=0.1).fit(features[known], truth[known])
            for truth, known in zip(targets(rows).T, sure, strict=True)
        ]

    def logits(self, texts: Sequence[str]) -> Floats:
        features = self._vectoriser.transform(texts)
        return np.hstack([np.diff(model.predict_joint_log_proba(features)) for model in self._models]).astype(
            np.float32
        )


class BiLstm(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.embeddings = PlainEmbeddings(vocabulary)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, batch_first=True, bidirectional=True)
        output = nn.Linear(WIDTH, len(LEARNED))
        nn.init.constant_(output.get_parameter("bias"), -3.5)
        self.classifier = nn.Sequential(nn.Dropout(0.2), output)

    def forward(self, characters: Tensor, ngrams: Tensor) -> Tensor:
        return self.classifier(self.lstm(self.embeddings(characters, ngrams))[0].max(1).values)


def stored_bytes(model: object) -> int:
    if isinstance(model, nn.Module):
        return sum(weight.nbytes for weight in model.parameters())
    return len(pickle.dumps(model))
