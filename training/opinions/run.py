"""The stages from data to student. Each is done when first needed, and resumes from the work folder."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from localguard.storage.files import write_atomically
from training.common.encoders import freeze
from training.common.loop import keep_freed_memory
from training.common.metrics import Estimate
from training.common.processes import in_main_process
from training.data.corpus import Sources
from training.data.rows import text_hash
from training.opinions import samples
from training.opinions.benchmarks import f1_by_set
from training.opinions.corpus import Corpus, gather
from training.opinions.fine_tuning import Sample, fine_tune
from training.opinions.network import Parser
from training.opinions.recipe import Recipe
from training.opinions.research_sets import HOTELS
from training.opinions.rewriting import rewrite
from training.opinions.sentences import Sentence

TEACHER_RATE, TEACHER_BATCH_TOKENS = 8e-5, 520
_Result = TypeVar("_Result")


class Run:
    """The teacher is kept when data is added. It parses the lines again, and a student starts again."""

    def __init__(self, sources: Sources, recipe: Recipe, work: Path, licensed: Sequence[Path] = ()) -> None:
        keep_freed_memory()
        self.sources, self.recipe, self._licensed = sources, recipe, licensed
        teacher = recipe.teacher, recipe.teacher_layers, recipe.frozen_layers, recipe.teacher_repeats
        self.folder = work / f"opinions-{text_hash(f'{teacher} {[path.name for path in licensed]}')}"

    @cached_property
    def corpus(self) -> Corpus:
        return gather(self.sources, self._licensed)

    @cached_property
    def rewritten(self) -> dict[Sentence, Sentence]:
        def rewrite_some() -> list[tuple[Sentence, Sentence]]:
            judging = [
                each
                for each in self.corpus.sentences
                if each.opinions and each.source in (*HOTELS, "bilibili")
            ]
            chosen = random.Random(0).sample(judging, min(len(judging), self.recipe.rewritten))
            return list(zip(chosen, rewrite(chosen, self.recipe.teacher), strict=True))

        shape = list[tuple[Sentence, Sentence]]
        return dict(self._kept(f"rewritten-{self.recipe.rewritten}", shape, rewrite_some))

    @cached_property
    def teacher(self) -> Parser:
        shown = self._repeated(self.corpus.sentences, samples.TEACHER, self.recipe.teacher_repeats)
        teacher = Parser(self.recipe.teacher, self.recipe.teacher_layers)
        freeze(teacher.encoder, self.recipe.frozen_layers)
        fine_tune(
            teacher, list(map(Sample, shown)), TEACHER_RATE, TEACHER_BATCH_TOKENS, self.folder / "teacher.pt"
        )
        return teacher

    def teacher_figures(self) -> dict[str, Estimate]:
        return self._kept("figures", dict[str, Estimate], lambda: f1_by_set(self.sources, self.teacher.parse))

    @cached_property
    def parsed(self) -> list[Sentence]:
        """The teacher's parses of unlabelled lines, through which it teaches the student."""
        lines = self.corpus.unlabelled[: self.recipe.parsed]

        def parse() -> list[Sentence]:
            found = self.teacher.parse([line.text for line in lines])
            return [replace(line, opinions=opinions) for line, opinions in zip(lines, found, strict=True)]

        return self._kept(f"parsed-{text_hash(str(lines))}", list[Sentence], parse)

    def student(self) -> Parser:
        sentences = [*self.corpus.sentences, *self.parsed]
        shown = list(samples.masking(self._repeated(sentences, samples.STUDENT, self.recipe.student_repeats)))
        corpora = defaultdict(list)
        for sentence, _ in shown:
            corpora[sentence.source].append(sentence.text)
        student = Parser(self.recipe.student, self.recipe.student_layers)
        student.trim_vocabulary(list(corpora.values()), self.recipe.vocabulary)
        # Named after all that went into it, so that a changed run never resumes an old one.
        fine_tune(student, shown, 2e-4, 700, self.folder / text_hash(f"{self.recipe} {shown}") / "student.pt")
        return student

    def _repeated(
        self, sentences: Sequence[Sentence], counts: samples.Counts, factor: float
    ) -> list[Sentence]:
        return list(samples.repeated(sentences, counts, factor, self.rewritten, self.corpus.names))

    def _kept(self, name: str, shape: type[_Result], work_out: Callable[[], _Result]) -> _Result:
        path, adapter = self.folder / f"{name}.json", TypeAdapter(shape)
        if not path.exists():
            content = adapter.dump_json(work_out())
            self.folder.mkdir(parents=True, exist_ok=True)
            in_main_process(lambda: write_atomically(path, content))
        return adapter.validate_json(path.read_bytes())
