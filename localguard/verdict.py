"""What the detectors found in an item, and whether the viewer's settings hide it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from localguard.categories import DEFAULT_LEVELS
from localguard.item import BadItem, Item
from localguard.text import Span


class Finding(NamedTuple):
    category: str
    # The lowest level at which it applies.
    level: int
    source: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    levels: Mapping[str, int] = field(default_factory=DEFAULT_LEVELS.copy)

    def hides(self, finding: Finding) -> bool:
        return self.enabled and self.levels.get(finding.category, 0) >= finding.level


@dataclass(slots=True)
class Verdict:
    item: Item | BadItem
    hide: bool = False
    findings: tuple[Finding, ...] = ()
    scores: Mapping[str, float] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "id": self.item.id,
            "text": self.item.text,
            "hide": self.hide,
            "findings": [finding._asdict() for finding in self.findings],
            "scores": self.scores,
        }
        if isinstance(self.item, BadItem):
            fields["error"] = self.item.error
        elif self.item.time is not None:
            fields["time"] = self.item.time
        return fields
