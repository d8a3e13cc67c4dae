"""Narrows a model's finding from the whole line down to the words behind it.

That takes a dozen more runs of the model, so it comes last, and only for categories that are on.
"""

from collections.abc import Sequence

from localguard.core.cache import LruCache
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.inference.workers import spread, worker_count
from localguard.loading import Models
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, normalise, original_spans
from localguard.text.spans import Span

# A text, its kind, a category, and a finding's `narrowed_by`.
_Question = tuple[str, str, str, str]

_CACHED_FINDINGS = 3000
_FEW, _QUESTIONS_A_ROUND = 4, 60


class Explainer:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._recent: LruCache[_Question, tuple[Span, ...]] = LruCache(_CACHED_FINDINGS)

    def explain(self, verdicts: Sequence[Verdict], settings: Settings) -> None:
        asked = [
            (
                verdict,
                place,
                (item.text[:MAX_JUDGED_CHARACTERS], item.kind, finding.category, finding.narrowed_by),
            )
            for verdict in verdicts
            if verdict.findings and isinstance(item := verdict.item, Item)
            for place, finding in enumerate(verdict.findings)
            if finding.narrowed_by and settings.levels.get(finding.category)
        ]
        questions = dict.fromkeys(question for *_, question in asked)
        spans = self._recent.recall(questions)
        new = sorted(questions.keys() - spans.keys(), key=lambda question: (-len(question[0]), question))
        # Dealt out like cards, since a line costs the square of its length.
        count = min(len(new), worker_count() * (1 + len(new) // _QUESTIONS_A_ROUND))
        parts = [new[first::count] for first in range(count)]
        for fresh in spread(self._answer, parts, is_small=len(new) <= _FEW):
            spans |= fresh
            self._recent.keep(fresh)
        for verdict, place, question in asked:
            findings = list(verdict.findings)
            findings[place] = findings[place]._replace(spans=spans[question], narrowed_by=None)
            verdict.findings = tuple(findings)

    def _answer(self, questions: Sequence[_Question]) -> dict[_Question, tuple[Span, ...]]:
        blanked = [question for question in questions if question[3] == "blanking"]
        spans: dict[_Question, tuple[Span, ...]] = {
            question: (self._models.offense.require().worst_clause(*question[:2]),)
            for question in questions
            if question[3] == "clauses"
        }
        if blanked:
            texts = [(normalise(text, kind), category) for text, kind, category, _ in blanked]
            for question, causes in zip(blanked, self._models.spam.require().causes(texts), strict=True):
                spans[question] = original_spans(*question[:2], causes)
        return spans
