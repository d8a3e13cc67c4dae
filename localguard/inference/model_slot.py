"""Holds one model, which loads when first needed, and whose failure costs only its own categories."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from localguard.core.errors import ModelError
from localguard.core.messages import Message
from localguard.core.resources import load_model
from localguard.inference.memory import release_freed_memory

Model = TypeVar("Model")

_log = logging.getLogger(__name__)


class ModelSlot(Generic[Model]):
    def __init__(
        self,
        folder: Path,
        load: Callable[[Path], Model],
        categories: tuple[str, ...],
        *,
        is_lazy: bool = False,
    ) -> None:
        """`categories` are those that no other model finds. Default settings never need a lazy one."""
        self.folder, self.categories, self.is_lazy = folder, categories, is_lazy
        self.problem: str | None = None
        self._load, self._lock = load, threading.Lock()
        self._model: Model | None = None

    def get(self) -> Model | None:
        with self._lock:
            if self._model is None and self.problem is None:
                try:
                    self._model = load_model(self._load, self.folder)
                except ModelError as error:
                    self.problem = Message("{cause}", cause=error)
                    if self.categories:
                        self.problem = Message(
                            "{cause} Switched off until then: {categories}.",
                            cause=error,
                            categories=", ".join(self.categories),
                        )
                    _log.warning(self.problem)
                release_freed_memory()
            return self._model

    def require(self) -> Model:
        if (model := self.get()) is None:
            raise ModelError(self.problem)
        return model

    def as_json(self) -> dict[str, Any]:
        state = "failed" if self.problem else "not_loaded" if self._model is None else "loaded"
        return {"name": self.folder.name, "state": state, "problem": self.problem}
