"""A twin of the small model that never saw the set-aside comments. The shipped one learned them by heart."""

from functools import cached_property
from pathlib import Path

import numpy as np

from localguard.detectors.spam.scorer import SpamScorer
from training.data.corpus import Sources
from training.data.rows import Floats
from training.spam.cells import Architecture
from training.spam.recipe import Recipe
from training.spam.run import Run
from training.spam.ship import ship
from training.spam.teacher import Teacher


class _Copying(Run):
    """The shipped model's scores of all other lines stand in for the teacher's, which take hours to get."""

    def __init__(self, sources: Sources, work: Path, original: Path) -> None:
        super().__init__(sources, Recipe(teacher_layers=1, teacher_epochs=0, epochs=2), work)
        self._original = original

    @cached_property
    def teacher(self) -> Teacher:
        """Only its character vectors are used."""
        return Teacher(self.recipe.teacher, self.recipe.teacher_layers)

    @cached_property
    def architecture(self) -> Architecture:
        return Architecture.load(self._original / "architecture.json")

    def teacher_logits(self) -> tuple[Floats, Floats]:
        logits = SpamScorer(self._original).log_odds([row.normalised for row in self.rows]).astype(np.float32)
        return logits, np.full_like(logits[:, None], np.nan)


def make_twin(sources: Sources, work: Path, original: Path) -> Path:
    """Returns its folder."""
    run = _Copying(sources, work, original)
    folder = run.folder / "twin" / "spam"
    if not (folder / "thresholds.json").exists():
        ship(run.student(), run.vocabulary, run.rows, run.corpus.held_out, folder)
    return folder
