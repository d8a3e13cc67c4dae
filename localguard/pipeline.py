"""Items in, verdicts out: the one way that the daemon, the command line and the scoring all take."""

import math
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from localguard.categories import STRICT
from localguard.detectors import cover, crowd, flood
from localguard.item import SCRIPT_MODES, BadItem, Item
from localguard.readings import Reader, Reading
from localguard.rules.ruleset import NO_RULES, RuleSet
from localguard.rules.senders import is_from
from localguard.runtime import MODELS
from localguard.stream import Sighting, Stream, Streams
from localguard.verdict import Finding, Settings, Verdict


class Pipeline:
    def __init__(self, models: Path = MODELS) -> None:
        self._reader = Reader(models)
        self._streams = Streams()
        self._streams_lock = threading.Lock()

    def judge(
        self,
        items: Sequence[Item | BadItem],
        settings: Settings,
        stream: str | None = None,
        *,
        rules: RuleSet = NO_RULES,
        viewer: str | None = None,
        rule_seconds: float = math.inf,
    ) -> list[Verdict]:
        """One verdict an item, in order. Lines of one `stream` are compared across calls.

        Texts that the regexes do not reach within `rule_seconds` get a pending verdict.
        """
        good = [item for item in items if isinstance(item, Item)]
        by_line = self._reader.read(dict.fromkeys((item.text, item.kind) for item in good))
        readings = [by_line[item.text, item.kind] for item in good]
        if stream is None:
            found = _findings(good, readings, Stream(repeats_by_id=False), None)
        else:
            with self._streams_lock:
                found = _findings(good, readings, self._streams.open(stream), time.time())
                self._streams.open(stream).keep(good)
                self._streams.trim()

        verdicts = [
            Verdict(item, findings=findings, scores=reading.scores)
            for item, reading, findings in zip(good, readings, found, strict=True)
        ]
        deadline = time.monotonic() + rule_seconds
        for verdict, ruling in zip(verdicts, rules.blocks(good, deadline), strict=True):
            verdict.findings += ruling.findings
            verdict.is_pending = ruling.is_pending
        _decide(good, verdicts, settings, rules, viewer, deadline + rule_seconds)
        in_order = iter(verdicts)
        return [next(in_order) if isinstance(item, Item) else Verdict(item) for item in items]

    def recent_lines(self, stream: str) -> list[Item]:
        with self._streams_lock:
            return self._streams.lines(stream)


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
