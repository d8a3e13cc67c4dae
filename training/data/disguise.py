"""Rewrites lines as senders do to slip past a filter. What normalisation undoes needs no rewriting."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from training.data.characters import SPOKEN_EMOJI, pinyin_of, read_look_alikes, read_parts, sound_of
from training.data.rows import Row
from training.data.upstream import Upstream

_INSERTS = ",,。!?@%&+:()、😂🤣😅✨❤🌚"
_EMOTE = re.compile(r"\[[^\[\]\s]{1,12}\]")
_EMOTES = 60
_DECORATED_SHARE = 0.06
# Added to a character's count, so that a rare one does not look rude by chance.
_PRIOR_COUNT = 30
_RUDE, _THOROUGH_SHARE = 0.1**2, 0.5


class Disguiser:
    def __init__(self, rows: Sequence[Row], upstream: Upstream) -> None:
        everything = "".join(row.normalised for row in rows)
        self._counts = Counter(everything)
        in_insults = Counter("".join(row.normalised for row in rows if "abuse" in row.labels))
        # Senders disguise the words that a filter would look for.
        self._rudeness = {
            character: ((in_insults[character] + 1) / (count + _PRIOR_COUNT)) ** 2
            for character, count in self._counts.items()
        }
        emotes = [emote for emote, _ in Counter(_EMOTE.findall(everything)).most_common(_EMOTES)]
        self._endings = [*emotes, *"😂🤣😅", "哈哈哈", "hhh", "233"]
        self._parts, self._look_alikes = read_parts(upstream), read_look_alikes(upstream)
        self._emoji = {sound_of(emoji): emoji for emoji in SPOKEN_EMOJI}
        self._homophones = defaultdict(list)
        for character in self._counts:
            self._homophones[sound_of(character)].append(character)

    def augment(self, text: str, share: float, rng: random.Random) -> str:
        """Disguises `share` of the texts. A few get an emote or a laugh, which must not soften an insult."""
        # One changed character turns a very short line into another line.
        if len(text) > 3 and rng.random() < share:
            text = self.disguise(text, rng)
        if len(text) > 3 and rng.random() < _DECORATED_SHARE:
            text += rng.choice(self._endings) * rng.choice((1, 1, 1, 2, 3))
        return text

    def disguise(self, text: str, rng: random.Random) -> str:
        """Changes a word, of one or two characters, for every dozen characters, or all the rude ones."""
        pieces = list(text)
        rude = [
            index
            for index, each in enumerate(text)
            if self._rudeness.get(each, 0) > _RUDE and pinyin_of(each)
        ]
        if rude and rng.random() < _THOROUGH_SHARE:
            for index in {*rude, *(min(len(text) - 1, max(0, at + rng.choice((-1, 0, 1)))) for at in rude)}:
                if pinyin_of(text[index]):
                    pieces[index] = self._one_of(self._homophone(text[index]), rng) or text[index]
            return "".join(pieces)
        indices = [index for index, character in enumerate(text) if pinyin_of(character)]
        ways = (self._homophone, self._look_alike, self._split, self._spoken, pinyin_of, _initial, None)
        weights = [self._rudeness.get(text[index], 1e-4) for index in indices]
        for start in rng.choices(indices, weights, k=1 + len(text) // 12) if indices else ():
            (way,) = rng.choices(ways, weights=(16, 2, 1, 1, 2, 2, 2))
            for index in range(start, min(len(text), start + rng.randint(1, 2))):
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
