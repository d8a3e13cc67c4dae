"""The lines that "this was fine" reaches."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from localguard.rules.matching import Hit, Matches
from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, normalise

_PARTICLES = "啊呀哇啦哦喔噢呐嘛呢吧哈"
_SHORTEST_STEM = 3
_RUN = re.compile(r"(.)\1{3,}")


class Rewordings:
    """One changed word can turn a line into an insult, so no word may change."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._examples = defaultdict(list)
        for place, example in enumerate(patterns):
            self._examples[_wording(example)].append(Hit(place))

    def match(self, texts: Sequence[str], deadline: float, *, every: bool = False) -> Matches:
        return Matches({text: hits for text in texts if (hits := self._examples.get(_wording(text)))})


def _wording(text: str) -> str:
    """A line without its spelling, punctuation, stretching, repetition and closing particles."""
    if len(text) >= MAX_JUDGED_CHARACTERS:
        # It was cut short, so padding may stand in for any words.
        return text
    normalised = normalise(text)
    words = _RUN.sub(r"\1\1\1", "".join(filter(_says_something, normalised)) or normalised)
    if len(stem := words.rstrip(_PARTICLES)) >= _SHORTEST_STEM:
        words = stem
    unit = words[: (words * 2).find(words, 1)]
    # A doubled character is another word: 滚滚 is a panda.
    return unit if len(unit) > 1 else words


def _says_something(character: str) -> bool:
    # Emoji can insult, and asterisks are the site's censoring.
    return character == "*" or not (character in " ~" or unicodedata.category(character).startswith("P"))
