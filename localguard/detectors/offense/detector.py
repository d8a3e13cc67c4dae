"""The second stage: a transformer judges again what the first cannot settle, while there is time."""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from localguard.core.categories import HOSTILE, LEARNED, NO_LEVEL
from localguard.core.finding import Finding, Line
from localguard.core.item import Item
from localguard.detectors.base import PENDING, Detection, Detections, Detector, Request, text_cache
from localguard.detectors.offense.scorer import Answer, OffenseScorer, Question
from localguard.detectors.spam.detector import SpamDetector, takes_for_noise
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot
from localguard.text.normalisation import own_words
from localguard.text.scripts import is_foreign
from localguard.text.spans import Span

_CACHED_LINES = 1500
# The deadline is looked at between steps. A long one fills the model's batches better.
_SHORTEST_STEP, _LONGEST_STEP = 200, 3000
# A step's characters for each second that is left. The model needs about a fifth of that time.
_STEP_RATE = 3000


class OffenseDetector(Detector):
    name = "offense"
    categories = LEARNED
    reads_findings = True
    model: ModelSlot[OffenseScorer]

    def __init__(self, folder: Path, device: Device, first_stage: SpamDetector) -> None:
        self.model = ModelSlot(folder, lambda at: OffenseScorer.load(at, first_stage.scorer, device), ())
        self._answers, self._spans = text_cache(_CACHED_LINES), text_cache(_CACHED_LINES)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        """Every comment, live line and line in another language, and the danmaku in doubt."""
        if (scorer := self.model.get()) is None:
            return ()
        lines = [line for line in lines if line.normalised and not line.item.is_art]
        doubted = [False] * len(lines)
        if lines and lines[0].scores:
            scores = np.fromiter(chain.from_iterable([line.scores for line in lines]), float)
            doubted = scorer.thresholds.in_doubt(scores.reshape(len(lines), -1)).tolist()
        foreign = cache(is_foreign)
        return [
            line
            for line, in_doubt in zip(lines, doubted, strict=True)
            if in_doubt or line.item.kind != "danmaku" or foreign(line.item.text, line.item.kind)
        ]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        scorer = self.model.require()

        def answer_all(new: list[Question]) -> dict[Question, Answer]:
            steps = _steps(new, request.deadline)
            return {
                each: answer for step in steps for each, answer in zip(step, scorer.answer(step), strict=True)
            }

        questions = [
            Question(text, kind, is_foreign(text, kind), tuple(line.scores))
            for line in lines
            for text, kind in [(line.item.text, line.item.kind)]
        ]
        answers = self._answers.get_all(questions, answer_all)
        return [
            (line, self._revised(line, question, answers[question]) if question in answers else PENDING)
            for line, question in zip(lines, questions, strict=True)
        ]

    def explain(self, findings: Sequence[tuple[Item, Finding]]) -> Sequence[tuple[Span, ...]]:
        keys = [(item.text, item.kind, finding.category) for item, finding in findings]
        scorer = self.model.require()
        spans = self._spans.get_all(keys, lambda new: {key: (scorer.worst_clause(*key),) for key in new})
        return [spans[key] for key in keys]

    def _revised(self, line: Line, question: Question, answer: Answer) -> Detection:
        """The joint opinion replaces the first stage's, so it can clear a line as well as hide one."""
        first = {
            each.category: each
            for each in line.findings
            if each.source == SpamDetector.name and each.category in answer.categories
        }
        findings = []
        for category, (_, level) in answer.categories.items():
            if level < NO_LEVEL and not (category == "junk" and takes_for_noise(line.item)):
                # Where the first stage saw it too, that can mark single words.
                sees_words = category in first and not question.is_foreign
                explainer = None if category == "junk" else SpamDetector.name if sees_words else self.name
                spans = (own_words(question.text, question.kind),)
                findings.append(Finding(category, level, self.name, spans, explained_by=explainer))
        scores = [
            answer.categories[category][0] if category in answer.categories else score
            for category, score in zip(LEARNED, line.scores, strict=False)
        ]
        return Detection(tuple(findings), tuple(first.values()), scores, answer.severity)


def _steps(questions: list[Question], deadline: float) -> Iterator[list[Question]]:
    """The most suspicious first: they are the ones that a reply may lose."""
    waiting = sorted(questions, key=lambda each: max(each.scores[at] for at in HOSTILE) if each.scores else 0)
    while waiting and (seconds := deadline - time.monotonic()) > 0:
        room = min(max(seconds * _STEP_RATE, _SHORTEST_STEP), _LONGEST_STEP)
        step = []
        while waiting and room > 0:
            step.append(waiting.pop())
            room -= len(step[-1].text)
        yield step
