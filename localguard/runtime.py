"""Opens ONNX models, and finds the files that ship with the package."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import onnxruntime

from localguard.errors import ModelError

Model = TypeVar("Model")

_PACKAGE = Path(__file__).resolve().parent
MODELS = _PACKAGE / "models"


def extension_folder() -> Path:
    """Inside an installed package; beside the package in a checkout."""
    installed = _PACKAGE / "extension"
    return installed if installed.is_dir() else _PACKAGE.parent / "extension"


def worker_count() -> int:
    """Video playback comes first, so it keeps a core where there are more than two."""
    cores = os.cpu_count() or 1
    return min(4, cores - (cores > 2))


def load_model(load: Callable[[Path], Model], folder: Path) -> Model:
    try:
        return load(folder)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelError(
            f"The model in {folder} does not load ({error}). Install LocalGuard again."
        ) from error


def open_session(model: Path) -> onnxruntime.InferenceSession:
    # On Windows its events take another way, which the variable in `__init__.py` may not close.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Batches are too small to share between threads; callers run several at once instead.
    options.intra_op_num_threads = 1
    # Every batch has another shape, so plans kept by shape would only pile up.
    options.enable_mem_pattern = False
    # Bytes, because native loaders stumble over Chinese folder names on Windows.
    return onnxruntime.InferenceSession(model.read_bytes(), options, providers=["CPUExecutionProvider"])


def models_fingerprint(models: Path = MODELS) -> str:
    """Changes with any file that a verdict depends on."""
    digest = hashlib.sha256()
    for path in sorted(path for path in models.glob("*/*") if path.suffix != ".md"):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
