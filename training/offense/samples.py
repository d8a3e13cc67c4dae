"""Gathers the lines that the model learns from, and draws each epoch's samples from them."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from localguard.core.categories import HOSTILE
from localguard.inference.activations import probability
from localguard.text.scripts import is_foreign
from training.data import own, research_sets
from training.data.corpus import Corpus, Sources
from training.data.disguise import Disguiser
from training.data.rows import STAND_IN, Floats, Row, in_share, targets
from training.offense import sets
from training.offense.ranking import chinese_severities
from training.offense.sets import Example

_VALIDATION_SHARE = 0.03
_WRITTEN_TEST_SHARE = 0.12
# How often a run shows a line of each source, if it is offensive or unwanted, and otherwise.
_REPEATS = {
    "olid": (2, 1.5),
    "da": (3, 1.5),
    "ar": (3, 1),
    "tr": (1.5, 0.9),
    "el": (1.5, 1),
    "cold": (1, 1),
    "swsr": (0.6, 0.05),
    "ruddit": (3, 3),
    "ranked": (3, 3),
    "multilingual": (3, 3),
    "written": (1.8, 1.8),
    "generated": (1, 1),
    "chineseharm": (0.8, 0.2),
    "joined": (1, 1),
}
# A real line is shown for its hostility, for its other labels, and for how suspicious it looks.
_HOSTILE_REPEATS, _UNWANTED_REPEATS, _SUSPICIOUS_REPEATS = 6, 1.2, 9
_PLAIN_REPEATS = {"comment": 0.55, "danmaku": 0.12, "live": 0.12}
_MOST_HARMLESS_REPEATS = 4
# A longer line costs more and teaches no more.
_FULL_PRICE_CHARACTERS = 50
_SCARCE_REPEATS, _POLISH_SHARE = 2, 0.045
_JOINED_LINES = 2400
_CHINESE = ("bilibili", "written", "chineseharm")
_DISGUISED_SHARE = 0.15


class Sample(NamedTuple):
    spelling: str
    example: Example


@dataclass(frozen=True)
class Samples:
    examples: list[Example]
    # How often the whole run shows each.
    repeats: list[float]
    # A little of each benchmark's training part, for fitting thresholds.
    validation: list[Example]
    disguiser: Disguiser

    def draw_for_polish(self, scale: float) -> list[Sample]:
        """A little of everything, and more of the scarce kinds."""
        repeats = [
            _SCARCE_REPEATS if example.is_scarce else _POLISH_SHARE * own
            for example, own in zip(self.examples, self.repeats, strict=True)
        ]
        return replace(self, repeats=repeats).draw(0, 1, scale)

    def draw(self, epoch: int, epochs: int, scale: float) -> list[Sample]:
        """A line's repeats are spread evenly over the epochs, so none is missed by chance."""
        rng, drawn = random.Random(epoch), []
        for example, repeats in zip(self.examples, self.repeats, strict=True):
            phase, step = zlib.crc32(example.text.encode()) / 2**32, scale * repeats / epochs
            for _ in range(int(phase + step * (epoch + 1)) - int(phase + step * epoch)):
                spelling = example.spelling
                if example.source in _CHINESE:
                    spelling = self.disguiser.augment(spelling, _DISGUISED_SHARE, rng)
                drawn.append(Sample(spelling, example))
        return drawn


def multilingual_examples(*, tested: bool) -> list[Row]:
    rows = own.written_examples("multilingual")
    return [row for row in rows if in_share(row.text, _WRITTEN_TEST_SHARE) == tested]


def benchmark_examples(sources: Sources) -> tuple[list[Example], list[Example]]:
    """For training, and for fitting thresholds."""
    tested = {example.spelling for part in sets.test_parts(sources.upstream).values() for example in part}
    tested |= {
        Example(text, "").spelling
        for pair in research_sets.disguised_pairs(sources.upstream)
        for text in pair
    }
    examples: list[Example] = []
    validation: list[Example] = []
    for example in sets.training_parts(sources.upstream):
        if example.spelling and example.spelling not in tested:
            (validation if in_share(example.text, _VALIDATION_SHARE) else examples).append(example)
    for row in multilingual_examples(tested=False):
        examples.append(Example(row.text, "multilingual", abuse="abuse" in row.labels))
    return examples, validation


def gather(sources: Sources, corpus: Corpus, suspicion: Floats) -> Samples:
    """`suspicion` has a cheaper model's logits for the labelled rows."""
    examples, validation = benchmark_examples(sources)
    relabelled = {
        row.text: row for row in corpus.labelled if row.sample in ("cold", "swsr") and row.agreement
    }
    examples = [
        replace(each, abuse=row.agreement[0], others=row.agreement[1:])
        if (row := relabelled.get(each.text))
        else each
        for each in examples
    ]
    chinese = [row for row in corpus.labelled if row.sample not in ("cold", "swsr")]
    examples += _joined(chinese, random.Random(0))
    severities = chinese_severities(sources)
    ranked = {row.text: row for row in chinese if row.text in severities}
    examples += [
        Example(text, "ranked", severity=severities[text], kind=row.kind) for text, row in ranked.items()
    ]
    repeats = list(map(repeats_of, examples))

    scores = probability(suspicion)
    for row, truth, score in zip(corpus.labelled, targets(corpus.labelled).tolist(), scores, strict=True):
        if row.sample not in ("cold", "swsr"):
            source = "written" if row.sample == STAND_IN else "bilibili" if row.is_real else row.sample
            examples.append(
                Example(
                    row.text,
                    source,
                    abuse=truth[0],
                    kind=row.kind,
                    others=tuple(truth[1:]),
                    is_scarce=row.is_scarce,
                )
            )
            is_real = source == "bilibili"
            repeats.append(_real_repeats(row, truth, score) if is_real else repeats_of(examples[-1]))
    return Samples(examples, repeats, validation, Disguiser(corpus.labelled, sources.upstream))


def repeats_of(example: Example) -> float:
    if_unwanted, otherwise = _REPEATS[example.source]
    return if_unwanted if 1 in example.targets[:-1] else otherwise


def _real_repeats(row: Row, truth: Sequence[float], scores: Floats) -> float:
    hostility = max(truth[column] for column in HOSTILE)
    plain = 0.5 if is_foreign(row.text, row.kind) else _PLAIN_REPEATS[row.kind]
    suspicious = _SUSPICIOUS_REPEATS * max(*scores[HOSTILE], scores.max() / 4)
    repeats = max(
        _HOSTILE_REPEATS * hostility,
        _UNWANTED_REPEATS * np.nanmax(truth),
        min(_MOST_HARMLESS_REPEATS * (hostility > 0 or not row.labels), plain + suspicious),
    )
    return repeats * min(1, _FULL_PRICE_CHARACTERS / len(row.text))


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
