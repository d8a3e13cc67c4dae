"""The first stage's model with its respellings and thresholds, for normalised texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import HOSTILE, LEARNED
from localguard.core.item import Kind
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.respelling import RESPELLING_DOUBT, Respeller
from localguard.detectors.spam.thresholds import Thresholds, levels_of
from localguard.inference.activations import probability
from localguard.inference.device import CPU, Device
from localguard.text.spans import Span


class SpamScorer:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self._model = SpamModel(folder, device)
        self._respeller = Respeller(folder / "respellings.json", self._model.vocabulary)
        self.respell = self._respeller.respell
        self.thresholds = Thresholds.load(folder / "thresholds.json")
        # Thresholds that lack a category show now, and not in a request.
        self.score(["好"], ["danmaku"])

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """[normalised texts, categories], for callers with thresholds of their own."""
        return self.thresholds.calibrate(worse_logits(self._model, self._respeller, texts))

    def score(
        self, texts: Sequence[str], kinds: Sequence[Kind]
    ) -> tuple[NDArray[np.floating], NDArray[np.int64]]:
        """[texts, categories]: probabilities, and the lowest levels that hide."""
        log_odds = self.log_odds(texts)
        log_odds[[not text for text in texts]] = -np.inf
        return probability(log_odds).round(5), levels_of(log_odds, kinds, self.thresholds.log_odds)

    def causes(self, questions: Sequence[tuple[str, str]]) -> list[tuple[Span, ...]]:
        """For each normalised text and category, the words that count most."""
        respelt = self.respell([text for text, _ in questions])
        return self._model.causes(
            [
                (other if LEARNED.index(category) in HOSTILE else text, LEARNED.index(category))
                for (text, category), other in zip(questions, respelt, strict=True)
            ]
        )


def worse_logits(model: SpamModel, respeller: Respeller, texts: Sequence[str]) -> NDArray[np.float32]:
    """Hostility is the worse of the text as sent and with its homophones undone."""
    respelt = {
        index: other for index, other in enumerate(respeller.respell(texts)) if other is not texts[index]
    }
    logits = model.logits([*texts, *respelt.values()])
    if respelt:
        cells = np.ix_(list(respelt), HOSTILE)
        logits[cells] = np.maximum(logits[cells], logits[len(texts) :, HOSTILE] - RESPELLING_DOUBT)
    return logits[: len(texts)]


class NoScorer:
    """Stands in for a damaged model and finds nothing, so that those which build on it can go on."""

    def respell(self, texts: Sequence[str]) -> list[str]:
        return list(texts)

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.full((len(texts), len(LEARNED)), -np.inf)


Scorer = SpamScorer | NoScorer
