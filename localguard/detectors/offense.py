"""A second opinion on `abuse`, from the distilled mBERT, where the small model is weak."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from localguard.languages import spelling_for_any_language
from localguard.offense_model import ABUSE, SEVERITY, OffenseModel
from localguard.text import Span, own_words
from localguard.thresholds import NO_LEVEL

# The small model's opinion counts for Chinese lines only, and comments have a budget of their own.
Group = Literal["danmaku", "comment", "foreign"]

_LONG_COMMENT = 20
_CLAUSE = re.compile(r"[^\s，。！？；,.!?;][^\n，。！？；,.!?;]*")
_MOST_CLAUSES = 24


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

    def group(self, text: str, kind: str, is_foreign: bool, small_score: float) -> Group | None:
        """None where the small model settles the line."""
        if is_foreign:
            return "foreign"
        if kind != "comment":
            return "danmaku" if small_score >= self.gate["danmaku"] else None
        return "comment" if len(text) >= _LONG_COMMENT or small_score >= self.gate["comment"] else None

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


class OffenseDetector:
    def __init__(self, folder: Path) -> None:
        self._model = OffenseModel(folder)
        self.thresholds = OffenseThresholds.model_validate_json((folder / "thresholds.json").read_bytes())

    def detect(self, questions: Sequence[Question]) -> list[Answer]:
        outputs = self._model.outputs([spelling_for_any_language(text, kind) for text, kind, *_ in questions])
        groups = [question.group for question in questions]
        joint = self.thresholds.joint(
            groups, [question.small_score for question in questions], outputs[:, ABUSE]
        )
        severity = outputs[:, SEVERITY].astype(float).clip(-1, 1).round(3)
        levels = self.thresholds.levels(groups, joint, severity)
        return list(map(Answer, joint.tolist(), severity.tolist(), levels.tolist()))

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
