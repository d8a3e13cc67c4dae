"""The stages from data to student. Each is done when first needed, and resumes from the work folder."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from localguard.detectors.spam.model import SpamModel
from training.bert_scores import BertScores
from training.data.corpus import Corpus, Sources, load_corpus
from training.data.rows import text_hash
from training.encoders import freeze
from training.loop import keep_freed_memory
from training.offense.lessons import Lessons, gather, showings
from training.offense.network import Judge
from training.offense.recipe import Recipe
from training.offense.sets import Example
from training.offense.teaching import teach

_TEACHER_RATE, _STUDENT_RATE = 6e-5, 1.2e-4


class Run:
    """The teacher and its scores are kept when data is added; a student starts again."""

    def __init__(self, sources: Sources, recipe: Recipe, work: Path, models: Path) -> None:
        """`models` holds the small model, whose doubts choose the Chinese lines."""
        keep_freed_memory()
        self.sources, self.recipe, self.models = sources, recipe, models
        self.folder = (
            work / f"offense-{text_hash(f'{recipe.teacher} {recipe.teacher_layers} {recipe.teacher_tokens}')}"
        )

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.sources)

    @cached_property
    def lessons(self) -> Lessons:
        return gather(self.sources, self.corpus, SpamModel(self.models / "spam"))

    @cached_property
    def teacher(self) -> Judge:
        teacher = Judge(self.recipe.teacher, self.recipe.teacher_layers)
        freeze(teacher.encoder, self.recipe.teacher_layers // 4)
        # Without the ranked Chinese lines, it shows how well Ruddit's severity carries over by itself.
        examples = [example for example in self.lessons.examples if example.source != "ranked"]
        shown = _sample(examples, teacher, self.recipe.teacher_tokens, seed=0)
        teach(teacher, shown, _TEACHER_RATE, self.folder / "teacher.pt")
        return teacher

    def student(self) -> Judge:
        examples, rng = self.lessons.examples, random.Random(0)
        student = Judge(self.recipe.student, self.recipe.student_layers)
        corpora = defaultdict(list)
        for example in examples:
            corpora[example.source].append(example.spelling)
        student.trim_vocabulary(list(corpora.values()), self.recipe.vocabulary)

        scored = _sample(examples, self.teacher, self.recipe.scored_tokens, seed=1)
        scores = BertScores(self.folder / "scores")
        scores.complete([example.spelling for example in scored], lambda: self.teacher)
        shown = [
            example
            for example in examples
            for _ in range(int(showings(example) * self.recipe.showings + rng.random()))
        ]
        opinions = scores.logits([example.spelling for example in shown])
        # Named after all that went into it, so that a changed run never resumes an old one.
        name = text_hash(f"{self.recipe} {[(example.spelling, example.targets) for example in shown]}")
        teach(student, shown, _STUDENT_RATE, self.folder / name / "student.pt", opinions)
        return student


def _sample(examples: Sequence[Example], judge: Judge, budget: int, seed: int) -> list[Example]:
    """Up to `budget` tokens, spread over the sources, and favouring offensive lines and short ones."""
    rng, sizes = random.Random(seed), Counter(example.source for example in examples)
    lengths = [len(line) for line in judge.tokenise([example.spelling for example in examples])]
    waits = [
        rng.expovariate(showings(example) / (sizes[example.source] * length) ** 0.5)
        for example, length in zip(examples, lengths, strict=True)
    ]
    order = sorted(range(len(examples)), key=waits.__getitem__)
    spent = accumulate(lengths[index] for index in order)
    return [examples[index] for index, total in zip(order, spent, strict=True) if total <= budget]
