"""Finds and loads the files that ship with the package."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from localguard.core.errors import ModelError
from localguard.core.messages import Message

Model = TypeVar("Model")

_PACKAGE = Path(__file__).resolve().parents[1]
MODELS = _PACKAGE / "models"


def extension_folder() -> Path:
    """Inside an installed package; beside the package in a checkout."""
    installed = _PACKAGE / "extension"
    return installed if installed.is_dir() else _PACKAGE.parent / "extension"


def load_model(load: Callable[[Path], Model], folder: Path) -> Model:
    try:
        return load(folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        advice = (
            Message("Install LocalGuard again")
            if folder.is_relative_to(MODELS)
            else Message("Check --models")
        )
        raise ModelError(
            Message(
                "The model in {folder} does not load ({cause}). {advice}.",
                folder=folder,
                cause=error,
                advice=advice,
            )
        ) from error
