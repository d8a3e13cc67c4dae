"""The first stage's model with its respellings and thresholds, for normalised texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import LEARNED
from localguard.core.item import Kind
from localguard.detectors.spam.model import SpamModel
from localguard.detectors.spam.respelling import Respeller
from localguard.detectors.spam.thresholds import Thresholds
from localguard.inference.activations import probability
from localguard.inference.device import CPU, Device
from localguard.text.spans import Span

_ABUSE = LEARNED.index("abuse")


class SpamScorer:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self._model = SpamModel(folder, device)
        self.respell = Respeller(folder / "respellings.json").respell
        self._thresholds = Thresholds.load(folder / "thresholds.json")
        # Thresholds that lack a category show now, and not in a request.
        self.score(["好"], ["danmaku"])

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """[normalised texts, categories], for callers with thresholds of their own."""
        return self._thresholds.calibrate(self._logits(texts)[0])

    def score(
        self, texts: Sequence[str], kinds: Sequence[Kind]
    ) -> tuple[NDArray[np.floating], NDArray[np.int64]]:
        """[texts, categories]: probabilities, and the lowest levels that hide."""
        log_odds = self.log_odds(texts)
        log_odds[[not text for text in texts]] = -np.inf
        is_comment = np.array([kind == "comment" for kind in kinds], dtype=bool)
        return probability(log_odds).round(5), self._thresholds.levels(log_odds, is_comment)

    def causes(self, questions: Sequence[tuple[str, str]]) -> list[tuple[Span, ...]]:
        """For each normalised text and category, the words that count most."""
        insults = iter(self._logits([text for text, category in questions if category == "abuse"])[1])
        return self._model.causes(
            [
                (next(insults) if category == "abuse" else text, LEARNED.index(category))
                for text, category in questions
            ]
        )

    def _logits(self, texts: Sequence[str]) -> tuple[NDArray[np.float32], list[str]]:
        """Logits, and the spelling behind each `abuse` one: the worse of the sent and the respelt."""
        others = enumerate(self.respell(texts))
        respelt = {index: other for index, other in others if other is not texts[index]}
        logits, insults = self._model.logits([*texts, *respelt.values()]), list(texts)
        for index, logit in zip(respelt, logits[len(texts) :, _ABUSE], strict=True):
            if logit > logits[index, _ABUSE]:
                logits[index, _ABUSE], insults[index] = logit, respelt[index]
        return logits[: len(texts)], insults


class NoScorer:
    """Stands in for a damaged model and finds nothing, so that those which build on it can go on."""

    def respell(self, texts: Sequence[str]) -> list[str]:
        return list(texts)

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return np.full((len(texts), len(LEARNED)), -np.inf)


Scorer = SpamScorer | NoScorer
