"""What the detectors find. These are facts: whether a line is hidden is the policy's to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from localguard.core.item import Item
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
    # Set while the span is the whole line: the detector that can find the words behind the finding.
    explained_by: str | None = None

    def as_json(self) -> dict[str, Any]:
        fields = {
            name: value for name, value in zip(self._fields[:-1], self, strict=False) if value is not None
        }
        return fields | {"opinion": self.opinion._asdict()} if self.opinion else fields


@dataclass(slots=True)
class Line:
    """An item on its way through the detectors, with all that is known of it so far."""

    item: Item
    normalised: str
    findings: tuple[Finding, ...] = ()
    # Probabilities, in the order of `LEARNED`. Empty without the first stage's model.
    scores: Sequence[float] = ()
    severity: float | None = None
    # A detector ran out of time, so asking again may change the verdict.
    is_pending: bool = False
    # The id of an allow rule that matches.
    allowed_by: int | None = None
    # Many people post these words together.
    in_crowd: bool = False
    # One of a run of lines with which a viewer subtitles the video.
    is_subtitle: bool = False
