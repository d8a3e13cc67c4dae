"""From data to a shipped model, in one command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from localguard.opinions.model import OpinionModel
from training.data.corpus import Sources
from training.opinions.card import write_card
from training.opinions.cases import fit_thresholds
from training.opinions.export import export_student
from training.opinions.recipe import Recipe
from training.opinions.run import Run
from training.options import data_command, recipe_options


@data_command
@recipe_options(Recipe)
@click.option(
    "--licensed",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A further train.json in SemEval's format for the teacher, such as MPQA's. Repeatable.",
)
def main(sources: Sources, work: Path, out: Path, licensed: Sequence[Path], **recipe: Any) -> None:
    """Train XLM-R and its student, export to int8, fit the thresholds and write the model card.

    Run it again to resume.
    """
    run, folder = Run(sources, Recipe(**recipe), work, licensed), out / "opinions"
    for name, figure in run.teacher_figures().items():
        click.echo(f"The teacher's F1 on {name}: {figure.value:.3f}")
    export_student(run.student(), folder)
    thresholds = fit_thresholds(run.lessons.held_out, run.lessons.names, OpinionModel(folder))
    (folder / "thresholds.json").write_text(thresholds.model_dump_json(indent=1) + "\n", encoding="utf-8")
    write_card(run, thresholds, folder)
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
