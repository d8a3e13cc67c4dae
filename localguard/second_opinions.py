"""Passes the lines that the small model cannot settle to mBERT, for as long as there is time."""

import time
from collections.abc import Iterator, Mapping

import numpy as np

from localguard.core.cache import LruCache
from localguard.core.categories import LEARNED
from localguard.core.verdict import Finding
from localguard.detectors.offense.detector import Answer, OffenseDetector, Question
from localguard.detectors.spam.thresholds import NO_LEVEL, probability
from localguard.inference.model_slot import ModelSlot
from localguard.readings import Line, Reading
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, own_words

_ABUSE = LEARNED.index("abuse")
_CACHED_LINES = 3000
# The deadline is looked at between steps. A long one fills the model's batches better.
_LONG_STEP_CHARACTERS, _SHORT_STEP_CHARACTERS = 1000, 200
_SHORT_STEPS_SECONDS = 0.15


class SecondOpinions:
    def __init__(self, slot: ModelSlot[OffenseDetector]) -> None:
        self._slot = slot
        self._recent: LruCache[Line, Reading] = LruCache(_CACHED_LINES)

    def revise(
        self, readings: Mapping[Line, Reading], deadline: float
    ) -> tuple[dict[Line, Reading], set[Line]]:
        """New readings for the lines that mBERT judged, and the lines that it had no time for."""
        if (detector := self._slot.get()) is None:
            return {}, set()

        group_of, within_reach = detector.thresholds.group, detector.thresholds.within_reach()
        questions = {
            line: Question(*line, group, score)
            for line, reading in readings.items()
            for score in [reading.scores[_ABUSE] if reading.scores else 0]
            if (score >= within_reach or reading.is_foreign or line[1] == "comment")
            and (group := group_of(*line, reading.is_foreign, score))
        }
        revised = self._recent.recall(questions)
        new = [question for line, question in questions.items() if line not in revised]
        for step in _steps(new, deadline):
            lines = [(question.text, question.kind) for question in step]
            answers = zip(lines, detector.detect(step), strict=True)
            fresh = {line: _revised(line, readings[line], answer) for line, answer in answers}
            revised |= fresh
            self._recent.keep({line: fresh[line] for line in fresh if len(line[0]) <= MAX_JUDGED_CHARACTERS})
        return revised, questions.keys() - revised.keys()


def _revised(line: Line, reading: Reading, answer: Answer) -> Reading:
    """The joint opinion replaces the small model's. The lexicon's stands."""
    first = next((finding for finding in reading.findings if finding.category == "abuse"), None)
    findings = reading.findings
    if not first or first.source != "lexicon":
        findings = tuple(finding for finding in findings if finding is not first)
        if answer.level < NO_LEVEL:
            finding = Finding("abuse", answer.level, "offense", (answer.clause or own_words(*line),))
            if first and not reading.is_foreign:
                finding = finding._replace(narrowed_by="blanking")
            elif not answer.clause:
                finding = finding._replace(narrowed_by="clauses")
            findings = (finding, *findings)
    scores = reading.scores[:]
    if scores:
        scores[_ABUSE] = round(float(probability(np.array(answer.log_odds))), 5)
    return reading._replace(findings=findings, scores=scores, severity=answer.severity)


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
