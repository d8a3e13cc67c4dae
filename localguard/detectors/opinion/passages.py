"""Cuts a text into the runs of pieces that the opinion model reads, and remembers where each piece stood."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from localguard.inference.tokenizer import Encoding
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, fold_characters
from localguard.text.spans import Span

# Stands for a protected name, so that a verdict does not depend on which name it is.
# Folding turns a typed one into a letter.
NAME = "Ⓐ"
# Tokenizer, without the two that mark the ends.
LONGEST = 94
_PAUSES = ("。.!?", ",，;、")


class Tokenizer(Protocol):
    def encode(self, text: str, /) -> Encoding: ...


class Passage(NamedTuple):
    # With the two ends. The first is the graph's root.
    tokens: list[int]
    # Of each piece between the ends, in the text as it was sent.
    spans: list[Span]


class Spelling(NamedTuple):
    text: str
    # Of each character.
    origins: list[Span]


def spell(text: str, names: Sequence[Span] = (), part: Span = (0, MAX_JUDGED_CHARACTERS)) -> Spelling:
    """Folded like the other models' text, but with the spaces, which part clauses."""
    name_at = {start: (start, end) for start, end in names}
    inside = {position for start, end in names for position in range(start, end)}
    characters = [
        (character, name_at.get(position, (position, position + 1)))
        for position in range(part[0], min(part[1], len(text)))
        for character in (
            NAME * (position in name_at) if position in inside else fold_characters(text[position])
        )
    ][:MAX_JUDGED_CHARACTERS]
    return Spelling("".join(character for character, _ in characters), [span for _, span in characters])


def passages(tokenizer: Tokenizer, spelling: Spelling) -> Iterator[Passage]:
    text, origins = spelling
    encoding = tokenizer.encode(text)
    first, *tokens, last = encoding.ids
    # A piece's offsets may take in the space before it.
    offsets = [(min(start + text[start].isspace(), end - 1), end) for start, end in encoding.offsets[1:-1]]
    start = 0
    while start < len(tokens):
        end = _break(text, offsets, start)
        spans = [(origins[low][0], origins[high - 1][1]) for low, high in offsets[start:end]]
        yield Passage([first, *tokens[start:end], last], spans)
        start = end


def _break(text: str, offsets: Sequence[Span], start: int) -> int:
    """After the last sentence that fits, or failing that the last clause."""
    if len(offsets) - start <= LONGEST:
        return len(offsets)
    for marks in _PAUSES:
        for end in range(start + LONGEST, start + LONGEST // 4, -1):
            if text[offsets[end - 1][1] - 1] in marks:
                return end
    return start + LONGEST
