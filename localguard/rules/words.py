"""Keywords as the player matches them: literal substrings, whatever their case."""

from collections import defaultdict
from collections.abc import Sequence

import ahocorasick

from localguard.rules.matching import Hit, Matches
from localguard.text.spans import Span, merge_spans


class Words:
    def __init__(self, patterns: Sequence[str]) -> None:
        indices = defaultdict(list)
        for index, word in enumerate(patterns):
            indices[word.lower()].append(index)
        self._automaton = ahocorasick.Automaton()
        for word, own in indices.items():
            self._automaton.add_word(word, (len(word), own))
        self._automaton.make_automaton()

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        matches = Matches()
        for text in texts:
            found = defaultdict(list)
            for last, (length, indices) in self._automaton.iter(text.lower()):
                for index in indices:
                    found[index].append((last + 1 - length, last + 1))
            if found:
                chosen = sorted(found) if every else [min(found)]
                matches.hits[text] = [Hit(index, _in_original(text, found[index])) for index in chosen]
        return matches


def _in_original(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    # The lower case of İ is two characters.
    origins = [index for index, character in enumerate(text) for _ in character.lower()]
    return merge_spans((origins[start], origins[end - 1] + 1) for start, end in spans)
