"""Decodes a dependency graph's arcs into opinions.

The root points at each piece of an expression. Each of those points at its fellows, its holder and its
target. Arcs from the root and arcs to a target also carry a polarity, because in "A is worse than B" one
expression judges two targets differently.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from localguard.core.opinion import POLARITIES, Opinion
from localguard.inference.activations import probability
from localguard.text.spans import Span

LABELS = EXPRESSION, HOLDER, TARGET, POSITIVE, NEGATIVE, NEUTRAL = range(6)
POLARITY = slice(POSITIVE, None)

# Probabilities, chosen on the sets' development parts. A span reaches as far as its words pass
# `_WORD_BAR`, and counts if its likeliest word passes `_PEAK_BAR`.
_WORD_BAR, _PEAK_BAR, _FELLOW_BAR = 0.35, 0.7, 0.3
# The likeliest target needs less than a second one. Its words need a share of its peak.
_FIRST_BAR, _FURTHER_BAR, _SHARE_OF_PEAK = 0.2, 0.5, 0.5
_INSIDE_A_WORD = re.compile(r"[^\W_\u2e80-\ud7ff]{2}")


class Graph:
    def __init__(self, text: str, pieces: Sequence[Span], logits: NDArray[np.float32]) -> None:
        """`logits` is [from, to, label], over the root, the pieces, and whatever follows them."""
        self._words, means = _words(text, pieces)
        inner = slice(1, 1 + len(pieces))
        probabilities = probability(logits)
        self._root = means @ probabilities[0, inner]
        # [label, from, to]
        self._arcs = means @ probabilities[inner, inner].transpose(2, 0, 1) @ means.T

    def opinions(self) -> Iterator[Opinion]:
        for expression in self._expressions():
            arcs = self._arcs[:, expression].mean(1)
            targets: Sequence[range | None] = _ends(arcs[TARGET])
            for target in targets or [None]:
                votes = self._root[expression, POLARITY].mean(0)
                if target:
                    votes += 2 * arcs[POLARITY][:, target].mean(1)
                yield Opinion(
                    self._holder(expression),
                    self._span(target) if target else None,
                    self._span(expression),
                    POLARITIES[votes.argmax()],
                )

    def sniping_at(self, names: Sequence[Span]) -> tuple[float, Opinion]:
        """The likeliest negative opinion whose target overlaps a name, and a score for the line."""
        named = [any(low < end and start < high for start, end in names) for low, high in self._words]
        aimed = self._root[:, EXPRESSION, None] * self._arcs[TARGET] * named
        probabilities = aimed * self._arcs[NEGATIVE]
        word, name = map(int, np.unravel_index(probabilities.argmax(), probabilities.shape))
        expression = next((run for run in self._expressions() if word in run), range(word, word + 1))
        target = next((run for run in _ends(self._arcs[TARGET, word]) if name in run), range(name, name + 1))
        opinion = Opinion(self._holder(expression), self._span(target), self._span(expression), "negative")
        # All the words aimed at the name vote on the polarity. Whether any is aimed at it counts for less.
        return float(probabilities.sum() / (aimed.sum() + 1e-6) * aimed.max() ** 0.5), opinion

    def _expressions(self) -> Iterator[range]:
        probabilities, fellows = self._root[:, EXPRESSION], self._arcs[EXPRESSION]
        for run in _runs(probabilities > _WORD_BAR):
            cuts = [at for at in run[1:] if fellows[at - 1, at] + fellows[at, at - 1] < 2 * _FELLOW_BAR]
            parts = map(range, [run.start, *cuts], [*cuts, run.stop])
            yield from (part for part in parts if probabilities[part].max() > _PEAK_BAR)

    def _holder(self, expression: range) -> Span | None:
        probabilities = self._arcs[HOLDER, expression].mean(0)
        likeliest = (
            run for run in _ends(probabilities) if probabilities[run].max() == probabilities.max() > _WORD_BAR
        )
        return next(map(self._span, likeliest), None)

    def _span(self, run: range) -> Span:
        return self._words[run[0]][0], self._words[run[-1]][1]


def _words(text: str, pieces: Sequence[Span]) -> tuple[list[Span], NDArray[np.float32]]:
    """Joins the pieces of a word or of one character, and gives the matrix that averages over them."""
    words: list[Span] = []
    members = np.zeros((len(pieces), len(pieces)), dtype=np.float32)
    for number, (start, end) in enumerate(pieces):
        if words and (start < words[-1][1] or _INSIDE_A_WORD.fullmatch(text, words[-1][1] - 1, start + 1)):
            words[-1] = (words[-1][0], end)
        else:
            words.append((start, end))
        members[len(words) - 1, number] = 1
    members = members[: len(words)]
    return words, members / members.sum(1, keepdims=True)


def _ends(probabilities: NDArray[np.floating]) -> list[range]:
    """The spans that one expression's arcs of one label lead to."""
    peak = probabilities.max()
    runs = _runs(probabilities > _SHARE_OF_PEAK * peak) if peak > _FIRST_BAR else []
    return [run for run in runs if probabilities[run].max() >= min(peak, _FURTHER_BAR)]


def _runs(chosen: NDArray[np.bool_]) -> list[range]:
    groups = (
        list(positions) for is_in, positions in groupby(range(len(chosen)), chosen.__getitem__) if is_in
    )
    return [range(positions[0], positions[-1] + 1) for positions in groups]
