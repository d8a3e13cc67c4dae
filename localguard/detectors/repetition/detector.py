"""Compares each danmaku or live line with those around it."""

import math
import time
from collections.abc import Iterable, Sequence
from functools import cache

from localguard.core.categories import STRICT
from localguard.core.finding import Finding, Line
from localguard.detectors.base import Detection, Detections, Detector, Request
from localguard.detectors.repetition import cover, crowd, flood
from localguard.detectors.repetition.stream import Post, Stream, since, words_of
from localguard.detectors.streams import Streams


class RepetitionDetector(Detector):
    name = "repetition"
    categories = ("flood", "cover")

    def __init__(self) -> None:
        self._streams: Streams[Stream] = Streams(most_lines=32_000, most_lines_each=25_000)

    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        return [line for line in lines if line.item.kind != "comment" and not line.item.is_art]

    def detect(self, lines: Sequence[Line], request: Request) -> Detections:
        # Merging counts a chant's copies, which `cover` would only drop.
        thins_chants = not request.policy.merging_level("repeat", "danmaku")
        if request.context.stream is None:
            return _detect(lines, Stream(repeats_by_id=False), None, thins_chants)
        with self._streams.using(request.context.stream, lambda: Stream(repeats_by_id=True)) as stream:
            return _detect(lines, stream, time.time(), thins_chants)


def _detect(lines: Sequence[Line], stream: Stream, now: float | None, thins_chants: bool) -> Detections:
    posts = stream.see(lines, now)
    if not stream:
        levels = ((line, cover.own_level(line.item, None)) for line in lines)
        return [(line, _detection(None, level)) for line, level in levels if level]

    new = list(filter(None, posts))
    # A line without a time or a sender still belongs to a crowd that the stream has seen.
    all_words = [
        post.words if post else words_of(line.normalised) for line, post in zip(lines, posts, strict=True)
    ]
    repeated = stream.repeated(set(all_words))
    rituals = {words for words, alike in repeated.items() if crowd.is_ritual(alike)}
    floods, covers = _levels(new, repeated.values(), thins_chants)
    subtitles: set[int] = set()
    if any(post.is_pinned for post in new):
        subtitles = cover.fan_subtitles(pinned := stream.pinned())
        covers.update((post.serial, level) for post, level in cover.pinned_levels(pinned, subtitles))
    is_recruited = cache(crowd.is_recruited)

    detections = []
    for line, post, words in zip(lines, posts, all_words, strict=True):
        serial = post.serial if post else -1
        level = cover.own_level(line.item, post)
        if serial in covers:
            level = min(level or STRICT, covers[serial])
        in_crowd = words in rituals and not is_recruited(line.normalised)
        if level or in_crowd or serial in floods or serial in subtitles:
            detections.append((line, _detection(floods.get(serial), level, in_crowd, serial in subtitles)))
    return detections


@cache
def _detection(
    flood_level: int | None, cover_level: int | None, in_crowd: bool = False, is_subtitle: bool = False
) -> Detection:
    levels = {"flood": flood_level, "cover": cover_level}
    findings = tuple(Finding(category, level, category) for category, level in levels.items() if level)
    return Detection(findings, in_crowd=in_crowd, is_subtitle=is_subtitle)


def _levels(
    new: list[Post], repeated: Iterable[list[Post]], thins_chants: bool
) -> tuple[dict[int, int], dict[int, int]]:
    """Those that repeated words earn, of `flood` and of `cover`, by serial."""
    floods: dict[int, int] = {}
    covers: dict[int, int] = {}
    # A room remembers thousands of copies of its chants, and only the last ones bear on a new line.
    relevant = min((post.time for post in new), default=math.inf) - flood.LONGEST_SECONDS
    on_video = thins_chants and any(not post.is_live for post in new)
    for alike in repeated:
        for post, level in flood.levels(since(alike, relevant)):
            floods[post.serial] = level
        if on_video and len(alike) > cover.A_FEW:
            covers.update((post.serial, level) for post, level in cover.chant_levels(alike))
    return floods, covers
