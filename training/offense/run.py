"""The stages from data to student. Each is done when first needed, and resumes from the work folder."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from training.common.encoders import freeze
from training.common.loop import keep_freed_memory
from training.common.teacher_scores import TeacherScores
from training.data.corpus import Corpus, Sources, load_corpus
from training.data.rows import text_hash
from training.offense.fine_tuning import distil, fine_tune
from training.offense.network import Classifier
from training.offense.recipe import Recipe
from training.offense.samples import Samples, benchmark_examples, gather, repeats_of
from training.offense.sets import Example
from training.spam.linear import LinearModel

_TEACHER_RATE, _STUDENT_RATE, _POLISH_RATE = 6e-5, 1.5e-4, 2.5e-5


class Run:
    """The teacher and its scores are kept when data is added; a student starts again."""

    def __init__(self, sources: Sources, recipe: Recipe, work: Path) -> None:
        keep_freed_memory()
        self.sources, self.recipe = sources, recipe
        self.folder = (
            work / f"offense-{text_hash(f'{recipe.teacher} {recipe.teacher_layers} {recipe.teacher_tokens}')}"
        )

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.sources)

    @cached_property
    def samples(self) -> Samples:
        labelled = self.corpus.labelled
        suspicion = LinearModel(labelled).logits([row.normalised for row in labelled])
        return gather(self.sources, self.corpus, suspicion)

    @cached_property
    def teacher(self) -> Classifier:
        teacher = Classifier(self.recipe.teacher, self.recipe.teacher_layers)
        freeze(teacher.encoder, self.recipe.teacher_layers // 4)
        chosen = _sample(self._benchmarks, teacher, self.recipe.teacher_tokens, seed=0)
        fine_tune(teacher, chosen, _TEACHER_RATE, self.folder / "teacher.pt")
        return teacher

    @cached_property
    def teacher_scores(self) -> TeacherScores:
        scored = _sample(self._benchmarks, self.teacher, self.recipe.scored_tokens, seed=1)
        scores = TeacherScores(self.folder / "scores")
        scores.complete([example.spelling for example in scored], lambda: self.teacher)
        return scores

    def untrained_student(self) -> Classifier:
        """Its vocabulary follows the benchmarks and the Chinese text, whatever their labels."""
        corpora = defaultdict(list)
        for example in self._benchmarks:
            corpora[example.source].append(example.spelling)
        for row in (*self.corpus.labelled, *self.corpus.unlabelled):
            corpora[row.kind].append(row.normalised)
        student = Classifier(self.recipe.student, self.recipe.student_layers)
        student.trim_vocabulary(list(corpora.values()), self.recipe.vocabulary)
        return student

    def student(self) -> Classifier:
        recipe, samples, student = self.recipe, self.samples, self.untrained_student()
        # Named after all that went into it, so that a changed run never resumes an old one.
        name = text_hash(f"{recipe} {[(example.text, example.targets) for example in samples.examples]}")
        distil(
            student,
            lambda epoch: samples.draw(epoch, recipe.epochs, recipe.repeats),
            self.teacher_scores.logits,
            _STUDENT_RATE,
            self.folder / name / "student.pt",
            epochs=recipe.epochs,
        )
        polished = self.folder / name / "polish.pt"
        distil(
            student, lambda _: samples.draw_for_polish(recipe.repeats), None, _POLISH_RATE, polished, epochs=1
        )
        return student

    @cached_property
    def _benchmarks(self) -> list[Example]:
        return benchmark_examples(self.sources)[0]


def _sample(examples: Sequence[Example], model: Classifier, budget: int, seed: int) -> list[Example]:
    """Up to `budget` tokens, spread over the sources, and favouring offensive lines and short ones."""
    rng, sizes = random.Random(seed), Counter(example.source for example in examples)
    lengths = [len(line) for line in model.tokenise([example.spelling for example in examples])]
    waits = [
        rng.expovariate(repeats_of(example) / (sizes[example.source] * length) ** 0.5)
        for example, length in zip(examples, lengths, strict=True)
    ]
    order = sorted(range(len(examples)), key=waits.__getitem__)
    spent = accumulate(lengths[index] for index in order)
    return [examples[index] for index, total in zip(order, spent, strict=True) if total <= budget]
