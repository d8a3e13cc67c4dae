"""Sentiment Graph F1, the measure of SemEval-2022 Task 10."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from localguard.text.spans import Span
from training.common.metrics import Estimate, bootstrap
from training.opinions.sentences import Parts, Sentence, Tuple, overlaps

_ABSENT = frozenset({-1})


class _Tokens(NamedTuple):
    spans: tuple[frozenset[int], ...]
    polarity: str


def graph_f1(gold: Sequence[Sentence], predicted: Sequence[Iterable[Tuple]], *, chinese: bool) -> Estimate:
    """In Chinese every character is a token. Other texts are split at spaces."""
    rows = []
    for sentence, guesses in zip(gold, predicted, strict=True):
        tokens = [match.span() for match in re.finditer("(?s)." if chinese else "[^ ]+", sentence.text)]
        truths, found = (
            [_Tokens(tuple(_covered(parts, tokens) for parts in each[:3]), each.polarity) for each in side]
            for side in (sentence.opinions, guesses)
        )
        rows.append((_weight(found, truths), len(found), _weight(truths, found), len(truths)))

    def measure(counts: NDArray[np.int64]) -> float:
        right, guessed, recalled, wanted = counts @ sums
        if not right:
            return 0.0
        precision, recall = right / guessed, recalled / wanted
        return float(2 * precision * recall / (precision + recall))

    sums = np.array(rows)
    return bootstrap(measure, len(rows), len(rows))


def in_whole_tokens(text: str, opinion: Tuple) -> Tuple:
    """Widens a prediction to the spaces around it, since the measure punishes a span that ends elsewhere."""
    tokens = [match.span() for match in re.finditer("[^ ]+", text)]
    holder, target, expression = (
        tuple(token for token in tokens if overlaps(token, parts)) for parts in opinion[:3]
    )
    return Tuple(holder, target, expression, opinion.polarity)


def _covered(parts: Parts, tokens: Sequence[Span]) -> frozenset[int]:
    """A misaligned start gives no tokens, and a misaligned end runs to the sentence's end."""
    starts, ends = ({token[side]: number for number, token in enumerate(tokens)} for side in (0, 1))
    covered = frozenset(
        number
        for start, end in parts
        if start in starts
        for number in range(starts[start], ends.get(end, len(tokens) - 1) + 1)
    )
    return covered or _ABSENT


def _weight(tuples: Sequence[_Tokens], others: Sequence[_Tokens]) -> float:
    total = 0.0
    for own in tuples:
        shares = [
            (
                [len(mine & theirs) / len(mine) for mine, theirs in zip(own.spans, spans, strict=True)],
                polarity,
            )
            for spans, polarity in others
        ]
        matches = [(sum(three) / 3, polarity) for three, polarity in shares if all(three)]
        if any(polarity == own.polarity for _, polarity in matches):
            total += max(weight for weight, _ in matches)
    return total
