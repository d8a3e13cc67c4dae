"""What the detectors find. These are facts: whether a line is hidden is the policy's to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from localguard.core.item import Item
from localguard.core.opinion import Opinion
from localguard.text.normalisation import original_spans, own_words
from localguard.text.spans import Span

_NO_DETAILS = (None,) * 4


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
        fields = {"category": self.category, "level": self.level, "source": self.source, "spans": self.spans}
        if (details := self[4:-1]) == _NO_DETAILS:
            return fields
        fields |= {
            name: each for name, each in zip(self._fields[4:], details, strict=False) if each is not None
        }
        return fields | {"opinion": self.opinion._asdict()} if self.opinion else fields


class Merge(NamedTuple):
    # How many lines the one that is shown stands for, itself included.
    total: int
    is_copy: bool = False
    # For a copy, the id of the line that is shown.
    into: str | int | None = None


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
    merge: Merge | None = None

    def spans(self, *in_normalised: Span) -> tuple[Span, ...]:
        """Where these parts of `normalised` lie in the item's text. Without any, all of its words."""
        text, kind = self.item.text, self.item.kind
        if in_normalised:
            return original_spans(text, kind, in_normalised)
        start, end = own_words(text, kind)
        return ((start, end),) if start < end else ()
