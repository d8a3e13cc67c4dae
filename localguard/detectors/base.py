"""The one shape that every detector has."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from localguard.core.cache import LruCache
from localguard.core.categories import NO_LEVEL
from localguard.core.context import Context
from localguard.core.finding import Finding, Line, Merge
from localguard.core.item import Item
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.inference.model_slot import ModelSlot
from localguard.rules.ruleset import RuleSet
from localguard.text.spans import Span


class Timeouts(NamedTuple):
    """The seconds that the slow parts get. A line that they do not reach gets a pending verdict."""

    # Counted from the start of the request, so a large one leaves the transformers no time at all.
    transformers: float = math.inf
    regexes: float = math.inf


@dataclass(frozen=True)
class Request:
    """What all lines of a batch share."""

    settings: Settings
    context: Context
    policy: Policy
    rules: RuleSet
    timeouts: Timeouts
    started: float = field(default_factory=time.monotonic)

    @property
    def deadline(self) -> float:
        """On `time.monotonic`."""
        return self.started + self.timeouts.transformers


class Detection(NamedTuple):
    """What one detector has to say of one line. The fields are those of `Line`."""

    findings: tuple[Finding, ...] = ()
    # Earlier findings that this detector knows better than.
    withdrawn: tuple[Finding, ...] = ()
    scores: Sequence[float] = ()
    severity: float | None = None
    is_pending: bool = False
    allowed_by: int | None = None
    in_crowd: bool = False
    is_subtitle: bool = False
    merge: Merge | None = None

    def add_to(self, line: Line) -> None:
        """A category keeps one detector's findings: the surer, or else the earlier."""
        findings, withdrawn, scores, severity, is_pending, allowed_by, in_crowd, is_subtitle, merge = self
        if not line.findings:
            line.findings = findings
        elif findings or withdrawn:
            kept = [each for each in line.findings if each not in withdrawn]
            levels = {each.category: each.level for each in kept}
            surer = [each for each in findings if each.level < levels.get(each.category, NO_LEVEL)]
            replaced = {each.category for each in surer}
            line.findings = (*(each for each in kept if each.category not in replaced), *surer)
        if merge:
            line.merge = merge
        if scores:
            line.scores = scores
        if severity is not None:
            line.severity = severity
        if allowed_by is not None:
            line.allowed_by = allowed_by
        if is_pending or in_crowd or is_subtitle:
            line.is_pending |= is_pending
            line.in_crowd |= in_crowd
            line.is_subtitle |= is_subtitle


PENDING = Detection(is_pending=True)
Detections = Iterable[tuple[Line, Detection]]


class Detector:
    name: ClassVar[str]
    categories: ClassVar[tuple[str, ...]]
    # One that does not may run while the detectors before it are still at work on other threads.
    reads_findings: ClassVar[bool] = False
    model: ModelSlot[Any] | None = None

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        """The lines that are worth a look. It must be cheap, since it sees them all."""
        return lines

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        """Takes what the gate passed. A line of which there is nothing to say may be left out."""
        return [(line, Detection((found,))) for line in lines if (found := self.find(line, request))]

    def find(self, line: Line, request: Request) -> Finding | None:
        """All that a detector needs if it reads one line at a time. Any other has its own `detect`."""
        raise NotImplementedError

    def explain(self, findings: Sequence[tuple[Item, Finding]]) -> Sequence[tuple[Span, ...]]:
        """The words behind each of the findings that name this detector in `explained_by`."""
        raise NotImplementedError


def text_cache(lines: int) -> LruCache[Any, Any]:
    """For keys that start with a text. It holds about so many ordinary lines, and fewer long ones."""
    return LruCache(lines, lambda key: 1 + len(key[0]) // 200)
