"""Rewrites lines as senders do to slip past a filter. What normalisation undoes needs no rewriting."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping

from training.data.characters import SPOKEN_EMOJI, pinyin_of, sound_of

_INSERTS = ",,。!?@%&+:()、😂🤣😅✨❤🌚"


class Disguiser:
    def __init__(
        self, counts: Counter[str], parts: Mapping[str, list[str]], look_alikes: Mapping[str, str]
    ) -> None:
        self._counts = counts
        self._parts = parts
        self._look_alikes = look_alikes
        self._emoji = {sound_of(emoji): emoji for emoji in SPOKEN_EMOJI}
        self._homophones = defaultdict(list)
        for character in counts:
            self._homophones[sound_of(character)].append(character)

    def disguise(self, text: str, rng: random.Random) -> str:
        """Changes a word, of one or two characters, for every dozen characters."""
        pieces = list(text)
        places = [index for index, character in enumerate(text) if pinyin_of(character)]
        ways = (self._homophone, self._look_alike, self._split, self._spoken, pinyin_of, _initial, None)
        for place in rng.sample(places, min(len(places), 1 + len(text) // 12)):
            (way,) = rng.choices(ways, weights=(10, 2, 1, 1, 2, 2, 2))
            for index in range(place, min(len(text), place + rng.randint(1, 2))):
                if way is None:
                    pieces[index] = text[index] + rng.choice(_INSERTS)
                elif pinyin_of(text[index]):
                    pieces[index] = self._one_of(way(text[index]), rng) or text[index]
        return "".join(pieces)

    def _one_of(self, options: str | list[str], rng: random.Random) -> str:
        if isinstance(options, str) or not options:
            return "".join(options)
        # An input method offers common characters first.
        return rng.choices(options, [(1 + self._counts[option]) ** 0.4 for option in options])[0]

    def _homophone(self, character: str) -> list[str]:
        return [other for other in self._homophones[sound_of(character)] if other != character]

    def _look_alike(self, character: str) -> list[str]:
        return list(self._look_alikes.get(character, ""))

    def _split(self, character: str) -> str:
        parts = self._parts.get(character, [])
        return "".join(parts) if len(parts) == 2 else ""

    def _spoken(self, character: str) -> str | list[str]:
        return self._emoji.get(sound_of(character)) or self._homophone(character)


def _initial(character: str) -> str:
    return pinyin_of(character)[0]
