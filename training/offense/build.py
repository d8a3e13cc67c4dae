"""From data to the second stage's folder."""

from pathlib import Path

from localguard.core.resources import load_model
from localguard.detectors.spam.scorer import SpamScorer
from training.common.export import save_thresholds
from training.common.processes import in_main_process
from training.data.corpus import Sources
from training.offense.card import write_card
from training.offense.export import export_student
from training.offense.linear import write_linear
from training.offense.network import Classifier
from training.offense.recipe import Recipe
from training.offense.run import Run
from training.offense.thresholds import fit_thresholds


def build(sources: Sources, recipe: Recipe, work: Path, out: Path) -> None:
    first_stage, run = load_model(SpamScorer, out / "spam"), Run(sources, recipe, work)
    student = run.student()
    in_main_process(lambda: ship(student, run, first_stage, out / "offense"))


def ship(student: Classifier, run: Run, first_stage: SpamScorer, folder: Path) -> None:
    export_student(student, folder)
    write_linear(run.corpus.labelled, run.samples.disguiser, folder)
    thresholds = fit_thresholds(run.corpus.held_out, run.samples.validation, first_stage, folder)
    save_thresholds(thresholds, folder)
    write_card(run, thresholds, folder)
