"""Items in, verdicts out: the one way that the daemon, the command line and the scoring all take."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from localguard.core.item import SCRIPT_MODES, BadItem, Item
from localguard.core.opinion import Opinion
from localguard.core.resources import MODELS
from localguard.core.settings import Settings
from localguard.core.verdict import Verdict
from localguard.detectors.acrostic import detector as acrostic
from localguard.detectors.opinion.detector import NegativityDetector
from localguard.explaining import Explainer
from localguard.inference.device import CPU, Device
from localguard.loading import Models
from localguard.readings import Reader, Reading
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.rules.senders import is_from
from localguard.second_opinions import SecondOpinions
from localguard.stream import Stream, Streams
from localguard.surroundings import findings_among


class Patience(NamedTuple):
    """The seconds that the slow parts get. A text that they do not reach gets a pending verdict."""

    # Counted from the start of the request, so a large one leaves mBERT and XLM-R no time at all.
    transformers: float = math.inf
    regexes: float = math.inf


_UNHURRIED = Patience()


class Pipeline:
    def __init__(self, models: Path = MODELS, device: Device = CPU) -> None:
        self.models = Models(models, device)
        self._reader = Reader(self.models)
        self._second = SecondOpinions(self.models.offense)
        self._negativity = NegativityDetector(self.models.opinions)
        self._explainer = Explainer(self.models)
        self._streams = Streams()

    def judge(
        self,
        items: Sequence[Item | BadItem],
        settings: Settings,
        stream: str | None = None,
        *,
        rules: RuleSet = NO_RULES,
        viewer: str | None = None,
        patience: Patience = _UNHURRIED,
        explained: bool = True,
    ) -> list[Verdict]:
        """One verdict an item, in order. Lines of one `stream` are compared across calls."""
        good = [item for item in items if isinstance(item, Item)]
        readings, late = self._read(good, settings, time.monotonic() + patience.transformers)
        if stream is None:
            found = findings_among(good, readings, Stream(repeats_by_id=False), None)
        else:
            with self._streams.using(stream) as memory:
                found = findings_among(good, readings, memory, time.time())
                memory.keep(good)

        verdicts = [
            Verdict(item, False, findings, reading.scores, reading.severity, is_late)
            for item, reading, findings, is_late in zip(good, readings, found, late, strict=True)
        ]
        deadline = time.monotonic() + patience.regexes
        _try_rules_on_messages(good, readings, verdicts, rules, bool(settings.levels.get("rule")))
        for verdict, ruling in zip(verdicts, rules.blocks(good, deadline), strict=True):
            if ruling.findings or ruling.is_pending:
                verdict.findings += ruling.findings
                verdict.is_pending |= ruling.is_pending
        _decide(good, verdicts, settings, rules, viewer, deadline + patience.regexes)
        if explained:
            self.explain(verdicts, settings)
        if len(good) == len(items):
            return verdicts
        in_order = iter(verdicts)
        return [next(in_order) if isinstance(item, Item) else Verdict(item) for item in items]

    def explain(self, verdicts: Sequence[Verdict], settings: Settings) -> None:
        """Narrows the spans of verdicts that were judged with `explained=False`."""
        self._explainer.explain(verdicts, settings)

    def recent_lines(self, stream: str) -> list[dict[str, Any]]:
        return self._streams.lines(stream)

    def opinions(self, text: str) -> list[Opinion]:
        return self.models.opinions.require().model.opinions(text)

    def _read(
        self, items: Sequence[Item], settings: Settings, deadline: float
    ) -> tuple[list[Reading], list[bool]]:
        """Each item's reading, and whether a transformer is still to see it. They never see danmaku art."""
        lines = [(item.text, item.kind) for item in items]
        first = self._reader.read(dict.fromkeys(lines))
        readings = list(map(first.__getitem__, lines))
        names = [(each.name, *each.aliases) for each in settings.names]
        # Before mBERT, because no faster model has looked for this.
        sniping = self._negativity.detect(items, [each.normalised for each in readings], names, deadline)
        if any(item.is_craft for item in items):
            first = {line: first[line] for item, line in zip(items, lines, strict=True) if not item.is_craft}
        second, waiting = self._second.revise(first, deadline)

        late = [found is None for found in sniping]
        for place, line in enumerate(lines):
            if (line in second or line in waiting) and not items[place].is_craft:
                readings[place] = second.get(line, readings[place])
                late[place] |= line in waiting
            if found := sniping[place]:
                readings[place] = readings[place]._replace(findings=readings[place].findings + found)
        return readings, late


def _try_rules_on_messages(
    items: Sequence[Item],
    readings: Sequence[Reading],
    verdicts: Sequence[Verdict],
    rules: RuleSet,
    blocking: bool,
) -> None:
    """An acrostic's message is blocked or allowed as if it had been sent openly."""
    hiding = [
        (verdict, reading.message, Item(reading.message.words, kind=item.kind))
        for item, reading, verdict in zip(items, readings, verdicts, strict=True)
        if reading.message and item.mode not in SCRIPT_MODES
    ]
    bare = [item for *_, item in hiding]
    for (verdict, message, _), block, allow in zip(
        hiding, rules.blocks(bare), rules.allows(bare), strict=True
    ):
        others = tuple(finding for finding in verdict.findings if finding.category != "acrostic")
        if allow.findings:
            verdict.findings = others
        elif block.findings and blocking:
            verdict.findings = (*others, acrostic.finding_of(message, rule=block.findings[0].rule))


def _decide(
    items: Sequence[Item],
    verdicts: Sequence[Verdict],
    settings: Settings,
    rules: RuleSet,
    viewer: str | None,
    deadline: float,
) -> None:
    """Takes verdicts that have all their findings. Spares the viewer's own lines and what they allow."""
    if viewer:
        for item, verdict in zip(items, verdicts, strict=True):
            verdict.own = is_from(item, viewer)
    flagged = [place for place, verdict in enumerate(verdicts) if verdict.findings]
    for place, ruling in zip(
        flagged, rules.allows([items[place] for place in flagged], deadline), strict=True
    ):
        verdict = verdicts[place]
        if ruling.findings:
            verdict.allowed_by = ruling.findings[0].rule
        elif ruling.is_pending:
            # A line cut from a reply cannot come back, so it stays until the allow rules have seen it.
            verdict.is_pending = True
        else:
            verdict.hide = not verdict.own and any(map(settings.hides, verdict.findings))
