"""From data to the opinion parser's folder."""

from collections.abc import Sequence
from pathlib import Path

import click

from localguard.detectors.opinion.model import OpinionModel
from training.common.export import save_thresholds
from training.common.processes import in_main_process
from training.data.corpus import Sources
from training.opinions.card import write_card
from training.opinions.cases import fit_thresholds
from training.opinions.export import export_student
from training.opinions.recipe import Recipe
from training.opinions.run import Run


def build(sources: Sources, recipe: Recipe, work: Path, out: Path, licensed: Sequence[Path] = ()) -> None:
    run, folder = Run(sources, recipe, work, licensed), out / "opinions"
    for name, figure in run.teacher_figures().items():
        click.echo(f"The teacher's F1 on {name}: {figure.value:.3f}")
    student = run.student()

    def write() -> None:
        export_student(student, folder)
        thresholds = fit_thresholds(run.corpus.held_out, run.corpus.names, OpinionModel(folder))
        save_thresholds(thresholds, folder)
        write_card(run, folder)

    in_main_process(write)
