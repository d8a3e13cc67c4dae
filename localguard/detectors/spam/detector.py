"""The first stage: the six learned categories, for every line."""

from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from localguard.core.categories import LEARNED, NO_LEVEL
from localguard.core.finding import Finding, Line
from localguard.core.item import Item, Kind
from localguard.detectors.base import Detection, Detections, Detector, Request, text_cache
from localguard.detectors.spam.scorer import NoScorer, Scorer, SpamScorer
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot
from localguard.inference.workers import spread, worker_count
from localguard.text.normalisation import normalise, original_spans
from localguard.text.scripts import is_foreign, is_in_other_script
from localguard.text.spans import Span

# A text and its kind.
_Key = tuple[str, Kind]
# With a category.
_Question = tuple[str, Kind, str]

_CACHED_LINES, _CACHED_SPANS = 11_000, 1000
_SMALLEST_PART, _LARGEST_PART = 100, 500
_FEW_QUESTIONS, _QUESTIONS_A_ROUND = 4, 60


class SpamDetector(Detector):
    name = "spam"
    categories = LEARNED
    model: ModelSlot[SpamScorer]

    def __init__(self, folder: Path, device: Device) -> None:
        self.model = ModelSlot(folder, lambda at: SpamScorer(at, device), self.categories)
        self._detections, self._spans = text_cache(_CACHED_LINES), text_cache(_CACHED_SPANS)

    @property
    def scorer(self) -> Scorer:
        """For the detectors that build on this one."""
        return self.model.get() or NoScorer()

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        return lines if self.model.get() else ()

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        """Returns while the workers are still at it."""
        keys = [(line.item.text, line.item.kind) for line in lines]
        distinct = dict(zip(keys, lines, strict=True))
        known = self._detections.recall(distinct)
        # Texts of one length share the model's batches. The longest go first, so the workers end together.
        new = [line for key, line in distinct.items() if key not in known]
        new.sort(key=lambda line: -len(line.normalised))
        size = min(max(-(-len(new) // (3 * worker_count())), _SMALLEST_PART), _LARGEST_PART)
        parts = spread(self._score, [new[start : start + size] for start in range(0, len(new), size)])

        def results() -> Detections:
            for part in parts:
                self._detections.keep(part)
                known.update(part)
            yield from zip(lines, map(known.__getitem__, keys), strict=True)

        return results()

    def explain(self, findings: Sequence[tuple[Item, Finding]]) -> Sequence[tuple[Span, ...]]:
        questions = [(item.text, item.kind, finding.category) for item, finding in findings]
        spans = self._spans.get_all(questions, self._all_causes)
        return [spans[question] for question in questions]

    def _score(self, lines: Sequence[Line]) -> dict[_Key, Detection]:
        texts, kinds = [line.normalised for line in lines], [line.item.kind for line in lines]
        scores, levels = self.model.require().score(texts, kinds)
        findings: list[tuple[Finding, ...]] = [()] * len(lines)
        for index in np.flatnonzero(levels.min(1) < NO_LEVEL).tolist():
            findings[index] = self._findings(lines[index], levels[index].tolist())
        return {
            # An array weighs a third of a list.
            (line.item.text, line.item.kind): Detection(found, (), array("d", own))
            for line, found, own in zip(lines, findings, scores.tolist(), strict=True)
        }

    def _findings(self, line: Line, levels: Sequence[int]) -> tuple[Finding, ...]:
        text, kind = line.item.text, line.item.kind
        whole = original_spans(text, kind, [(0, len(line.normalised))])
        return tuple(
            # Junk is a line that says nothing, so the cause is all of it.
            Finding(category, level, self.name, whole, explained_by=None if category == "junk" else self.name)
            for category, level in zip(LEARNED, levels, strict=True)
            if level < NO_LEVEL and not (category == "junk" and takes_for_noise(line.item))
        )

    def _all_causes(self, questions: list[_Question]) -> dict[_Question, tuple[Span, ...]]:
        # Dealt out like cards, since a line costs the square of its length.
        questions.sort(key=lambda question: (-len(question[0]), question))
        count = min(len(questions), worker_count() * (1 + len(questions) // _QUESTIONS_A_ROUND))
        parts = [questions[first::count] for first in range(count)]
        answers = spread(self._causes, parts, is_small=len(questions) <= _FEW_QUESTIONS)
        return {question: spans for part in answers for question, spans in part.items()}

    def _causes(self, questions: Sequence[_Question]) -> dict[_Question, tuple[Span, ...]]:
        texts = [(normalise(text, kind), category) for text, kind, category in questions]
        return {
            question: original_spans(*question[:2], causes)
            for question, causes in zip(questions, self.model.require().causes(texts), strict=True)
        }


def takes_for_noise(item: Item) -> bool:
    """The models learned `junk` from Chinese lines, among which other scripts are keyboard mashing."""
    return is_in_other_script(item.text, is_foreign(item.text, item.kind))
