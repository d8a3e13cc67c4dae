"""Compares each danmaku or live line with those around it."""

import time
from collections.abc import Sequence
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
    posts = [stream.see(line.item, line.normalised, now) for line in lines]
    new = list(filter(None, posts))
    floods, covers = _levels(new, stream, thins_chants)
    subtitles: set[int] = set()
    if any(post.is_pinned for post in new):
        subtitles = cover.fan_subtitles(pinned := stream.pinned())
        covers.update((post.serial, level) for post, level in cover.pinned_levels(pinned, subtitles))
    in_crowd = cache(lambda words: crowd.is_ritual(stream.saying(words)))
    is_recruited = cache(crowd.is_recruited)

    detections = []
    for line, post in zip(lines, posts, strict=True):
        serial = post.serial if post else -1
        findings: tuple[Finding, ...] = ()
        if serial in floods:
            findings += (Finding("flood", floods[serial], "flood"),)
        level = cover.own_level(line.item, post)
        if level or serial in covers:
            findings += (Finding("cover", min(level or STRICT, covers.get(serial, STRICT)), "cover"),)
        # A line without a time or a sender still belongs to a crowd that the stream has seen.
        is_ritual = bool(stream) and in_crowd(post.words if post else words_of(line.normalised))
        is_ritual = is_ritual and not is_recruited(line.normalised)
        if findings or is_ritual or serial in subtitles:
            detections.append(
                (line, Detection(findings, in_crowd=is_ritual, is_subtitle=serial in subtitles))
            )
    return detections


def _levels(new: list[Post], stream: Stream, thins_chants: bool) -> tuple[dict[int, int], dict[int, int]]:
    """Those that repeated words earn, of `flood` and of `cover`, by serial."""
    floods: dict[int, int] = {}
    covers: dict[int, int] = {}
    # A room remembers thousands of copies of its chants, and only the last ones bear on a new line.
    relevant = min((post.time for post in new), default=0) - flood.LONGEST_SECONDS
    on_video = thins_chants and any(not post.is_live for post in new)
    for words in {post.words for post in new}:
        # Most words are said once.
        if len(alike := stream.saying(words)) > 1:
            floods.update((post.serial, level) for post, level in flood.levels(since(alike, relevant)))
            if on_video and len(alike) > cover.A_FEW:
                covers.update((post.serial, level) for post, level in cover.chant_levels(alike))
    return floods, covers
