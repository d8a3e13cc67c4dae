"""The detectors' models, from one folder and on one device."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot


class Models:
    def __init__(self, folder: Path, device: Device, slots: Sequence[ModelSlot[Any]]) -> None:
        self.folder, self.device, self.slots = folder, device, slots

    def load_ahead(self) -> None:
        """All that default settings need, so that no line waits for it."""
        for slot in self.slots:
            if not slot.is_lazy:
                slot.get()

    def fingerprint(self) -> str:
        """Changes with any file that a verdict depends on. Reading them all would delay the start."""
        files = sorted(path for path in self.folder.glob("*/*") if path.is_file() and path.suffix != ".md")
        marks = [(path.parts[-2:], path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return hashlib.sha256(ascii((marks, self.device.state.name)).encode()).hexdigest()[:12]

    def as_json(self) -> dict[str, Any]:
        return {
            "device": self.device.state._asdict(),
            "models": [slot.as_json() for slot in self.slots],
            "categories_off": [name for slot in self.slots if slot.problem for name in slot.categories],
        }
