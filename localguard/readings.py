"""What follows from a text alone, worked out once for each distinct text."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

from localguard.detectors import lexicon
from localguard.detectors.acrostic import Acrostic
from localguard.languages import is_foreign, is_in_other_script
from localguard.loading import Models
from localguard.poems.messages import Message
from localguard.poems.shapes import find_poems
from localguard.recent import Recent
from localguard.stream import words_of
from localguard.text import merge_spans, normalise, original_spans, own_words
from localguard.verdict import Finding
from localguard.workers import spread, worker_count

# A text and its kind.
Line = tuple[str, str]

# Judged in one go, so that one worker's Python overlaps with another's model.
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
        self._recent: Recent[Line, Reading] = Recent(_CACHED_LINES)

    def read(self, lines: Collection[Line]) -> dict[Line, Reading]:
        readings = self._recent.recall(lines)
        # Texts of one length share the model's batches. The longest go first, so the workers end together.
        new = sorted((line for line in lines if line not in readings), key=lambda line: -len(line[0]))
        size = min(max(-(-len(new) // (3 * worker_count())), _SMALLEST_PART), _LARGEST_PART)
        parts = [new[start : start + size] for start in range(0, len(new), size)]
        for part, fresh in zip(parts, spread(self._read_afresh, parts), strict=True):
            readings.update(zip(part, fresh, strict=True))
            self._recent.keep({line: readings[line] for line in part if len(line[0]) <= _CACHED_CHARACTERS})
        return readings

    def _read_afresh(self, lines: Sequence[Line]) -> list[Reading]:
        texts = [normalise(text, kind) for text, kind in lines]
        learned, scores = self._models.small.detect(texts, [kind == "comment" for _, kind in lines])
        found = defaultdict(list)
        for place, finding in (*lexicon.detect(texts), *learned):
            found[place].append(finding)

        readings = []
        for place, (line, text, chances) in enumerate(zip(lines, texts, scores, strict=True)):
            foreign = is_foreign(*line)
            is_plain = place not in found and line[1] != "comment"
            findings = () if is_plain else _in_original(line, found[place], foreign)
            readings.append(Reading(text, words_of(text), findings, array("d", chances), foreign))
        for place, (message, hidden) in self._acrostics(lines):
            findings = readings[place].findings + ((hidden,) if hidden else ())
            readings[place] = readings[place]._replace(findings=findings, message=message)
        return readings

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
        if foreign and (finding.category, finding.source) == ("junk", "spam") and is_in_other_script(text):
            continue
        spans = original_spans(text, kind, finding.spans)
        first = by_category.setdefault(finding.category, finding._replace(spans=spans))
        if first.source == finding.source:
            by_category[finding.category] = first._replace(spans=merge_spans(first.spans + spans))
    return tuple(by_category.values())
