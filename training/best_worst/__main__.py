"""Best-Worst Scaling for your own items."""

from collections.abc import Sequence
from pathlib import Path

import click

from localguard.formats.lines import read_lines
from training.best_worst.scaling import make_tuples, scores, split_half_reliability
from training.best_worst.sheets import COLUMNS, read_choices, write_sheet
from training.common.options import telling_errors

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


def _new_file(_context: click.Context, _option: click.Parameter, path: Path) -> Path:
    if path.exists():
        raise click.BadParameter(f"{path} exists, and may hold somebody's choices. Name a new file.")
    return path


_out = click.option(
    "--out", required=True, type=click.Path(path_type=Path), callback=_new_file, help="A new CSV file."
)


@click.group()
def main() -> None:
    """Make 4-tuples, have the best and the worst of each chosen, and score the items."""


@main.command()
@click.argument("items", type=_INPUT)
@_out
@click.option("--seed", default=0, show_default=True)
@telling_errors
def tuples(items: Path, out: Path, seed: int) -> None:
    """Make a sheet of 4-tuples from ITEMS, a text file with one item a line."""
    made = make_tuples(filter(None, map(str.strip, _lines(items))), seed)
    write_sheet(out, COLUMNS, ((*each, "", "") for each in made))
    click.echo(f"Wrote {len(made):,} tuples. Copy an item into {' and one into '.join(COLUMNS[-2:])}.")


@main.command()
@click.argument("sheets", nargs=-1, required=True, type=_INPUT)
@_out
@click.option(
    "--skip", multiple=True, help="An item that gets no score, such as a quality check. Repeatable."
)
@telling_errors
def score(sheets: Sequence[Path], out: Path, skip: Sequence[str]) -> None:
    """Score the items of filled-in SHEETS from -1 to 1, and give the split-half reliability."""
    choices = [choice for path in sheets for choice in read_choices(_lines(path), str(path))]
    ranked = sorted(scores(choices, skip).items(), key=lambda entry: (-entry[1], entry[0]))
    write_sheet(out, ("Item", "Score"), ((item, round(value, 3)) for item, value in ranked))
    click.echo(f"Scored {len(ranked):,} items from {len(choices):,} choices.")
    if reliability := split_half_reliability(choices, skip):
        click.echo("Split-half reliability: Pearson r {:.3f}, Spearman's rho {:.3f}.".format(*reliability))
    else:
        click.echo("Split-half reliability needs tuples that were judged at least twice.")


def _lines(path: Path) -> list[str]:
    with path.open("rb") as file:
        return list(read_lines(file, str(path)))


if __name__ == "__main__":
    main()
