"""Gathers the lines that the model learns from, and says how often it sees each."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from localguard.core.categories import LEARNED
from localguard.detectors.spam.model import SpamModel
from localguard.text.scripts import is_foreign
from training.data import own, research_sets
from training.data.corpus import Corpus, Sources
from training.data.rows import STAND_IN, Row, in_share, targets
from training.offense import sets
from training.offense.ranking import chinese_severities
from training.offense.sets import Example

_VALIDATION_SHARE = 0.03
_WRITTEN_TEST_SHARE = 0.12
# How often the student sees a line of each source, if it is offensive or abusive, and otherwise.
_SHOWINGS = {
    "olid": (2, 1.5),
    "da": (3, 1.5),
    "ar": (3, 1),
    "tr": (1.5, 1),
    "el": (1.5, 1),
    "cold": (1, 1),
    "swsr": (0.6, 0.3),
    "ruddit": (3, 3),
    "bilibili": (3, 1),
    "ranked": (3, 3),
    "written": (1, 1),
    "multilingual": (3, 3),
    "joined": (1, 1),
}
# Of the Chinese lines that are not abusive, the most suspicious are taken, and the others by chance.
_SUSPICIOUS_LINES = 24_000
_PLAIN_CHANCE = {"comment": 0.15, "danmaku": 0.02}
_JOINED_LINES = 2400
_ABUSE = LEARNED.index("abuse")


@dataclass(frozen=True)
class Lessons:
    examples: list[Example]
    # A little of each benchmark's training part, for fitting thresholds.
    validation: list[Example]


def multilingual_examples(*, tested: bool) -> list[Row]:
    rows = own.written_examples("multilingual")
    return [row for row in rows if in_share(row.text, _WRITTEN_TEST_SHARE) == tested]


def gather(sources: Sources, corpus: Corpus, small: SpamModel) -> Lessons:
    tested = {example.spelling for part in sets.test_parts(sources.upstream).values() for example in part}
    tested |= {
        Example(text, "").spelling
        for pair in research_sets.disguised_pairs(sources.upstream)
        for text in pair
    }
    relabelled = {
        row.text: row for row in corpus.labelled if row.sample in ("cold", "swsr") and not row.unknown
    }

    examples: list[Example] = []
    validation: list[Example] = []
    for example in sets.training_parts(sources.upstream):
        if example.text in relabelled:
            example = replace(example, abuse=_abuse(relabelled[example.text]))
        if example.spelling and example.spelling not in tested:
            (validation if in_share(example.text, _VALIDATION_SHARE) else examples).append(example)

    rng = random.Random(0)
    chinese = [row for row in corpus.labelled if row.sample not in ("cold", "swsr", "generated")]
    examples += _worth_seeing([row for row in chinese if "abuse" not in row.unknown], small, rng)
    examples += _joined(chinese, rng)
    examples += [_example(row, "multilingual") for row in multilingual_examples(tested=False)]
    severities = chinese_severities(sources)
    examples += [
        replace(_example(row, "ranked"), severity=severities[row.text])
        for row in {row.text: row for row in chinese if row.text in severities}.values()
    ]
    return Lessons(examples, validation)


def showings(example: Example) -> float:
    if_offensive, otherwise = _SHOWINGS[example.source]
    return if_offensive if 1 in (example.offensive, example.abuse) else otherwise


def _worth_seeing(rows: Sequence[Row], small: SpamModel, rng: random.Random) -> Iterator[Example]:
    """The lines like those that the small model will pass on, and a few of the rest."""
    logits = small.logits([row.normalised for row in rows])[:, _ABUSE]
    plain = np.array([_abuse(row) == 0 for row in rows])
    bar = np.sort(logits[plain])[-_SUSPICIOUS_LINES:][0]
    for row, logit, is_plain in zip(rows, logits, plain, strict=True):
        chance = 1 if is_foreign(row.text, row.kind) else _PLAIN_CHANCE.get(row.kind, 0)
        if not is_plain or logit >= bar or rng.random() < chance:
            yield _example(row, "bilibili" if row.is_real and row.sample != STAND_IN else "written")


def _joined(rows: Sequence[Row], rng: random.Random) -> Iterator[Example]:
    """Harmless comments with a short line after them, so that what comes first does not dilute an insult."""
    openings = [row for row in rows if row.harmless and row.is_real and 25 <= len(row.text) <= 90]
    short = [row for row in rows if row.is_real and len(row.text) <= 20]
    endings = [row for row in short if row.harmless], [row for row in short if "abuse" in row.labels]
    if openings and all(endings):
        for number in range(min(_JOINED_LINES, len(openings))):
            parts = rng.choice(openings).text, rng.choice(endings[number % 2]).text
            text = rng.choice("，。 ").join(parts if rng.random() < 0.75 else parts[::-1])
            yield Example(text, "joined", abuse=number % 2)


def _example(row: Row, source: str) -> Example:
    return Example(row.text, source, abuse=_abuse(row), kind=row.kind)


def _abuse(row: Row) -> float:
    return float(targets([row])[0, _ABUSE])
