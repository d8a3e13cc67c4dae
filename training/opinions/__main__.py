"""From data to a shipped model, in one command."""

from collections.abc import Sequence
from pathlib import Path

import click

from training.common.options import data_command, out_option, recipe_options
from training.data.corpus import Sources
from training.opinions.build import build
from training.opinions.recipe import Recipe


@data_command
@out_option
@recipe_options(Recipe)
@click.option(
    "--licensed",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A further train.json in SemEval's format for the teacher, such as MPQA's. Repeatable.",
)
def main(sources: Sources, work: Path, out: Path, licensed: Sequence[Path], recipe: Recipe) -> None:
    """Train XLM-R and its student, export to int8, fit the thresholds and write the model card.

    Run it again to resume.
    """
    build(sources, recipe, work, out, licensed)
    click.echo(f"Wrote {out / 'opinions'}")


if __name__ == "__main__":
    main()
