"""Items in, verdicts out: the one way that the daemon, the command line and the scoring all take."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from localguard.categories import STRICT
from localguard.detectors import cover, crowd, flood
from localguard.item import SCRIPT_MODES, BadItem, Item
from localguard.readings import Reader, Reading
from localguard.runtime import MODELS
from localguard.stream import Sighting, Stream, Streams
from localguard.verdict import Finding, Settings, Verdict


class Pipeline:
    def __init__(self, models: Path = MODELS) -> None:
        self._reader = Reader(models)
        self._streams = Streams()
        self._streams_lock = threading.Lock()

    def judge(
        self, items: Sequence[Item | BadItem], settings: Settings, stream: str | None = None
    ) -> list[Verdict]:
        """One verdict an item, in order. Lines of one `stream` are compared across calls."""
        good = [item for item in items if isinstance(item, Item)]
        by_line = self._reader.read(dict.fromkeys((item.text, item.kind) for item in good))
        readings = [by_line[item.text, item.kind] for item in good]
        if stream is None:
            found = _findings(good, readings, Stream(repeats_by_id=False), None)
        else:
            with self._streams_lock:
                found = _findings(good, readings, self._streams.open(stream), time.time())
                self._streams.trim()

        verdicts = (
            Verdict(item, any(map(settings.hides, findings)), findings, reading.scores)
            for item, reading, findings in zip(good, readings, found, strict=True)
        )
        return [next(verdicts) if isinstance(item, Item) else Verdict(item) for item in items]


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
