"""The messages that a text's poems may hide, and where their characters stand."""

from collections.abc import Sequence
from typing import NamedTuple

from localguard.detectors.acrostic.shapes import Poem, form_positions
from localguard.detectors.acrostic.tagger import Tagger
from localguard.text.spans import Span

# Fewer characters spell something rude by chance too often.
_SHORTEST_UNTAGGED = 4
# In log-odds. A whole even poem is likelier meant than a part of it, or than it and the words around it.
_BONUS_AN_EVEN_LINE = 3


class Message(NamedTuple):
    words: str
    # One a character, in the text as it was sent.
    spans: tuple[Span, ...]


def tagged_messages(texts: Sequence[Sequence[Poem]], tagger: Tagger) -> list[Message | None]:
    """For each text's poems, the message of which the tagger is surest."""
    tags = iter(tagger.tag([poem for poems in texts for poem in poems]))
    messages: list[Message | None] = []
    for poems in texts:
        guesses = [_guess(poem, *tag) for poem, tag in zip(poems, tags, strict=False) if tag[1] > 0]
        messages.append(_message(*max(guesses)[1:]) if guesses else None)
    return messages


def fixed_messages(poems: Sequence[Poem]) -> list[Message]:
    """Whatever stands at each form's positions."""
    return [
        _message(poem, positions)
        for poem in poems
        for positions in form_positions(poem.widths).values()
        if len(positions) >= _SHORTEST_UNTAGGED and len(poem.lines) > 2
    ]


def _guess(poem: Poem, positions: list[int], log_odds: float) -> tuple[float, Poem, list[int]]:
    """In an even poem, the tags are rounded to the form that they fit best."""
    forms = list(form_positions(poem.widths).values())
    if len(forms) == 1:
        return log_odds, poem, positions
    nearest = max(forms, key=lambda form: len(set(form).intersection(positions)))
    return log_odds + _BONUS_AN_EVEN_LINE * len(poem.lines), poem, nearest


def _message(poem: Poem, positions: Sequence[int]) -> Message:
    characters = poem.characters
    return Message(
        "".join(characters[position] for position in positions),
        tuple((at, at + 1) for at in poem.in_text(positions)),
    )
