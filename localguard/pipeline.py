"""Items in, verdicts out: the one way that the daemon, the command line and the scoring all take."""

import math
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from localguard.categories import STRICT
from localguard.detectors import acrostic, cover, crowd, flood
from localguard.detectors.negativity import NegativityDetector
from localguard.device import CPU, Device
from localguard.item import SCRIPT_MODES, BadItem, Item
from localguard.loading import Models
from localguard.opinions.opinion import Opinion
from localguard.readings import Reader, Reading
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.rules.senders import is_from
from localguard.runtime import MODELS
from localguard.second_opinions import SecondOpinions
from localguard.stream import Sighting, Stream, Streams
from localguard.verdict import Finding, Settings, Verdict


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
        self._streams = Streams()
        self._streams_lock = threading.Lock()

    def judge(
        self,
        items: Sequence[Item | BadItem],
        settings: Settings,
        stream: str | Stream | None = None,
        *,
        rules: RuleSet = NO_RULES,
        viewer: str | None = None,
        patience: Patience = _UNHURRIED,
    ) -> list[Verdict]:
        """One verdict an item, in order. Lines of one `stream` are compared across calls."""
        good = [item for item in items if isinstance(item, Item)]
        readings, late = self._read(good, settings, time.monotonic() + patience.transformers)
        if not isinstance(stream, str):
            found = _findings(good, readings, Stream(repeats_by_id=False) if stream is None else stream, None)
        else:
            with self._streams_lock:
                found = _findings(good, readings, self._streams.open(stream), time.time())
                self._streams.open(stream).keep(good)
                self._streams.trim()

        verdicts = [
            Verdict(
                item, findings=findings, scores=reading.scores, severity=reading.severity, is_pending=is_late
            )
            for item, reading, findings, is_late in zip(good, readings, found, late, strict=True)
        ]
        deadline = time.monotonic() + patience.regexes
        _try_rules_on_messages(good, readings, verdicts, rules, bool(settings.levels.get("rule")))
        for verdict, ruling in zip(verdicts, rules.blocks(good, deadline), strict=True):
            verdict.findings += ruling.findings
            verdict.is_pending |= ruling.is_pending
        _decide(good, verdicts, settings, rules, viewer, deadline + patience.regexes)
        in_order = iter(verdicts)
        return [next(in_order) if isinstance(item, Item) else Verdict(item) for item in items]

    def recent_lines(self, stream: str) -> list[Item]:
        with self._streams_lock:
            return self._streams.lines(stream)

    def opinions(self, text: str) -> list[Opinion]:
        return self.models.opinions.require().model.opinions(text)

    def _read(
        self, items: Sequence[Item], settings: Settings, deadline: float
    ) -> tuple[list[Reading], list[bool]]:
        """Each item's reading, and whether a transformer is still to see it. They never see danmaku art."""
        lines = [(item.text, item.kind) for item in items]
        first = self._reader.read(dict.fromkeys(lines))
        # Before mBERT, because no faster model has looked for this.
        sniping = self._negativity.detect(
            items,
            [first[line].normalised for line in lines],
            [(each.name, *each.aliases) for each in settings.names],
            deadline,
        )
        spoken = [None if item.is_craft else line for item, line in zip(items, lines, strict=True)]
        second, late = self._second.revise({line: first[line] for line in spoken if line}, deadline)
        readings = []
        for line, said, found in zip(lines, spoken, sniping, strict=True):
            reading = second[said] if said in second else first[line]
            readings.append(reading._replace(findings=reading.findings + found) if found else reading)
        return readings, [said in late or found is None for said, found in zip(spoken, sniping, strict=True)]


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


def _findings(
    items: Sequence[Item], readings: Sequence[Reading], stream: Stream, now: float | None
) -> list[tuple[Finding, ...]]:
    """Adds to each text's own findings what follows from the lines around it."""
    sightings = [
        stream.see(item, reading.normalised, reading.words, now)
        for item, reading in zip(items, readings, strict=True)
    ]
    rituals = set()
    floods: dict[Sighting | None, int] = {}
    covers: dict[Sighting | None, int] = {}
    for words in {reading.words for reading in readings}:
        alike = stream.saying(words)
        # Most words are said once, by one person.
        if len(alike) == 1 and alike[0].people == 1:
            continue
        if crowd.is_ritual(alike):
            rituals.add(words)
        floods.update(flood.levels(alike))
        covers.update(cover.chant_levels(alike))
    if any(sighting and sighting.is_pinned for sighting in sightings):
        covers.update(cover.pinned_levels(stream.pinned()))

    found = []
    for item, reading, sighting in zip(items, readings, sightings, strict=True):
        findings = _pardoned(item, reading.findings, reading.words in rituals) if reading.findings else ()
        if sighting in floods:
            findings += (Finding("flood", floods[sighting], "flood"),)
        if levels := [level for level in (cover.own_level(item, sighting), covers.get(sighting)) if level]:
            findings += (Finding("cover", min(levels), "cover"),)
        found.append(findings)
    return found


def _pardoned(item: Item, findings: tuple[Finding, ...], is_ritual: bool) -> tuple[Finding, ...]:
    if item.mode in SCRIPT_MODES:
        # The text is a program, which nobody reads on the screen.
        return ()
    # A piece of danmaku art looks like junk by itself, and so does a crowd's ritual.
    in_crowd = is_ritual and item.kind != "comment"
    return tuple(
        finding._replace(level=STRICT)
        if finding.category == "junk" and (item.is_craft or (in_crowd and finding.source != "lexicon"))
        else finding
        for finding in findings
    )
