"""What the training commands share: where the data is, and how a failure is told."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
import platformdirs

from localguard.errors import LocalGuardError
from localguard.runtime import MODELS
from training.data.corpus import Sources
from training.data.upstream import Upstream

Command = Callable[..., None]


def data_command(function: Command) -> click.Command:
    """Makes a command that is called with `sources` and `work`."""

    @click.option(
        "--data",
        envvar="LOCALGUARD_DATA",
        show_envvar=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder with bilibili/, and perhaps a mirror of the research sets in upstream/.",
    )
    @click.option(
        "--labelled",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your own labelled JSON Lines. Repeatable.",
    )
    @click.option(
        "--work",
        default=platformdirs.user_cache_path("LocalGuard", appauthor=False) / "training",
        type=click.Path(file_okay=False, path_type=Path),
        help="Downloads and checkpoints. By default in your cache folder.",
    )
    @functools.wraps(function)
    def command(data: Path | None, labelled: Sequence[Path], work: Path, **options: Any) -> None:
        upstream = Upstream(work / "upstream", data and data / "upstream")
        try:
            function(sources=Sources(upstream, data and data / "bilibili", labelled), work=work, **options)
        except LocalGuardError as error:
            raise click.UsageError(str(error)) from None

    return click.command()(command)


def recipe_options(recipe: type) -> Callable[[Command], Command]:
    """Adds `out`, and an option for each field of the dataclass `recipe`."""

    def decorate(function: Command) -> Command:
        for field in reversed(fields(recipe)):
            name = f"--{field.name.replace('_', '-')}"
            function = click.option(name, default=field.default, show_default=True)(function)
        folder = click.Path(file_okay=False, path_type=Path)
        return click.option("--out", default=MODELS, type=folder, help="By default over the shipped models.")(
            function
        )

    return decorate


def report_options(function: Command) -> Command:
    """Adds `models` and `to_docs`."""
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    models = click.option("--models", default=MODELS, type=folder, help="By default the shipped ones.")
    publish = click.option(
        "--publish", "to_docs", is_flag=True, help="Also write the tables into docs/figures.md."
    )
    return models(publish(function))
