"""The stages from data to a tagger. Each is done when first needed, and resumes from the work folder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from localguard.detectors.acrostic.phrasing import Phrasing
from training.acrostic.counting import count_phrasing
from training.acrostic.fitting import Loss, export_tagger, train_tagger
from training.acrostic.material import Material, gather
from training.common.processes import in_main_process
from training.data.corpus import Sources, load_corpus
from training.data.rows import text_hash


@dataclass(frozen=True)
class Recipe:
    # How many made poems the tagger sees, each once.
    poems: int = 360_000
    # Of the table of counts, at two bytes each.
    slots: int = 2_050_000


class Run:
    def __init__(self, sources: Sources, recipe: Recipe, work: Path) -> None:
        self.sources, self.recipe, self._work = sources, recipe, work

    @cached_property
    def material(self) -> Material:
        return gather(self.sources, load_corpus(self.sources))

    @cached_property
    def phrasing(self) -> Phrasing:
        poems = [poem.characters for poem in self.material.training.poems]
        return count_phrasing(self.material.counted, poems, self.recipe.slots)

    @cached_property
    def folder(self) -> Path:
        """Named after all that went into it, so that a changed run never resumes an old one."""
        return self._work / f"acrostic-{text_hash(f'{self.recipe} {self.material.counted}')}"

    def write_tagger(self, loss: Loss, folder: Path) -> None:
        checkpoint = self.folder / f"{loss.__name__}.pt"
        network = train_tagger(self.material.training, self.phrasing, loss, self.recipe.poems, checkpoint)
        in_main_process(lambda: export_tagger(network, self.phrasing, folder))
