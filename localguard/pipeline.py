"""Items in, verdicts out: the one way that the daemon, the command line and the scoring all take."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from localguard.core.context import NO_CONTEXT, Context
from localguard.core.finding import Line
from localguard.core.item import BadItem, Item
from localguard.core.policy import Policy
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.detectors.base import Detections, Detector, Request, Timeouts
from localguard.detectors.registry import build_detectors
from localguard.inference.device import CPU, Device
from localguard.inference.models import Models
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.text.normalisation import normalise

Some = TypeVar("Some", bound=Detector)

_UNHURRIED = Timeouts()


class Pipeline:
    def __init__(self, models: Path = MODELS, device: Device = CPU) -> None:
        self.detectors = build_detectors(models, device)
        self.models = Models(models, device, [each.model for each in self.detectors if each.model])

    def judge(
        self,
        items: Sequence[Item | BadItem],
        settings: Settings,
        context: Context = NO_CONTEXT,
        *,
        rules: RuleSet = NO_RULES,
        timeouts: Timeouts = _UNHURRIED,
        explained: bool = True,
    ) -> list[Verdict]:
        """One verdict an item, in order. Unless `explained`, a model's finding marks its whole line."""
        request = Request(settings, context, Policy(settings, context), rules, timeouts)
        lines = _lines([item for item in items if isinstance(item, Item)], context)
        self._detect(lines, request)
        verdicts = list(map(request.policy.decide, lines))
        if explained:
            self._explain(verdicts, request)
        if len(lines) == len(items):
            return verdicts
        in_order = iter(verdicts)
        return [next(in_order) if isinstance(item, Item) else Verdict(item) for item in items]

    def detector(self, kind: type[Some]) -> Some:
        return next(each for each in self.detectors if isinstance(each, kind))

    def _detect(self, lines: Sequence[Line], request: Request) -> None:
        running: list[Detections] = []
        for detector in self.detectors:
            if detector.reads_findings:
                _collect(running)
            if passed := detector.gate(lines, request):
                running.append(detector.detect(passed, request))
        _collect(running)

    def _explain(self, verdicts: Sequence[Verdict], request: Request) -> None:
        """That takes a dozen more runs of a model, so it comes last, and only for findings that hide."""
        asked = defaultdict(list)
        for verdict in verdicts:
            if verdict.hide and isinstance(item := verdict.item, Item):
                for index, finding in enumerate(verdict.findings):
                    if finding.explained_by and request.policy.hides([finding], item.kind):
                        asked[finding.explained_by].append((verdict, index, (item, finding)))
        for detector in self.detectors:
            if own := asked.get(detector.name):
                answers = detector.explain([question for *_, question in own])
                for (verdict, index, (_, finding)), spans in zip(own, answers, strict=True):
                    narrowed = finding._replace(spans=spans, explained_by=None)
                    verdict.findings = (*verdict.findings[:index], narrowed, *verdict.findings[index + 1 :])


def _lines(items: Sequence[Item], context: Context) -> list[Line]:
    keys = [(item.text, item.kind) for item in items]
    normalised = {key: normalise(*key) for key in dict.fromkeys(keys)}
    if context.title:
        for item in items:
            item.title = item.title or context.title
    return list(map(Line, items, map(normalised.__getitem__, keys)))


def _collect(running: list[Detections]) -> None:
    while running:
        for line, detection in running.pop(0):
            detection.add_to(line)
