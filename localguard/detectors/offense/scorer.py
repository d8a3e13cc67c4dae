"""A second opinion on `abuse`, from the distilled mBERT, where the small model is weak."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.core.categories import LEARNED, NO_LEVEL
from localguard.detectors.offense.model import ABUSE, SEVERITY, OffenseModel
from localguard.detectors.spam.scorer import Scorer
from localguard.inference.activations import probability
from localguard.inference.device import CPU, Device
from localguard.text.normalisation import normalise, own_words
from localguard.text.scripts import spelling_for_any_language
from localguard.text.spans import Span

# The small model's opinion counts for Chinese lines only, and comments have a budget of their own.
Group = Literal["danmaku", "comment", "foreign"]

_LONG_COMMENT = 20
# For marking, in any language, so a clause runs on over spaces.
_CLAUSE = re.compile(r"[^\s，。！？；,.!?;][^\n，。！？；,.!?;]*")
_MOST_CLAUSES = 24
# For judging alone. In Chinese a space ends a clause, and a dot may be filler inside a word.
_CHINESE_CLAUSE = re.compile(r"[^\s，。！？；,!?;]{4,}")
# In log-odds. A clause may be a quotation, or the first half of a joke.
_DOUBT_OUT_OF_CONTEXT = 0.7
# A probability of 92%, which mBERT hardly ever gives a line that the small model finds harmless.
_SUREST_LOGIT = 2.5


class OffenseThresholds(BaseModel):
    # The small model's `abuse` score from which a Chinese danmaku or a short comment is passed on.
    gate: dict[Group, float]
    # What the small model's log-odds and this one's logit are multiplied by, and the intercept.
    weights: dict[Group, tuple[float, float, float]]
    # At levels 1, 2 and 3, a line must reach both the joint log-odds and the severity.
    log_odds: dict[Group, tuple[float, float, float]]
    severities: tuple[float, float, float]
    # The logit from which the benchmarks' wider "offensive" is answered with yes.
    offensive: float

    @classmethod
    def load(cls, folder: Path) -> "OffenseThresholds":
        return cls.model_validate_json((folder / "thresholds.json").read_bytes())

    def group(self, text: str, kind: str, is_foreign: bool, small_score: float) -> Group | None:
        """None where the small model settles the line."""
        if is_foreign:
            return "foreign"
        if kind != "comment":
            return "danmaku" if small_score >= self.gate["danmaku"] else None
        return "comment" if len(text) >= _LONG_COMMENT or small_score >= self.gate["comment"] else None

    def within_reach(self) -> float:
        """The small model's score below which not even a very sure second opinion would hide a danmaku."""
        small, large, intercept = self.weights["danmaku"]
        needed = self.log_odds["danmaku"][-1] - intercept - large * _SUREST_LOGIT
        return float(probability(np.array(needed / small))) if small > 0 else 0

    def joint(self, groups: Sequence[Group], small_scores: Sequence[float], logits: NDArray) -> NDArray:
        small, large, intercept = np.array([self.weights[group] for group in groups]).reshape(-1, 3).T
        return small * log_odds_of(small_scores) + large * logits + intercept

    def levels(self, groups: Sequence[Group], joint: NDArray, severity: NDArray) -> NDArray[np.int64]:
        bars = np.array([self.log_odds[group] for group in groups]).reshape(-1, 3)
        return NO_LEVEL - ((joint[:, None] >= bars) & (severity[:, None] >= self.severities)).sum(1)


def log_odds_of(scores: Sequence[float]) -> NDArray[np.float64]:
    bounded = np.clip(scores, 1e-5, 1 - 1e-5)
    return np.log(bounded / (1 - bounded))


class Question(NamedTuple):
    text: str
    kind: str
    group: Group
    small_score: float


class Answer(NamedTuple):
    log_odds: float
    severity: float
    # `NO_LEVEL` for a line that stays.
    level: int
    # Set where one clause was worse than the whole.
    clause: Span | None


class OffenseScorer:
    def __init__(self, model: OffenseModel, thresholds: OffenseThresholds, small: Scorer) -> None:
        self._model, self.thresholds, self._small = model, thresholds, small

    @classmethod
    def load(cls, folder: Path, small: Scorer, device: Device = CPU) -> "OffenseScorer":
        return cls(OffenseModel(folder, device), OffenseThresholds.load(folder), small)

    def detect(self, questions: Sequence[Question]) -> list[Answer]:
        """Harmless text dilutes an insult, so a long comment's likeliest clause is also judged alone."""
        suspects = self._suspect_clauses(questions)
        asked = [*questions, *(question for _, question in suspects.values())]
        outputs = self._outputs([spelling_for_any_language(text, kind) for text, kind, *_ in asked])
        groups = [question.group for question in asked]
        joint = self.thresholds.joint(groups, [question.small_score for question in asked], outputs[:, ABUSE])
        joint[len(questions) :] -= _DOUBT_OUT_OF_CONTEXT
        severity = outputs[:, SEVERITY].astype(float).clip(-1, 1).round(3)
        levels = self.thresholds.levels(groups, joint, severity)
        clauses = [None] * len(questions) + [span for span, _ in suspects.values()]
        answers = list(map(Answer, joint.tolist(), severity.tolist(), levels.tolist(), clauses))
        for number, answer in zip(suspects, answers[len(questions) :], strict=True):
            answers[number] = max(answers[number], answer, key=lambda each: each.log_odds)
        return answers[: len(questions)]

    def _outputs(self, spellings: Sequence[str]) -> NDArray[np.float32]:
        """The worse of each text as sent and with its homophones undone."""
        respelt = self._small.respell(spellings)
        places = {text: place for place, text in enumerate(dict.fromkeys([*spellings, *respelt]))}
        outputs = self._model.outputs(list(places))
        return np.maximum(*(outputs[[places[text] for text in texts]] for texts in (spellings, respelt)))

    def _suspect_clauses(self, questions: Sequence[Question]) -> dict[int, tuple[Span, Question]]:
        clauses = [
            (number, match)
            for number, (text, kind, group, _) in enumerate(questions)
            if group == "comment" and len(text) >= _LONG_COMMENT
            for match in _CHINESE_CLAUSE.finditer(text, *own_words(text, kind))
            if len(match[0]) < len(text)
        ]
        log_odds = self._small.log_odds([normalise(match[0], "comment") for _, match in clauses])
        scores = probability(log_odds[:, LEARNED.index("abuse")]).tolist()
        return {
            number: (match.span(), Question(match[0], "comment", "comment", score))
            for score, (number, match) in sorted(zip(scores, clauses, strict=True), key=lambda each: each[0])
            if score >= self.thresholds.gate["danmaku"]
        }

    def worst_clause(self, text: str, kind: str) -> Span:
        """Blanking word after word, as the small model does, would cost this one too many runs."""
        clauses = [match.span() for match in _CLAUSE.finditer(text, *own_words(text, kind))]
        if len(clauses) < 2:
            return own_words(text, kind)
        step = -(-len(clauses) // _MOST_CLAUSES)
        parts = [(clauses[at][0], clauses[at : at + step][-1][1]) for at in range(0, len(clauses), step)]
        outputs = self._model.outputs(
            [spelling_for_any_language(text[start:end], kind) for start, end in parts]
        )
        return parts[outputs[:, ABUSE].argmax()]
