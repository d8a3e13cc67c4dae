"""From data to a shipped model, in one command."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from localguard.runtime import MODELS
from training.data.corpus import Sources
from training.options import data_command
from training.spam.card import write_card
from training.spam.recipe import Recipe
from training.spam.run import Run
from training.spam.ship import ship


@click.option(
    "--out",
    default=MODELS,
    type=click.Path(file_okay=False, path_type=Path),
    help="By default over the shipped models.",
)
def _train(sources: Sources, work: Path, out: Path, **recipe: Any) -> None:
    """Train the teacher and the student, export to int8, fit the thresholds and write the model card.

    Run it again to resume. docs/training.md explains the recipe's options.
    """
    run, folder = Run(sources, Recipe(**recipe), work), out / "spam"
    student = run.student()
    ship(student, run.vocabulary, run.rows, run.corpus.held_out, folder)
    (folder / "architecture.json").write_text(run.architecture.model_dump_json() + "\n", encoding="utf-8")
    write_card(run, student, folder)
    click.echo(f"Wrote {folder}")


for _field in reversed(fields(Recipe)):
    _train = click.option(f"--{_field.name.replace('_', '-')}", default=_field.default, show_default=True)(
        _train
    )
main = data_command(_train)

if __name__ == "__main__":
    main()
