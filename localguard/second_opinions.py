"""Passes the lines that the small model cannot settle to mBERT, for as long as there is time."""

import time
from collections.abc import Iterator, Mapping

import numpy as np

from localguard.detectors.offense import Answer, OffenseDetector, Question
from localguard.model_slot import ModelSlot
from localguard.readings import Line, Reading
from localguard.recent import Recent
from localguard.text import MAX_JUDGED_CHARACTERS
from localguard.thresholds import NO_LEVEL, probability
from localguard.verdict import Finding

_CACHED_LINES = 10_000
# The deadline is looked at after this many.
_CHARACTERS_A_STEP = 600


class SecondOpinions:
    def __init__(self, slot: ModelSlot[OffenseDetector]) -> None:
        self._slot = slot
        self._recent: Recent[Line, Reading] = Recent(_CACHED_LINES)

    def revise(
        self, readings: Mapping[Line, Reading], deadline: float
    ) -> tuple[dict[Line, Reading], set[Line]]:
        """New readings for the lines that mBERT judged, and the lines that it had no time for."""
        if (detector := self._slot.get()) is None:
            return {}, set()
        group_of = detector.thresholds.group
        questions = {
            line: Question(*line, group, reading.scores["abuse"])
            for line, reading in readings.items()
            if (group := group_of(*line, reading.is_foreign, reading.scores["abuse"]))
        }
        revised = self._recent.recall(questions)
        for step in _steps([question for line, question in questions.items() if line not in revised]):
            if time.monotonic() >= deadline:
                break
            for (text, kind, *_), answer in zip(step, detector.detect(step), strict=True):
                revised[text, kind] = self._revised(detector, (text, kind), readings[text, kind], answer)
        self._recent.keep(
            {line: new for line, new in revised.items() if len(line[0]) <= MAX_JUDGED_CHARACTERS}
        )
        return revised, questions.keys() - revised.keys()

    def _revised(self, detector: OffenseDetector, line: Line, reading: Reading, answer: Answer) -> Reading:
        """The joint opinion replaces the small model's. The lexicon's stands."""
        first = next((finding for finding in reading.findings if finding.category == "abuse"), None)
        findings = reading.findings
        if not first or first.source != "lexicon":
            findings = tuple(finding for finding in findings if finding is not first)
            if answer.level < NO_LEVEL:
                known = first.spans if first and not reading.is_foreign else None
                spans = known or (answer.clause or detector.worst_clause(*line),)
                findings = (Finding("abuse", answer.level, "offense", spans), *findings)
        scores = {**reading.scores, "abuse": round(float(probability(np.array(answer.log_odds))), 5)}
        return reading._replace(findings=findings, scores=scores, severity=answer.severity)


def _steps(questions: list[Question]) -> Iterator[list[Question]]:
    """The most suspicious first: they are the ones that a reply may lose."""
    step: list[Question] = []
    for question in sorted(questions, key=lambda question: -question.small_score):
        step.append(question)
        if sum(len(question.text) for question in step) >= _CHARACTERS_A_STEP:
            yield step
            step = []
    if step:
        yield step
