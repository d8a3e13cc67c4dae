"""The second stage's two models with their thresholds."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import HOSTILE, LEARNED
from localguard.core.item import Kind
from localguard.detectors.offense.linear import LinearModel
from localguard.detectors.offense.model import ABUSE, OFFENSIVE, SEVERITY, OffenseModel
from localguard.detectors.offense.thresholds import OffenseThresholds
from localguard.detectors.spam.respelling import RESPELLING_DOUBT
from localguard.detectors.spam.scorer import Scorer
from localguard.detectors.spam.thresholds import levels_of
from localguard.inference.activations import log_odds_of, probability
from localguard.inference.device import CPU, Device
from localguard.text.normalisation import normalise, own_words
from localguard.text.scripts import spelling_for_any_language
from localguard.text.spans import Span

_LONG_COMMENT = 40
# For marking, in any language, so a clause runs on over spaces.
_CLAUSE = re.compile(r"[^\s，。！？；,.!?;][^\n，。！？；,.!?;]*")
_MOST_CLAUSES = 24
# For judging alone. In Chinese a space ends a clause, and a dot may be filler inside a word.
_CHINESE_CLAUSE = re.compile(r"[^\s，。！？；,!?;]{4,}")
# In log-odds. A clause may be a quotation, or the first half of a joke.
_DOUBT_OUT_OF_CONTEXT = 1.5


class Question(NamedTuple):
    text: str
    kind: Kind
    is_foreign: bool
    # The first stage's. Empty without its model, and then only `abuse` is judged, as in other languages.
    scores: tuple[float, ...]

    @property
    def is_joint(self) -> bool:
        return bool(self.scores) and not self.is_foreign


class Answer(NamedTuple):
    # By the categories that were judged: the probability, and the level, which may be `NO_LEVEL`.
    categories: dict[str, tuple[float, int]]
    severity: float


class OffenseScorer:
    def __init__(
        self, folder: Path, thresholds: OffenseThresholds, first_stage: Scorer, device: Device = CPU
    ) -> None:
        self._model, self._linear = OffenseModel(folder, device), LinearModel.load(folder)
        self.thresholds, self._first_stage = thresholds, first_stage

    @classmethod
    def load(cls, folder: Path, first_stage: Scorer, device: Device = CPU) -> "OffenseScorer":
        return cls(folder, OffenseThresholds.load(folder), first_stage, device)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        log_odds, outputs = self.log_odds(questions)
        levels = levels_of(log_odds, [question.kind for question in questions], self.thresholds.log_odds)
        severities = outputs[:, SEVERITY].astype(float).clip(-1, 1).round(3).tolist()
        answers = []
        for index, (question, severity) in enumerate(zip(questions, severities, strict=True)):
            if question.is_joint:
                judged = zip(
                    probability(log_odds[index]).round(5).tolist(), levels[index].tolist(), strict=True
                )
                categories = dict(zip(LEARNED, judged, strict=True))
            else:
                logit = outputs[index, ABUSE]
                level = self.thresholds.foreign_level(float(logit), severity)
                categories = {"abuse": (round(float(probability(logit)), 5), level)}
            answers.append(Answer(categories, severity))
        return answers

    def log_odds(self, questions: Sequence[Question]) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """The joint log-odds, and the transformer's own outputs.

        Harmless text dilutes an insult, so a long comment's most suspicious clause is also judged alone.
        """
        clauses = self._suspect_clauses(questions)
        asked = [*questions, *clauses.values()]
        members, outputs = self.members(asked)
        joint = self.thresholds.joint([question.kind for question in asked], members)
        whole, alone = joint[: len(questions)], joint[len(questions) :, HOSTILE] - _DOUBT_OUT_OF_CONTEXT
        if clauses:
            cells = np.ix_(list(clauses), HOSTILE)
            whole[cells] = np.maximum(whole[cells], alone)
        return whole, outputs[: len(questions)]

    def members(self, questions: Sequence[Question]) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """The three models' log-odds as [lines, categories, models], and the transformer's own outputs."""
        spellings = [spelling_for_any_language(question.text, question.kind) for question in questions]
        respelt = self._first_stage.respell(spellings)
        rows = {text: row for row, text in enumerate(dict.fromkeys([*spellings, *respelt]))}

        sent, undone = ([rows[text] for text in texts] for texts in (spellings, respelt))
        outputs = self._model.outputs(list(rows))
        own = np.zeros((len(rows), len(LEARNED), 3))
        own[:, :, 1], own[:, HOSTILE, 2] = outputs[:, :OFFENSIVE], self._linear.logits(list(rows))
        members = own[sent]
        members[:, HOSTILE] = np.maximum(members[:, HOSTILE], own[undone][:, HOSTILE] - RESPELLING_DOUBT)
        members[:, :, 0] = log_odds_of([question.scores or [0] * len(LEARNED) for question in questions])
        return members, outputs[sent]

    def worst_clause(self, text: str, kind: Kind, category: str) -> Span:
        """Blanking word after word, as the first stage does, would cost this model too many runs."""
        clauses = [match.span() for match in _CLAUSE.finditer(text, *own_words(text, kind))]
        if len(clauses) < 2:
            return own_words(text, kind)
        step = -(-len(clauses) // _MOST_CLAUSES)
        parts = [(clauses[at][0], clauses[at : at + step][-1][1]) for at in range(0, len(clauses), step)]
        outputs = self._model.outputs(
            [spelling_for_any_language(text[start:end], kind) for start, end in parts]
        )
        return parts[outputs[:, LEARNED.index(category)].argmax()]

    def _suspect_clauses(self, questions: Sequence[Question]) -> dict[int, Question]:
        clauses = [
            (index, clause)
            for index, question in enumerate(questions)
            if question.is_joint and question.kind == "comment" and len(question.text) >= _LONG_COMMENT
            for clause in _CHINESE_CLAUSE.findall(question.text, *own_words(question.text, "comment"))
            if len(clause) < len(question.text)
        ]
        if not clauses:
            return {}
        scores = probability(
            self._first_stage.log_odds([normalise(clause, "comment") for _, clause in clauses])
        )
        hostility = scores[:, HOSTILE].max(1)
        # In rising order, so that a comment's worst clause is the one that stays.
        return {
            clauses[row][0]: Question(clauses[row][1], "comment", False, tuple(scores[row]))
            for row in hostility.argsort(kind="stable").tolist()
            if hostility[row] >= self.thresholds.doubt["abuse"][0]
        }
