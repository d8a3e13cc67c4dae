"""The opinion model with its thresholds."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from localguard.core.categories import NO_LEVEL
from localguard.core.finding import Finding
from localguard.detectors.opinion.model import OpinionModel
from localguard.inference.device import Device
from localguard.text.spans import Span, merge_spans


class NegativityThresholds(BaseModel):
    # The score from which an opinion hides its line at levels 1, 2 and 3.
    scores: tuple[float, float, float]


class OpinionScorer:
    def __init__(self, folder: Path, device: Device) -> None:
        self.model = OpinionModel(folder, device)
        thresholds = NegativityThresholds.model_validate_json((folder / "thresholds.json").read_bytes())
        self._thresholds = thresholds.scores

    def findings(self, text: str, kind: str, mentions: Sequence[Sequence[Span]]) -> tuple[Finding, ...]:
        score, opinion = max(
            (self.model.sniping_at(text, kind, spans) for spans in mentions), key=lambda found: found[0]
        )
        level = NO_LEVEL - sum(score >= threshold for threshold in self._thresholds)
        if opinion is None or level == NO_LEVEL:
            return ()
        spans = merge_spans(filter(None, (opinion.target, opinion.expression)))
        return (Finding("negativity", level, "opinion", spans, opinion=opinion),)
