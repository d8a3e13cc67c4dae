"""Runs the trials that have no result yet, and shows the tables."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

import click

from training.common.loop import keep_freed_memory
from training.common.options import data_command, recipe_options
from training.common.processes import in_main_process
from training.common.tables import show
from training.data.corpus import Sources
from training.experiments.catalogue import EXPERIMENTS
from training.experiments.recipe import Recipe
from training.experiments.trials import PAGE, RESULTS, Results


@data_command
@click.argument("names", nargs=-1, type=click.Choice(list(EXPERIMENTS)))
@click.option("--only", multiple=True, help="Run just the trials that match, such as 'tfidf-*'. Repeatable.")
@click.option("--show", "only_show", is_flag=True, help="Run nothing.")
@click.option(
    "--results",
    "folder",
    default=RESULTS,
    type=click.Path(file_okay=False, path_type=Path),
    help="By default the committed ones. An empty folder repeats every trial.",
)
@click.option("--publish", "to_docs", is_flag=True, help="Also write the tables and plots into its README.")
@recipe_options(Recipe)
def main(
    sources: Sources,
    work: Path,
    names: Sequence[str],
    only: Sequence[str],
    only_show: bool,
    folder: Path,
    to_docs: bool,
    recipe: Recipe,
) -> None:
    """Complete the named experiments, or all of them. Run it again to resume."""
    if recipe != Recipe() and (to_docs or folder.resolve() == RESULTS.resolve()):
        raise click.UsageError(
            "Other sizes must not replace the committed results. Add --results, without --publish."
        )
    keep_freed_memory()
    results, experiments = Results(folder), {name: EXPERIMENTS[name](recipe) for name in names or EXPERIMENTS}
    trials = {trial.name: trial for each in experiments.values() for trial in each.trials}
    for pattern in only:
        if not any(fnmatch(name, pattern) for name in trials):
            raise click.UsageError(f"No trial matches {pattern}. There are: {', '.join(trials)}.")

    def missing() -> list[str]:
        return [name for name, trial in trials.items() if not results.of(trial)]

    for name in () if only_show else missing():
        if any(fnmatch(name, pattern) for pattern in only or "*"):
            click.echo(f"Running {name}", err=True)
            results.add(trials[name], sources, work)

    def report() -> None:
        images = (PAGE.parent if to_docs else work) / "images"
        images.mkdir(parents=True, exist_ok=True)
        for name, experiment in experiments.items():
            show(name, experiment.report(results, images), to_docs, PAGE)
            click.echo()
        click.echo(f"Plots go to {images}. Still to run: {', '.join(missing()) or 'nothing'}.", err=True)

    in_main_process(report)


if __name__ == "__main__":
    main()
