"""The options that say which models run, and where."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from localguard.core.resources import MODELS
from localguard.inference.device import Choice, Device
from localguard.inference.memory import prepare_for_judging
from localguard.pipeline import Pipeline

_DEVICE = {"type": click.Choice(get_args(Choice), case_sensitive=False)}
_FOLDER = {"type": click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)}


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """They may stand before the command's name too, or with none."""

    def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
        if value is not None:
            context.meta[f"localguard.{option.name}"] = value

    for name, help_text, kind in (
        ("--models", "A folder of models that you built, in place of the shipped ones.", _FOLDER),
        (
            "--device",
            "auto, the default, takes CUDA where it works, and otherwise the CPU.",
            _DEVICE,
        ),
    ):
        command = click.option(name, help=help_text, expose_value=False, callback=remember, **kind)(command)
    return command


def chosen_options(folder: Path = MODELS, device: Choice = "auto") -> tuple[Path, Choice]:
    """The arguments stand in for options that were not given."""
    chosen = click.get_current_context().meta
    return chosen.get("localguard.models", folder), chosen.get("localguard.device", device)


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives `command` the argument `pipeline`."""

    @functools.wraps(command)
    def with_pipeline(**arguments: Any) -> None:
        prepare_for_judging()
        folder, device = chosen_options()
        command(pipeline=Pipeline(folder, Device(device)), **arguments)

    return shared_options(with_pipeline)
