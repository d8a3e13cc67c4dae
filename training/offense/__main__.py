"""From data to a shipped model, in one command."""

from pathlib import Path

import click

from training.common.options import data_command, out_option, recipe_options
from training.data.corpus import Sources
from training.offense.build import build
from training.offense.recipe import Recipe


@data_command
@out_option
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, recipe: Recipe) -> None:
    """Train mBERT and its student, export to int8, fit the thresholds and write the model card.

    --out must hold the small model, with which this one judges. Run it again to resume.
    """
    build(sources, recipe, work, out)
    click.echo(f"Wrote {out / 'offense'}")


if __name__ == "__main__":
    main()
