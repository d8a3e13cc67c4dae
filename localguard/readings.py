"""What follows from a text alone, worked out once for each distinct text."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from localguard.categories import LEARNED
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

# A text and its kind.
Line = tuple[str, str]

_CACHED_LINES = 30_000
_CACHED_CHARACTERS = 200


class Reading(NamedTuple):
    normalised: str
    words: str
    findings: tuple[Finding, ...]
    scores: Mapping[str, float]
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
        if new := [line for line in lines if line not in readings]:
            readings.update(zip(new, self._read_afresh(new), strict=True))
            self._recent.keep({line: readings[line] for line in new if len(line[0]) <= _CACHED_CHARACTERS})
        return readings

    def _read_afresh(self, lines: Sequence[Line]) -> list[Reading]:
        # Spellings that normalise alike are judged once.
        forms = [(normalise(text, kind), kind == "comment") for text, kind in lines]
        places = {form: place for place, form in enumerate(dict.fromkeys(forms))}
        texts = [text for text, _ in places]
        learned, scores = self._models.small.detect(texts, [is_comment for _, is_comment in places])
        found = defaultdict(list)
        for place, finding in (*lexicon.detect(texts), *learned):
            found[place].append(finding)
        acrostics = self._acrostics(lines)

        readings = []
        for line, form in zip(lines, forms, strict=True):
            place, (message, hidden) = places[form], acrostics.get(line, (None, None))
            findings = _in_original(line, found.get(place, ())) + ((hidden,) if hidden else ())
            by_category = dict(zip(LEARNED, scores[place], strict=True))
            foreign = is_foreign(*line)
            if findings and foreign and is_in_other_script(line[0]):
                findings = tuple(
                    each for each in findings if (each.category, each.source) != ("junk", "spam")
                )
            readings.append(Reading(form[0], words_of(form[0]), findings, by_category, foreign, message))
        return readings

    def _acrostics(self, lines: Sequence[Line]) -> dict[Line, Acrostic]:
        poems = {line: found for line in lines if (found := find_poems(*line))}
        if poems and (detector := self._models.acrostic.get()):
            return dict(zip(poems, detector.detect(list(poems.values())), strict=True))
        return {}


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
