"""What the training commands share: where the data is, and how a failure is told."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
import platformdirs

from localguard.core.errors import LocalGuardError
from localguard.core.resources import MODELS
from training.data.corpus import Sources
from training.data.upstream import Upstream

Command = Callable[..., None]


def telling_errors(function: Command) -> Command:
    @functools.wraps(function)
    def command(**options: Any) -> None:
        try:
            function(**options)
        except (LocalGuardError, OSError) as error:
            raise click.UsageError(str(error)) from None

    return command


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
    @telling_errors
    @functools.wraps(function)
    def command(data: Path | None, labelled: Sequence[Path], work: Path, **options: Any) -> None:
        upstream = Upstream(work / "upstream", data and data / "upstream")
        function(sources=Sources(upstream, data and data / "bilibili", labelled), work=work, **options)

    return click.command()(command)


def recipe_options(recipe: type, name: str = "") -> Callable[[Command], Command]:
    """Adds an option for each field of the dataclass `recipe`, and passes them on as one `recipe`.

    A `name` prefixes the options, and is the parameter's name.
    """
    keys = {field.name: f"{name}_{field.name}".lstrip("_") for field in fields(recipe)}

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def command(**options: Any) -> None:
            chosen = recipe(**{field: options.pop(key) for field, key in keys.items()})
            function(**options, **{name or "recipe": chosen})

        for field, key in reversed(keys.items()):
            default = getattr(recipe, field)
            kind = {int: click.IntRange(0), float: click.FloatRange(0)}.get(type(default))
            click.option(f"--{key.replace('_', '-')}", default=default, type=kind, show_default=True)(command)
        return command

    return decorate


def out_option(function: Command) -> Command:
    folder = click.Path(file_okay=False, path_type=Path)
    return click.option("--out", default=MODELS, type=folder, help="By default over the shipped models.")(
        function
    )


def report_options(function: Command) -> Command:
    """Adds `models` and `to_docs`."""
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    models = click.option("--models", default=MODELS, type=folder, help="By default the shipped ones.")
    publish = click.option(
        "--publish", "to_docs", is_flag=True, help="Also write the tables into docs/figures.md."
    )
    return models(publish(function))
