"""What follows from a text alone, worked out once for each distinct text."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

from localguard.core.cache import LruCache
from localguard.core.verdict import Finding
from localguard.detectors import lexicon
from localguard.detectors.acrostic.detector import Acrostic
from localguard.detectors.acrostic.messages import Message
from localguard.detectors.acrostic.shapes import find_poems
from localguard.inference.workers import begin, spread, worker_count
from localguard.loading import Models
from localguard.stream import words_of
from localguard.text.normalisation import normalise, original_spans, own_words
from localguard.text.scripts import is_foreign, is_in_other_script
from localguard.text.spans import merge_spans

# A text and its kind.
Line = tuple[str, str]

_SMALLEST_PART, _LARGEST_PART = 100, 500
_CACHED_LINES = 15_000
_CACHED_CHARACTERS = 200


class Reading(NamedTuple):
    normalised: str
    words: str
    findings: tuple[Finding, ...]
    # In the order of `LEARNED`; empty without the small model. An array weighs a third of a dictionary.
    scores: "array[float]"
    is_foreign: bool
    message: Message | None = None
    # Set once mBERT has judged the text.
    severity: float | None = None


class Reader:
    """Runs the models that are fast enough never to need a deadline."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._recent: LruCache[Line, Reading] = LruCache(_CACHED_LINES)

    def read(self, lines: Collection[Line]) -> dict[Line, Reading]:
        readings = self._recent.recall(lines)
        # Texts of one length share the model's batches. The longest go first, so the workers end together.
        new = sorted((line for line in lines if line not in readings), key=lambda line: -len(line[0]))
        if not new:
            return readings
        fresh = dict(zip(new, self._read_afresh(new), strict=True))
        # In their own order: the next part of a long file begins with this one's last lines.
        self._recent.keep(
            {line: fresh[line] for line in lines if line in fresh and len(line[0]) <= _CACHED_CHARACTERS}
        )
        return readings | fresh

    def _read_afresh(self, lines: Sequence[Line]) -> list[Reading]:
        """Python runs on one core at a time, so one worker does all of it while the others run the model."""
        small, texts = self._models.small, list(starmap(normalise, lines))
        is_comment = [kind == "comment" for _, kind in lines]
        beside = begin(lambda: self._beside_the_model(lines, texts), is_small=len(lines) <= _SMALLEST_PART)
        size = min(max(-(-len(lines) // (3 * worker_count())), _SMALLEST_PART), _LARGEST_PART)
        starts = range(0, len(lines), size)
        parts = spread(lambda at: small.detect(texts[at : at + size], is_comment[at : at + size]), starts)
        found, foreign, words, acrostics = beside()

        readings: list[Reading] = []
        for start, (learned, scores) in zip(starts, parts, strict=True):
            for place, finding in learned:
                found.setdefault(start + place, []).append(finding)
            for place, chances in enumerate(scores, start):
                is_plain = place not in found and not is_comment[place]
                findings = (
                    () if is_plain else _in_original(lines[place], found.get(place, ()), foreign[place])
                )
                readings.append(
                    Reading(texts[place], words[place], findings, array("d", chances), foreign[place])
                )
        for place, (message, hidden) in acrostics:
            findings = readings[place].findings + ((hidden,) if hidden else ())
            readings[place] = readings[place]._replace(findings=findings, message=message)
        return readings

    def _beside_the_model(
        self, lines: Sequence[Line], texts: Sequence[str]
    ) -> tuple[dict[int, list[Finding]], list[bool], list[str], Iterable[tuple[int, Acrostic]]]:
        listed: dict[int, list[Finding]] = {}
        for place, finding in lexicon.detect(texts):
            listed.setdefault(place, []).append(finding)
        return listed, list(starmap(is_foreign, lines)), list(map(words_of, texts)), self._acrostics(lines)

    def _acrostics(self, lines: Sequence[Line]) -> Iterable[tuple[int, Acrostic]]:
        poems = {place: found for place, found in enumerate(starmap(find_poems, lines)) if found}
        if poems and (detector := self._models.acrostic.get()):
            return zip(poems, detector.detect(list(poems.values())), strict=True)
        return ()


def _in_original(line: Line, findings: Sequence[Finding], foreign: bool) -> tuple[Finding, ...]:
    """One finding a category, with spans in the text as it was sent. The lexicon's comes first and stands."""
    text, kind = line
    by_category: dict[str, Finding] = {}
    if kind == "comment" and (mentions := lexicon.only_mentions(text, own_words(text, kind))):
        by_category["junk"] = mentions
    for finding in findings:
        # The small model takes other scripts for noise.
        if (finding.category, finding.source) == ("junk", "spam") and is_in_other_script(text, foreign):
            continue
        spans = original_spans(text, kind, finding.spans)
        first = by_category.setdefault(finding.category, finding._replace(spans=spans))
        if first.source == finding.source:
            by_category[finding.category] = first._replace(spans=merge_spans(first.spans + spans))
    return tuple(by_category.values())
