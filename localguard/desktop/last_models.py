"""The `--models` and `--device` of the last launch, for the launches that have no command line to say so."""

import json
from pathlib import Path

from pydantic import BaseModel

from localguard.core.resources import MODELS
from localguard.inference.device import Choice
from localguard.storage.files import write_atomically
from localguard.system.state import state_file, state_folder

_FILE = "models.json"


class _Saved(BaseModel):
    # None for the shipped ones, which move with the program.
    folder: Path | None = None
    device: Choice = "auto"


def last_models() -> tuple[Path, Choice]:
    try:
        saved = _Saved.model_validate(json.loads((state_folder() / _FILE).read_bytes()))
    except (OSError, ValueError):
        saved = _Saved()
    return saved.folder or MODELS, saved.device


def remember_models(folder: Path, device: Choice) -> None:
    if (folder, device) != last_models():
        saved = {"folder": None if folder == MODELS else str(folder), "device": device}
        write_atomically(state_file(_FILE), json.dumps(saved).encode())
