"""The five languages' sets, split the same way for every classifier."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.data.upstream import Upstream
from training.experiments.trials import SEED
from training.offense import sets
from training.offense.sets import Example

LANGUAGES = {"en": "English", "da": "Danish", "ar": "Arabic", "tr": "Turkish", "el": "Greek"}
_MOST_VALIDATION_LINES = 1000
_HASHTAG = re.compile(r"#(\w+)")
_BETWEEN_WORDS = re.compile("_|(?<=[a-z])(?=[A-Z])")


class Split(NamedTuple):
    # In random order, so that its start is a sample.
    training: list[Example]
    validation: list[Example]
    test: list[Example]


def splits(upstream: Upstream) -> dict[str, Split]:
    """Validation is a tenth of each training file. No text stands in two parts."""
    examples, tests = list(sets.training_parts(upstream)), sets.test_parts(upstream)

    def split(source: str) -> Split:
        test = _in_words(tests[source])
        taken = {"", *spellings(test)}
        distinct = {each.spelling: each for each in _in_words(e for e in examples if e.source == source)}
        lines = [each for spelling, each in distinct.items() if spelling not in taken]
        random.Random(SEED).shuffle(lines)
        kept = min(_MOST_VALIDATION_LINES, len(lines) // 10)
        return Split(lines[kept:], lines[:kept], test)

    return {language: split("olid" if language == "en" else language) for language in LANGUAGES}


def spellings(examples: Sequence[Example]) -> list[str]:
    return [example.spelling for example in examples]


def truth(examples: Sequence[Example]) -> NDArray[np.bool_]:
    return np.array([example.offensive == 1 for example in examples])


def _in_words(examples: Iterable[Example]) -> list[Example]:
    """Spells hashtags out, and keeps only the benchmark's own label."""
    return [
        replace(
            example,
            text=_HASHTAG.sub(lambda tag: _BETWEEN_WORDS.sub(" ", tag[1]), example.text),
            abuse=sets.UNKNOWN,
        )
        for example in examples
    ]
