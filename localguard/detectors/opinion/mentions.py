"""Finds the protected names in a text."""

import re
from collections import defaultdict
from collections.abc import Sequence

import ahocorasick

from localguard.text.normalisation import normalise, original_spans
from localguard.text.spans import Span

# "Tim" is not in "time", nor "S1" in "S12".
_RUNS_ON = re.compile("[a-z]{2}|[0-9]{2}")
# A sticker's code holds the name of its set, as in [原神_生气].
_STICKER = re.compile(r"\[[^\[\]_]{1,30}_[^\[\]]{1,20}\]")


class Names:
    def __init__(self, spellings: Sequence[Sequence[str]]) -> None:
        """Takes each name together with its aliases."""
        self._automaton = ahocorasick.Automaton()
        for number, aliases in enumerate(spellings):
            for spaced in filter(None, map(normalise, aliases)):
                for word in (spaced, spaced.replace(" ", "")):
                    if word not in self._automaton:
                        self._automaton.add_word(word, (number, len(word)))
        self._automaton.make_automaton()

    def mentions(self, text: str, kind: str, normalised: str) -> list[tuple[Span, ...]]:
        """For each name that `text` mentions, where."""
        found = defaultdict(list)
        for last, (number, length) in self._automaton.iter(normalised) if len(self._automaton) else ():
            span = last + 1 - length, last + 1
            if not any(edge and _RUNS_ON.match(normalised, edge - 1) for edge in span):
                found[number].append(span)
        each = (_outside_stickers(text, original_spans(text, kind, spans)) for spans in found.values())
        return [spans for spans in each if spans]


def _outside_stickers(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    stickers = [sticker.span() for sticker in _STICKER.finditer(text, 0, spans[-1][1] + 60)]
    return tuple(
        (start, end) for start, end in spans if not any(low < start and end < high for low, high in stickers)
    )
