"""Respells a line's rude words in homophones. What is rude comes from the labels, and from no model."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from training.data.characters import pinyin_of
from training.data.rows import Row

_WORD = re.compile("(?=([\u4e00-\u9fff]{2}))")
# A pair of characters is rude if it stands in so many hostile lines, and so much of its use is in those.
_LEAST_LINES, _LEAST_SHARE = 8, 0.4
_COMMON_CHARACTER = 20


class RudeWords:
    def __init__(self, labelled: Sequence[Row]) -> None:
        sure = [row for row in labelled if row.labels or row.harmless]
        everywhere = Counter(word for row in sure for word in set(_WORD.findall(row.text)))
        hostile = Counter(word for row in sure if row.is_hostile for word in set(_WORD.findall(row.text)))
        self._rude = {
            word
            for word, lines in hostile.items()
            if lines >= max(_LEAST_LINES, _LEAST_SHARE * everywhere[word])
        }
        self._alike = defaultdict(list)
        for character, count in sorted(Counter("".join(row.text for row in sure)).items()):
            if count >= _COMMON_CHARACTER and "\u4e00" <= character <= "\u9fff":
                self._alike[pinyin_of(character)].append(character)

    def respell(self, text: str, rng: random.Random) -> str:
        """Every character of every rude word becomes another that has its pinyin."""
        characters = list(text)
        for match in _WORD.finditer(text):
            for index in (match.start(), match.start() + 1) if match[1] in self._rude else ():
                if others := [each for each in self._alike[pinyin_of(text[index])] if each != text[index]]:
                    characters[index] = rng.choice(others)
        return "".join(characters)
