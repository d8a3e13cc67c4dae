"""What the detectors found in an item, and whether the viewer's settings hide it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from localguard.categories import DEFAULT_LEVELS, LEARNED
from localguard.item import BadItem, Item
from localguard.opinions.opinion import Opinion
from localguard.settings import Comments, Override, ProtectedName
from localguard.text import Span


class Finding(NamedTuple):
    category: str
    # The lowest level at which it applies.
    level: int
    source: str
    spans: tuple[Span, ...] = ()
    rule: int | None = None
    rule_type: str | None = None
    message: str | None = None
    opinion: Opinion | None = None
    # Set while the span is the whole line: how the words behind the finding can be found.
    narrowed_by: Literal["blanking", "clauses"] | None = None

    def as_json(self) -> dict[str, Any]:
        fields = {
            name: value for name, value in zip(self._fields[:-1], self, strict=False) if value is not None
        }
        return fields | {"opinion": self.opinion._asdict()} if self.opinion else fields


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    levels: Mapping[str, int] = field(default_factory=DEFAULT_LEVELS.copy)
    comments: Comments = "fold"
    overrides: tuple[Override, ...] = ()
    names: tuple[ProtectedName, ...] = ()

    def on_page(self, uploader: str | None, series: str | None) -> "Settings":
        """With the uploader's levels on top of the general ones, and the series' on top of those."""
        levels = dict(self.levels)
        for page in (("uploader", uploader), ("series", series)):
            for override in self.overrides:
                if (override.scope, override.id) == page:
                    levels.update(override.levels)
        return replace(self, levels=levels)

    def as_json(self) -> dict[str, Any]:
        return {
            "enabled": self.enabled,
            "levels": self.levels,
            "comments": self.comments,
            "overrides": [override.model_dump() for override in self.overrides],
        }

    def hides(self, finding: Finding) -> bool:
        return self.enabled and self.levels.get(finding.category, 0) >= finding.level


@dataclass(slots=True)
class Verdict:
    item: Item | BadItem
    hide: bool = False
    findings: tuple[Finding, ...] = ()
    # In the order of `LEARNED`.
    chances: Sequence[float] = ()
    severity: float | None = None
    # There was no time to finish with the text, so asking again may change the verdict.
    is_pending: bool = False
    allowed_by: int | None = None
    own: bool = False

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(LEARNED, self.chances, strict=False))

    def as_json(self) -> dict[str, Any]:
        item = self.item
        fields: dict[str, Any] = {
            "id": item.id,
            "text": item.text,
            "hide": self.hide,
            "findings": [finding.as_json() for finding in self.findings] if self.findings else [],
            "scores": self.scores,
        }
        if isinstance(item, BadItem):
            fields["error"] = item.error
            return fields
        if item.time is not None:
            fields["time"] = item.time
        if item.sender != "":
            fields["sender"] = item.sender
        if self.severity is not None:
            fields["severity"] = self.severity
        if self.allowed_by is not None:
            fields["allowed_by"] = self.allowed_by
        if self.own:
            fields["own"] = True
        return fields
