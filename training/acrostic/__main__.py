"""From data to a shipped tagger, in one command."""

from pathlib import Path

import click

from training.acrostic.build import build
from training.acrostic.run import Recipe
from training.common.options import data_command, out_option, recipe_options
from training.data.corpus import Sources


@data_command
@out_option
@recipe_options(Recipe)
def main(sources: Sources, work: Path, out: Path, recipe: Recipe) -> None:
    """Train the BiLSTM-CRF, export it to int8, fit the thresholds and write the model card.

    --out must hold the small model, which judges the messages. Run it again to resume.
    """
    build(sources, recipe, work, out)
    click.echo(f"Wrote {out / 'acrostic'}")


if __name__ == "__main__":
    main()
