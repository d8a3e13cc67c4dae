"""Lines paired with a name to protect, on which the detector is fitted and scored."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from localguard.detectors.opinion.mentions import Names
from localguard.detectors.opinion.model import OpinionModel
from localguard.detectors.opinion.scorer import NegativityThresholds
from localguard.text.normalisation import normalise
from training.opinions.bilibili import occurrences
from training.opinions.samples import protectable, with_other_names
from training.opinions.sentences import Sentence, overlaps

# By level, the share of lines that judge a name, but not badly, which may be hidden all the same.
_BUDGETS = (0.015, 0.05, 0.12)
# Where the held-out lines are all easy, a threshold of zero would hide every mention.
_LEAST_SCORE = 0.01


class Case(NamedTuple):
    text: str
    name: str
    is_negative: bool


def target_cases(sentences: Iterable[Sentence]) -> Iterator[Case]:
    """Each target in turn."""
    for sentence in sentences:
        negative = sentence.words(
            span for opinion in sentence.opinions if opinion.polarity == "negative" for span in opinion.target
        )
        for name in sentence.words(span for opinion in sentence.opinions for span in opinion.target):
            yield Case(sentence.text, name, name in negative)


def name_cases(sentences: Iterable[Sentence], names: Sequence[str]) -> Iterator[Case]:
    """Each name of written lines in turn."""
    rng = random.Random(0)
    for sentence in (with_other_names(each, names, rng) for each in sentences):
        sniped = [span for each in sentence.opinions if each.polarity == "negative" for span in each.target]
        for name in protectable(sentence):
            yield Case(
                sentence.text, name, any(overlaps(span, sniped) for span in occurrences(sentence.text, name))
            )


def score_of(model: OpinionModel, case: Case) -> float:
    mentions = Names([[case.name]]).mentions(case.text, "danmaku", normalise(case.text))
    return model.sniping_at(case.text, "danmaku", mentions[0])[0] if mentions else 0


def fit_thresholds(
    held_out: Sequence[Sentence], names: Sequence[str], model: OpinionModel
) -> NegativityThresholds:
    written = [sentence for sentence in held_out if sentence.source == "written"]
    real = [sentence for sentence in held_out if sentence.source != "written"]
    cases = (*target_cases(real), *name_cases(written, names))
    bars = np.quantile(
        [score_of(model, case) for case in cases if not case.is_negative], 1 - np.array(_BUDGETS)
    ).clip(_LEAST_SCORE)
    return NegativityThresholds.model_validate({"scores": bars.round(4).tolist()})
