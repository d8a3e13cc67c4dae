"""How often each model sees a sentence, and how one sample differs from the next."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence

from localguard.text.spans import merge_spans
from training.opinions.bilibili import PLACEHOLDER, occurrences
from training.opinions.fine_tuning import Sample
from training.opinions.research_sets import HOTELS
from training.opinions.sentences import Parts, Sentence

# By source, for a sentence with opinions and for one without.
Counts = Mapping[str, tuple[float, float]]
# The four hotel sets train as one, which is the paper's first augmentation.
TEACHER: Counts = dict.fromkeys(HOTELS, (5.0, 4.0)) | {
    "norec": (2, 1),
    "licensed": (2, 1),
    "diaasq": (0.15, 0.05),
    "bilibili": (0.8, 0.4),
    "written": (0.5, 0.5),
}
STUDENT: Counts = {
    "opener_en": (7, 5),
    "diaasq": (0.3, 0.1),
    "bilibili": (2.8, 1.3),
    "written": (3.5, 3.5),
    "parsed": (1, 0.4),
}
_REWRITTEN_SHARE = 0.25
_SWAPPED_SHARE = 0.3
_MASKED_SHARE = 0.7


def repeated(
    sentences: Iterable[Sentence],
    counts: Counts,
    factor: float,
    rewritten: Mapping[Sentence, Sentence],
    names: Sequence[str],
) -> Iterator[Sentence]:
    rng = random.Random(0)
    for sentence in sentences:
        count = counts.get(sentence.source, (0, 0))[not sentence.opinions]
        for _ in range(int(count * factor + rng.random())):
            version = rewritten.get(sentence, sentence) if rng.random() < _REWRITTEN_SHARE else sentence
            swaps = PLACEHOLDER.search(version.text) or rng.random() < _SWAPPED_SHARE
            yield with_other_names(version, names, rng) if swaps else version


def with_other_names(sentence: Sentence, names: Sequence[str], rng: random.Random) -> Sentence:
    # Two placeholders side by side are two names; names that overlap are one.
    spans = sentence.names if sentence.source == "written" else merge_spans(sentence.names)
    old = sentence.words(spans)
    new = dict(zip(old, rng.sample(names, len(old)), strict=True))
    return sentence.with_words({(start, end): new[sentence.text[start:end]] for start, end in spans})


def masking(sentences: Iterable[Sentence]) -> Iterator[Sample]:
    """Mostly one name or target is masked, as the detector masks a protected name."""
    rng = random.Random(1)
    for sentence in sentences:
        choices = protectable(sentence)
        share = _MASKED_SHARE / 3 if sentence.source in HOTELS else _MASKED_SHARE
        masked: Parts = tuple(occurrences(sentence.text, rng.choice(choices))) if choices else ()
        yield Sample(sentence, masked if rng.random() < share else ())


def protectable(sentence: Sentence) -> list[str]:
    """Written lines are about their names. In others, a viewer might protect any target."""
    targets = (
        () if sentence.source == "written" else (span for each in sentence.opinions for span in each.target)
    )
    return sentence.words([*sentence.names, *targets])
