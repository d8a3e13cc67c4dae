"""The second stage: a transformer judges again what the first cannot settle, while there is time."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from localguard.core.categories import LEARNED, NO_LEVEL
from localguard.core.finding import Finding, Line
from localguard.core.item import Item
from localguard.detectors.base import PENDING, Detection, Detections, Detector, Request, text_cache
from localguard.detectors.offense.scorer import Answer, OffenseScorer, Question
from localguard.detectors.spam.detector import SpamDetector
from localguard.inference.activations import probability
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot
from localguard.text.normalisation import own_words
from localguard.text.scripts import is_foreign
from localguard.text.spans import Span

_ABUSE = LEARNED.index("abuse")
_CACHED_LINES = 3000
# The deadline is looked at between steps. A long one fills the model's batches better.
_LONG_STEP_CHARACTERS, _SHORT_STEP_CHARACTERS = 1000, 200
_SHORT_STEPS_SECONDS = 0.15


class OffenseDetector(Detector):
    name = "offense"
    categories = ("abuse",)
    reads_findings = True
    model: ModelSlot[OffenseScorer]

    def __init__(self, folder: Path, device: Device, first_stage: SpamDetector) -> None:
        self.model = ModelSlot(folder, lambda at: OffenseScorer.load(at, first_stage.scorer, device), ())
        self._answers, self._spans = text_cache(_CACHED_LINES), text_cache(_CACHED_LINES)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        if (scorer := self.model.get()) is None:
            return ()
        within_reach = scorer.thresholds.within_reach()
        return [
            line
            for line in lines
            if (
                (line.scores and line.scores[_ABUSE] >= within_reach)
                or line.item.kind == "comment"
                or is_foreign(line.item.text, line.item.kind)
            )
            and not line.item.is_art
        ]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        scorer = self.model.require()
        asked = []
        for line in lines:
            text, kind, score = line.item.text, line.item.kind, line.scores[_ABUSE] if line.scores else 0
            if group := scorer.thresholds.group(text, kind, is_foreign(text, kind), score):
                asked.append((line, Question(text, kind, group, score)))

        def answer_all(questions: list[Question]) -> dict[Question, Answer]:
            steps = _steps(questions, request.deadline)
            return {
                each: answer for step in steps for each, answer in zip(step, scorer.detect(step), strict=True)
            }

        answers = self._answers.get_all((question for _, question in asked), answer_all)
        return [
            (line, self._revised(line, question, answers[question]) if question in answers else PENDING)
            for line, question in asked
        ]

    def explain(self, findings: Sequence[tuple[Item, Finding]]) -> Sequence[tuple[Span, ...]]:
        keys, scorer = [(item.text, item.kind) for item, _ in findings], self.model.require()
        spans = self._spans.get_all(keys, lambda new: {key: (scorer.worst_clause(*key),) for key in new})
        return [spans[key] for key in keys]

    def _revised(self, line: Line, question: Question, answer: Answer) -> Detection:
        """The joint opinion replaces the first stage's."""
        first = tuple(each for each in line.findings if each.category == "abuse" and each.source != "lexicon")
        findings: tuple[Finding, ...] = ()
        if answer.level < NO_LEVEL:
            explainer = first[0].explained_by if first and question.group != "foreign" else None
            spans = (answer.clause or own_words(question.text, question.kind),)
            explainer = explainer or (None if answer.clause else self.name)
            findings = (Finding("abuse", answer.level, self.name, spans, explained_by=explainer),)
        scores = list(line.scores)
        if scores:
            scores[_ABUSE] = round(float(probability(np.array(answer.log_odds))), 5)
        return Detection(findings, first, scores, answer.severity)


def _steps(questions: list[Question], deadline: float) -> Iterator[list[Question]]:
    """The most suspicious first: they are the ones that a reply may lose."""
    waiting = sorted(questions, key=lambda question: question.small_score)
    while waiting and (seconds := deadline - time.monotonic()) > 0:
        room = _LONG_STEP_CHARACTERS if seconds > _SHORT_STEPS_SECONDS else _SHORT_STEP_CHARACTERS
        step = []
        while waiting and room > 0:
            step.append(waiting.pop())
            room -= len(step[-1].text)
        yield step
