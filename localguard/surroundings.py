"""Adds to each text's own findings what follows from the lines around it."""

from collections.abc import Sequence
from functools import cache

from localguard.core.categories import STRICT
from localguard.core.item import SCRIPT_MODES, Item
from localguard.core.verdict import Finding
from localguard.detectors import cover, crowd, flood
from localguard.readings import Reading
from localguard.stream import Sighting, Stream, since


def findings_among(
    items: Sequence[Item], readings: Sequence[Reading], stream: Stream, now: float | None
) -> list[tuple[Finding, ...]]:
    sightings = [
        stream.see(item, reading.normalised, reading.words, now)
        for item, reading in zip(items, readings, strict=True)
    ]
    floods, covers = _repeats(list(filter(None, sightings)), stream)
    is_ritual = cache(lambda words: crowd.is_ritual(stream.saying(words)))

    found = []
    for item, reading, sighting in zip(items, readings, sightings, strict=True):
        findings = reading.findings
        if findings:
            is_junk = any(finding.category == "junk" for finding in findings)
            findings = _pardoned(item, findings, is_junk and is_ritual(reading.words))
        serial = sighting.serial if sighting else -1
        if serial in floods:
            findings += (Finding("flood", floods[serial], "flood"),)
        level = cover.own_level(item, sighting)
        if level or serial in covers:
            findings += (Finding("cover", min(level or STRICT, covers.get(serial, STRICT)), "cover"),)
        found.append(findings)
    return found


def _repeats(new: list[Sighting], stream: Stream) -> tuple[dict[int, int], dict[int, int]]:
    """The levels of `flood` and of `cover`, by serial."""
    floods: dict[int, int] = {}
    covers: dict[int, int] = {}
    # A room remembers thousands of copies of its chants, and only the last ones bear on a new line.
    relevant = min((sighting.time for sighting in new), default=0) - flood.LONGEST_SECONDS
    on_video = any(not sighting.is_live for sighting in new)
    for words in {sighting.words for sighting in new}:
        # Most words are said once.
        if len(alike := stream.saying(words)) > 1:
            floods.update((line.serial, level) for line, level in flood.levels(since(alike, relevant)))
            if on_video and len(alike) > cover.A_FEW:
                covers.update((line.serial, level) for line, level in cover.chant_levels(alike))
    if any(sighting.is_pinned for sighting in new):
        covers.update((line.serial, level) for line, level in cover.pinned_levels(stream.pinned()))
    return floods, covers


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
