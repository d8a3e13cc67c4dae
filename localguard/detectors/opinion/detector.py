"""Finds sniping at a name that the viewer protects."""

import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from localguard.core.finding import Line
from localguard.core.opinion import Opinion
from localguard.detectors.base import PENDING, Detection, Detections, Detector, Request, text_cache
from localguard.detectors.opinion.mentions import Names
from localguard.detectors.opinion.scorer import OpinionScorer
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot
from localguard.inference.workers import spread
from localguard.text.spans import Span

# A text, its kind, and for each name that it mentions, where.
_Question = tuple[str, str, tuple[tuple[Span, ...], ...]]

_CACHED_LINES = 3000
_FEW = 4
# Each costs a run of the model, and a line with more of them is a list.
_MOST_NAMES = 6

_names = lru_cache(16)(Names)


class OpinionDetector(Detector):
    name = "opinion"
    categories = ("negativity",)
    model: ModelSlot[OpinionScorer]

    def __init__(self, folder: Path, device: Device) -> None:
        self.model = ModelSlot(folder, lambda at: OpinionScorer(at, device), self.categories, is_lazy=True)
        self._detections = text_cache(_CACHED_LINES)

    def opinions(self, text: str) -> list[Opinion]:
        return self.model.require().model.opinions(text)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        """Subtitles and danmaku art belong to the video."""
        everywhere = bool(request.settings.names)
        return [line for line in lines if (everywhere or line.item.protect) and not line.item.is_art]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        names = _names(tuple((each.name, *each.aliases) for each in request.settings.names))
        asked = [(line, question) for line in lines if (question := _question(line, names))]
        if not asked or (scorer := self.model.get()) is None:
            return ()

        def answer(question: _Question) -> Detection | None:
            return Detection(scorer.findings(*question)) if time.monotonic() < request.deadline else None

        def answer_all(questions: list[_Question]) -> dict[_Question, Detection]:
            answers = zip(questions, spread(answer, questions, is_small=len(questions) <= _FEW), strict=True)
            return {question: found for question, found in answers if found}

        known = self._detections.get_all((question for _, question in asked), answer_all)
        return [(line, known.get(question, PENDING)) for line, question in asked]


def _question(line: Line, viewers: Names) -> _Question | None:
    item = line.item
    mentions = viewers.mentions(item.text, item.kind, line.normalised)
    if item.protect:
        own = _names(tuple((name,) for name in item.protect))
        mentions += own.mentions(item.text, item.kind, line.normalised)
    return (item.text, item.kind, tuple(dict.fromkeys(mentions))[:_MOST_NAMES]) if mentions else None
