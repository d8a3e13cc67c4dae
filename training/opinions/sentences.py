"""A text with its known opinions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from localguard.core.opinion import Opinion, Polarity
from localguard.text.spans import Span

# The research sets have broken spans. One that is absent has no parts.
Parts = tuple[Span, ...]


class Tuple(NamedTuple):
    holder: Parts
    target: Parts
    expression: Parts
    polarity: Polarity

    @classmethod
    def of(cls, opinion: Opinion) -> "Tuple":
        holder, target, expression = ((span,) if span else () for span in opinion[:3])
        return cls(holder, target, expression, opinion.polarity)


@dataclass(frozen=True)
class Sentence:
    text: str
    source: str
    opinions: tuple[Tuple, ...] = ()
    # Where names are known to stand, judged or not.
    names: Parts = ()

    @property
    def tone(self) -> Polarity:
        """Neutral where the opinions differ, as in the paper."""
        polarities = {opinion.polarity for opinion in self.opinions}
        return polarities.pop() if len(polarities) == 1 else "neutral"

    def words(self, spans: Iterable[Span]) -> list[str]:
        return list(dict.fromkeys(self.text[start:end] for start, end in spans))

    def with_words(self, words: Mapping[Span, str]) -> "Sentence":
        """The spans must not overlap. An opinion that held a part of one holds all of the new word."""
        sentence = self
        for span in sorted(words, reverse=True):
            sentence = sentence._with_word(span, words[span])
        return sentence

    def _with_word(self, span: Span, word: str) -> "Sentence":
        start, end = span
        shift = len(word) - (end - start)

        def moved(parts: Parts) -> Parts:
            return tuple(
                (
                    low + shift if low >= end else min(low, start),
                    high if high <= start else max(high, end) + shift,
                )
                for low, high in parts
            )

        return replace(
            self,
            text=self.text[:start] + word + self.text[end:],
            opinions=tuple(
                Tuple(moved(holder), moved(target), moved(expression), polarity)
                for holder, target, expression, polarity in self.opinions
            ),
            names=moved(self.names),
        )


def overlaps(span: Span, parts: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in parts)
