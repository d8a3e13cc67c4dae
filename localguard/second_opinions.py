"""Passes the lines that the small model cannot settle to mBERT, for as long as there is time."""

import time
from collections.abc import Iterator, Mapping

import numpy as np

from localguard.categories import LEARNED
from localguard.detectors.offense import Answer, OffenseDetector, Question
from localguard.model_slot import ModelSlot
from localguard.readings import Line, Reading
from localguard.recent import Recent
from localguard.text import MAX_JUDGED_CHARACTERS
from localguard.thresholds import NO_LEVEL, probability
from localguard.verdict import Finding
from localguard.workers import spread

_ABUSE = LEARNED.index("abuse")
_CACHED_LINES = 3000
# The deadline is looked at after this many: a few hundredths of a second.
_CHARACTERS_A_STEP = 240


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

        def judge(step: list[Question]) -> dict[Line, Reading]:
            if time.monotonic() >= deadline:
                return {}
            lines = [(question.text, question.kind) for question in step]
            answers = zip(lines, detector.detect(step), strict=True)
            return {line: _revised(detector, line, readings[line], answer) for line, answer in answers}

        group_of = detector.thresholds.group
        questions = {
            line: Question(*line, group, score)
            for line, reading in readings.items()
            for score in [reading.scores[_ABUSE] if reading.scores else 0]
            if (group := group_of(line[0], line[1], reading.is_foreign, score))
        }
        revised = self._recent.recall(questions)
        new = [question for line, question in questions.items() if line not in revised]
        for fresh in spread(judge, list(_steps(new))):
            revised |= fresh
            self._recent.keep({line: fresh[line] for line in fresh if len(line[0]) <= MAX_JUDGED_CHARACTERS})
        return revised, questions.keys() - revised.keys()


def _revised(detector: OffenseDetector, line: Line, reading: Reading, answer: Answer) -> Reading:
    """The joint opinion replaces the small model's. The lexicon's stands."""
    first = next((finding for finding in reading.findings if finding.category == "abuse"), None)
    findings = reading.findings
    if not first or first.source != "lexicon":
        findings = tuple(finding for finding in findings if finding is not first)
        if answer.level < NO_LEVEL:
            known = first.spans if first and not reading.is_foreign else None
            spans = known or (answer.clause or detector.worst_clause(*line),)
            findings = (Finding("abuse", answer.level, "offense", spans), *findings)
    scores = reading.scores[:]
    if scores:
        scores[_ABUSE] = round(float(probability(np.array(answer.log_odds))), 5)
    return reading._replace(findings=findings, scores=scores, severity=answer.severity)


def _steps(questions: list[Question]) -> Iterator[list[Question]]:
    """Those that the small model hides come first, as a reply may lose them. Like lengths share a batch."""
    step: list[Question] = []
    characters = 0
    for question in sorted(questions, key=lambda each: (-round(each.small_score * 3), len(each.text))):
        step.append(question)
        characters += len(question.text)
        if characters >= _CHARACTERS_A_STEP:
            yield step
            step, characters = [], 0
    if step:
        yield step
