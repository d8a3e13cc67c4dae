"""The answer for one item."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from localguard.core.categories import LEARNED
from localguard.core.finding import Finding
from localguard.core.item import BadItem, Item
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS


@dataclass(slots=True)
class Verdict:
    item: Item | BadItem
    hide: bool = False
    findings: tuple[Finding, ...] = ()
    # In the order of `LEARNED`.
    probabilities: Sequence[float] = ()
    severity: float | None = None
    # There was no time to finish with the text, so asking again may change the verdict.
    is_pending: bool = False
    allowed_by: int | None = None
    own: bool = False
    # How many lines this one stands for.
    count: int = 1
    # For a copy: the id of the line that stands for it, and that line's count.
    merged_into: str | int | None = None
    merged_count: int = 0

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(LEARNED, self.probabilities))  # noqa: B905 (a keyword doubles the time)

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
        if self.count > 1:
            fields["count"] = self.count
        if self.merged_count:
            fields["merged_into"], fields["merged_count"] = self.merged_into, self.merged_count
        if len(item.text) > MAX_JUDGED_CHARACTERS:
            fields["truncated"] = True
        return fields
