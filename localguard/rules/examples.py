"""The lines that an example reaches. Either kind reaches only the whole line, spelt another way."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence

from localguard.rules.matching import Hit, Matches
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, normalise
from localguard.text.wording import asks_by_mark_alone, is_respelling, telling_punctuation, wording_key

_PARTICLES = "啊呀哇啦哦喔噢呐嘛呢吧哈"
_SHORTEST_STEM = 3
_RUN = re.compile(r"(.)\1{3,}")
# Asterisks are the site's censoring, and quotes can mock.
_TELLING_MARKS = '*"“”「」《》'


class BlockExamples:
    """For "Hide lines like this"."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._by_key = defaultdict(list)
        for index, example in enumerate(map(normalise, patterns)):
            self._by_key[wording_key(example, any_numbers=True)].append((index, example))

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        matches = Matches()
        for text in texts:
            line = normalise(text)
            for index, example in self._by_key.get(wording_key(line, any_numbers=True), ()):
                if is_respelling(line, example, any_numbers=True):
                    matches.hits.setdefault(text, []).append(Hit(index, ((0, len(text)),)))
                    if not every:
                        break
        return matches


class AllowExamples:
    """For "This was fine". A homophone, a number or an emoji can make an insult, so none may change."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._by_key = defaultdict(list)
        for index, example in enumerate(patterns):
            self._by_key[_exact_wording(example)].append(Hit(index))

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        return Matches({text: hits for text in texts if (hits := self._by_key.get(_exact_wording(text)))})


def _exact_wording(text: str) -> Hashable:
    """A line without its case, width, idle punctuation, stretching, repetition and closing particles."""
    if len(text) >= MAX_JUDGED_CHARACTERS:
        # It was cut short, so padding may stand in for any words.
        return text
    normalised = normalise(text)
    words = _RUN.sub(r"\1\1\1", "".join(filter(_says_something, normalised)) or normalised)
    if len(stem := words.rstrip(_PARTICLES)) >= _SHORTEST_STEM:
        words = stem
    unit = words[: (words * 2).find(words, 1)]
    # A doubled character is another word: 滚滚 is a panda.
    words = unit if len(unit) > 1 else words
    return words, asks_by_mark_alone(normalised), frozenset(telling_punctuation(normalised))


def _says_something(character: str) -> bool:
    is_idle = character in " ~" or unicodedata.category(character).startswith("P")
    return character in _TELLING_MARKS or not is_idle
