"""From data to a shipped model, in one command."""

from pathlib import Path
from typing import Any

import click

from training.data.corpus import Sources
from training.options import data_command, recipe_options
from training.spam.card import write_card
from training.spam.recipe import Recipe
from training.spam.run import Run
from training.spam.ship import ship


@data_command
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, **recipe: Any) -> None:
    """Train the teacher and the student, export to int8, fit the thresholds and write the model card.

    Run it again to resume. docs/training.md explains the recipe's options.
    """
    run, folder = Run(sources, Recipe(**recipe), work), out / "spam"
    student = run.student()
    ship(student, run.vocabulary, run.rows, run.corpus.held_out, folder)
    (folder / "architecture.json").write_text(run.architecture.model_dump_json() + "\n", encoding="utf-8")
    write_card(run, student, folder)
    click.echo(f"Wrote {folder}")


if __name__ == "__main__":
    main()
