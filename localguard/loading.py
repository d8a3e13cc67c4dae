"""The four models of one folder, on one device."""

import hashlib
from pathlib import Path
from typing import Any

from localguard.core.categories import LEARNED
from localguard.detectors.acrostic.detector import AcrosticDetector
from localguard.detectors.offense.detector import OffenseDetector
from localguard.detectors.opinion.detector import SnipingJudge
from localguard.detectors.spam.detector import NoSpamDetector, SmallDetector, SpamDetector
from localguard.inference.device import Device
from localguard.inference.model_slot import ModelSlot


class Models:
    def __init__(self, folder: Path, device: Device) -> None:
        self.folder, self.device = folder, device
        self.spam = ModelSlot(folder / "spam", lambda at: SpamDetector(at, device), LEARNED)
        self.offense = ModelSlot(
            folder / "offense", lambda at: OffenseDetector.load(at, self.small, device), ()
        )
        self.acrostic = ModelSlot(
            folder / "acrostic", lambda at: AcrosticDetector(at, self.small, device), ("acrostic",)
        )
        self.opinions = ModelSlot(folder / "opinions", lambda at: SnipingJudge(at, device), ("negativity",))
        self.slots: tuple[ModelSlot[Any], ...] = (self.spam, self.offense, self.acrostic, self.opinions)

    @property
    def small(self) -> SmallDetector:
        return self.spam.get() or NoSpamDetector()

    def load_ahead(self) -> None:
        """All that default settings need, so that no line waits for it."""
        for slot in (self.spam, self.offense, self.acrostic):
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
