"""Builds all four models by the public recipe."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from training.acrostic import build as acrostic
from training.common.options import data_command, recipe_options
from training.common.public import public_recipe
from training.data.corpus import Sources
from training.offense import build as offense
from training.opinions import build as opinions
from training.spam import build as spam

# The second's and third's thresholds are fitted to the first.
_BUILDERS = {"spam": spam, "offense": offense, "acrostic": acrostic, "opinions": opinions}


@data_command
@click.argument("danmaku", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="For `localguard --models`.",
)
@recipe_options(spam.Recipe, "spam")
@recipe_options(offense.Recipe, "offense")
@recipe_options(acrostic.Recipe, "acrostic")
@recipe_options(opinions.Recipe, "opinions")
def main(sources: Sources, work: Path, danmaku: Sequence[Path], out: Path, **recipes: Any) -> None:
    """Build the four int8 models from the public sets, our written examples and your DANMAKU files.

    Of --data, only the mirror of the research sets is read. Run it again to resume.
    """
    sources, work = public_recipe(sources, work, danmaku)
    recipes["spam"] = recipes["spam"].for_public_data()
    for name, builder in _BUILDERS.items():
        builder.build(sources, recipes[name], work, out)
    click.echo(f'Done. Use them with: localguard --models "{out}"')


if __name__ == "__main__":
    main()
