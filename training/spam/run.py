"""The stages from data to student. Each is done when first needed, and resumes from the work folder."""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from localguard.core.categories import HOSTILE, LEARNED
from localguard.detectors.spam.features import Vocabulary
from training.common.encoders import load_encoder
from training.common.loop import keep_freed_memory
from training.common.processes import in_main_process
from training.common.teacher_scores import TeacherScores
from training.data.characters import read_parts
from training.data.corpus import Corpus, Sources, load_corpus
from training.data.disguise import Disguiser
from training.data.rows import Floats, Row, targets, text_hash
from training.offense import run as offense
from training.offense.network import Classifier, shipped_student
from training.spam.cells import Architecture
from training.spam.distil import train_student
from training.spam.ensemble import Ensemble
from training.spam.linear import LinearModel
from training.spam.network import WIDTH, Embeddings, Student
from training.spam.recipe import SHIPPED_SECOND_STAGE, Recipe
from training.spam.samples import Samples
from training.spam.search import search
from training.spam.teacher import MAX_TOKENS, Teacher, train_teacher
from training.spam.vocabulary import build_vocabulary, shape_table

# The linear model's logit from which a harmless line is worth the teacher's time.
_HARD_FROM = -2.8
_WEIGHED_LINES = 10_000


class Run:
    """The teacher and the architecture are kept when data is added; a student starts again."""

    def __init__(self, sources: Sources, recipe: Recipe, work: Path) -> None:
        keep_freed_memory()
        self.sources, self.recipe = sources, recipe
        self.folder = (
            work / f"spam-{text_hash(f'{recipe.teacher} {recipe.teacher_layers} {recipe.teacher_tokens}')}"
        )

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.sources)

    @cached_property
    def rows(self) -> list[Row]:
        return self.corpus.labelled + self.corpus.unlabelled

    @cached_property
    def linear(self) -> LinearModel:
        return LinearModel(self.corpus.labelled)

    @cached_property
    def teacher(self) -> Teacher:
        hard = _suspicion(self._linear_logits[: len(self.corpus.labelled)]) > _HARD_FROM
        if self.recipe.learns_from_second_stage:
            trained = self.second_stage()
            teacher = Teacher(trained.tokenizer, trained.encoder)
            answers = {name: value[: len(LEARNED)] for name, value in trained.head.state_dict().items()}
            teacher.probes[-1].load_state_dict(answers)
        else:
            teacher = Teacher(*load_encoder(self.recipe.teacher, self.recipe.teacher_layers))
        return train_teacher(
            teacher, self.corpus.labelled, hard.tolist(), self.recipe, self.folder / "teacher.pt"
        )

    def second_stage(self) -> Classifier:
        if self.recipe.teacher == SHIPPED_SECOND_STAGE:
            return shipped_student()
        # `training.offense` finds it trained afterwards, and only exports it.
        return offense.Run(self.sources, offense.Recipe(), self.folder.parent).student()

    def bert_logits(self, texts: Sequence[str]) -> Floats:
        """[texts, layers, categories]."""
        self._bert_scores.complete(texts, lambda: self.teacher)
        return self._bert_scores.logits(texts)

    @cached_property
    def ensemble(self) -> Ensemble:
        rows = random.Random(0).sample(self.corpus.held_out, min(_WEIGHED_LINES, len(self.corpus.held_out)))
        return Ensemble(rows, self.bert_logits(_texts(rows))[:, -1], self.linear.logits(_texts(rows)))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return build_vocabulary(self._counts, self.recipe.ngram_buckets)

    def teacher_logits(self) -> tuple[Floats, Floats]:
        """For each row, the ensemble's and those of BERT's probes."""
        linear = self._linear_logits
        by_suspicion = (self.rows[index] for index in np.argsort(-_suspicion(linear), kind="stable"))
        wanted = [row for row in by_suspicion if row.is_real and len(row.normalised) < MAX_TOKENS]
        self.bert_logits(_texts(wanted[: self.recipe.teacher_lines]))
        bert = self._bert_scores.logits(_texts(self.rows))
        return self.ensemble.logits(bert[:, -1], linear), bert

    @cached_property
    def samples(self) -> Samples:
        logits, bert = self.teacher_logits()
        # Lines from elsewhere are too long for the teacher's time, and keep their own labels.
        logits[[not row.is_real for row in self.rows]] = np.nan
        disguiser = Disguiser(self.corpus.labelled, self.sources.upstream)
        return Samples(self.rows, self.vocabulary, disguiser, logits, bert)

    @cached_property
    def architecture(self) -> Architecture:
        path = self.folder / "architecture.json"
        if not path.exists():
            found = search(
                self.embeddings(), self.samples, self.recipe.search_share, self._checkpoint("search")
            )
            in_main_process(lambda: path.write_text(found.model_dump_json(), encoding="utf-8"))
        return Architecture.load(path)

    def student(self) -> Student:
        architecture = self.architecture
        student = Student(self.embeddings(), architecture)
        self.train("student", student, self.samples, self.recipe.epochs)
        self.train("polish", student, replace(self.samples, polishing=True), 1)
        return student

    def train(self, name: str, model: nn.Module, samples: Samples, epochs: int) -> None:
        train_student(model, samples, epochs, self._checkpoint(name, epochs, model))

    def embeddings(self) -> Embeddings:
        start, shapes = (
            self._teacher_embeddings,
            shape_table(self.vocabulary, read_parts(self.sources.upstream)),
        )
        torch.manual_seed(0)
        return Embeddings(self.vocabulary, shapes, start)

    @cached_property
    def _teacher_embeddings(self) -> Tensor:
        """The teacher's character vectors along their main axes; zero where it has none."""
        numbers = self.teacher.tokenizer.get_vocab()
        known = [
            (row, numbers[text])
            for row, text in enumerate(self.vocabulary.rows)
            if len(text) == 1 and text in numbers
        ]
        vectors = (
            self.teacher.encoder.get_input_embeddings().weight.detach().cpu()[[number for _, number in known]]
        )
        vectors = vectors - vectors.mean(0)
        reduced = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:WIDTH].T
        start = torch.zeros(len(self.vocabulary.rows), WIDTH)
        start[[row for row, _ in known], : reduced.shape[1]] = 0.7 * reduced / reduced.std()
        return start

    @cached_property
    def _linear_logits(self) -> Floats:
        return self.linear.logits(_texts(self.rows))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter("".join(_texts(self.rows)))

    @cached_property
    def _bert_scores(self) -> TeacherScores:
        return TeacherScores(self.folder / "scores")

    def _checkpoint(self, name: str, *settings: object) -> Path:
        """Named after all that went into it, so that a changed run never resumes an old one."""
        digest = hashlib.sha256(f"{self.recipe} {settings} {_texts(self.rows)}".encode())
        digest.update(targets(self.rows).tobytes())
        return self.folder / digest.hexdigest()[:12] / f"{name}.pt"


def _suspicion(logits: Floats) -> Floats:
    """Hostility is what the linear model is worst at."""
    return np.maximum(logits[:, HOSTILE].max(1), logits.max(1) - 2)


def _texts(rows: Sequence[Row]) -> list[str]:
    return [row.normalised for row in rows]
