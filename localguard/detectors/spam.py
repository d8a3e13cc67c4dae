"""The six learned categories, by AdaBERT-TextCNN."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from localguard.categories import LEARNED
from localguard.errors import LocalGuardError
from localguard.spam_model import SpamModel
from localguard.text import Span
from localguard.thresholds import NO_LEVEL, Thresholds, probability
from localguard.verdict import Finding

_JUNK = LEARNED.index("junk")


class SpamDetector:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = SpamModel(folder)
            self._thresholds = Thresholds.load(folder / "thresholds.json")
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise LocalGuardError(
                f"The model in {folder} does not load ({error}). Install LocalGuard again."
            ) from error

    def detect(
        self, texts: Sequence[str], is_comment: Sequence[bool]
    ) -> tuple[list[tuple[int, Finding]], list[list[float]]]:
        """Findings, and every text's scores. Takes normalised texts, and its spans point into them."""
        log_odds = self._thresholds.calibrate(self._model.logits(texts))
        log_odds[[not text for text in texts]] = -np.inf
        levels = self._thresholds.levels(log_odds, np.array(is_comment, dtype=bool))
        found = [(index, category) for index, category in np.argwhere(levels < NO_LEVEL).tolist()]

        # Junk is a line that says nothing, so the cause is all of it.
        explained = [(index, category) for index, category in found if category != _JUNK]
        causes = self._model.causes([(texts[index], category) for index, category in explained])
        spans: dict[tuple[int, int], tuple[Span, ...]] = dict(zip(explained, causes, strict=True))
        findings = []
        for index, category in found:
            marked = spans.get((index, category), ((0, len(texts[index])),))
            findings.append((index, Finding(LEARNED[category], int(levels[index, category]), "spam", marked)))
        return findings, probability(log_odds).round(5).tolist()
