"""What follows from a text alone, worked out once for each distinct text."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from localguard.categories import LEARNED
from localguard.detectors import lexicon
from localguard.detectors.spam import SpamDetector
from localguard.stream import words_of
from localguard.text import merge_spans, normalise, original_spans, own_words
from localguard.verdict import Finding

# A text and its kind.
Line = tuple[str, str]

_CACHED_LINES = 30_000
_CACHED_CHARACTERS = 200


class Reading(NamedTuple):
    normalised: str
    words: str
    findings: tuple[Finding, ...]
    scores: Mapping[str, float]


class Reader:
    def __init__(self, models: Path) -> None:
        self._spam = SpamDetector(models / "spam")
        self._cache: OrderedDict[Line, Reading] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, lines: Collection[Line]) -> dict[Line, Reading]:
        with self._lock:
            readings = {line: self._cache[line] for line in lines if line in self._cache}
        if new := [line for line in lines if line not in readings]:
            readings.update(zip(new, self._read_afresh(new), strict=True))
        with self._lock:
            for line, reading in readings.items():
                if len(line[0]) <= _CACHED_CHARACTERS:
                    self._cache[line] = reading
                    self._cache.move_to_end(line)
            while len(self._cache) > _CACHED_LINES:
                self._cache.popitem(last=False)
        return readings

    def _read_afresh(self, lines: Sequence[Line]) -> list[Reading]:
        # Spellings that normalise alike are judged once.
        forms = [(normalise(text, kind), kind == "comment") for text, kind in lines]
        places = {form: place for place, form in enumerate(dict.fromkeys(forms))}
        texts = [text for text, _ in places]
        learned, scores = self._spam.detect(texts, [is_comment for _, is_comment in places])
        found = defaultdict(list)
        for place, finding in (*lexicon.detect(texts), *learned):
            found[place].append(finding)

        readings = []
        for line, form in zip(lines, forms, strict=True):
            place = places[form]
            findings = _in_original(line, found.get(place, ()))
            readings.append(
                Reading(form[0], words_of(form[0]), findings, dict(zip(LEARNED, scores[place], strict=True)))
            )
        return readings


def _in_original(line: Line, findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """One finding a category, with spans in the text as it was sent. The lexicon's comes first and stands."""
    text, kind = line
    by_category: dict[str, Finding] = {}
    if kind == "comment" and (mentions := lexicon.only_mentions(text, own_words(text, kind))):
        by_category["junk"] = mentions
    for finding in findings:
        spans = original_spans(text, kind, finding.spans)
        first = by_category.setdefault(finding.category, finding._replace(spans=spans))
        if first.source == finding.source:
            by_category[finding.category] = first._replace(spans=merge_spans(first.spans + spans))
    return tuple(by_category.values())
