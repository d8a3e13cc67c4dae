"""From data to the distilled mBERT's folder."""

from pathlib import Path

from localguard.core.resources import load_model
from localguard.detectors.offense.model import OffenseModel
from localguard.detectors.spam.scorer import SpamScorer
from training.data.corpus import Sources
from training.export import save_thresholds
from training.offense.card import write_card
from training.offense.export import export_student
from training.offense.recipe import Recipe
from training.offense.run import Run
from training.offense.thresholds import fit_thresholds
from training.processes import in_main_process


def build(sources: Sources, recipe: Recipe, work: Path, out: Path) -> None:
    small, folder = load_model(SpamScorer, out / "spam"), out / "offense"
    run = Run(sources, recipe, work, out)
    student = run.student()

    def write() -> None:
        export_student(student, folder)
        thresholds = fit_thresholds(run.corpus.held_out, run.lessons.validation, small, OffenseModel(folder))
        save_thresholds(thresholds, folder)
        write_card(run, thresholds, folder)

    in_main_process(write)
