"""From data to a shipped model, in one command."""

from pathlib import Path

import click

from training.common.options import data_command, out_option, recipe_options
from training.data.corpus import Sources
from training.spam.build import build
from training.spam.recipe import Recipe


@data_command
@out_option
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, recipe: Recipe) -> None:
    """Train the teacher and the student, export to int8, fit the thresholds and write the model card.

    Run it again to resume. training/spam/recipe.py explains the recipe's options.
    """
    build(sources, recipe, work, out)
    click.echo(f"Wrote {out / 'spam'}")


if __name__ == "__main__":
    main()
