"""What the detectors found in an item, and whether the viewer's settings hide it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from localguard.core.categories import LEARNED
from localguard.core.item import BadItem, Item
from localguard.core.opinion import Opinion
from localguard.text.spans import Span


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
    # How many lines this one stands for, once copies are merged.
    count: int = 1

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
