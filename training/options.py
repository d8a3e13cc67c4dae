"""What the training commands share: where the data is, and how a failure is told."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import platformdirs

from localguard.errors import LocalGuardError
from training.data.corpus import Sources
from training.data.upstream import Upstream


def data_command(function: Callable[..., None]) -> click.Command:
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
