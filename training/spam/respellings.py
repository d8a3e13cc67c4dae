"""Lists the homophone disguises of the words that mark insults."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from training.data.characters import sound_of
from training.data.rows import Row

_LEAST_INSULTS = 12
_LEAST_LIFT = 3
_LEAST_CHARACTER_COUNT = 20
# A spelling is a disguise only if the word is this many times as common.
_RARER_BY = 100


def write_respellings(rows: Sequence[Row], path: Path) -> None:
    insults = [row for row in rows if "abuse" in row.labels]
    everywhere, in_insults = _pairs(rows), _pairs(insults)
    homophones = defaultdict(list)
    for character, count in sorted(Counter("".join(row.normalised for row in rows)).items()):
        if count >= _LEAST_CHARACTER_COUNT and sound_of(character):
            homophones[sound_of(character)].append(character)

    meant: dict[str, str] = {}
    for word, count in sorted(in_insults.items(), key=lambda entry: (-entry[1], entry[0])):
        marks_insults = count / len(insults) >= _LEAST_LIFT * everywhere[word] / len(rows)
        if count >= _LEAST_INSULTS and marks_insults and all(map(sound_of, word)):
            first, second = word[0], word[1]
            spellings = [other + second for other in homophones[sound_of(first)]]
            spellings += [first + other for other in homophones[sound_of(second)]]
            for spelling in spellings:
                if everywhere[word] > _RARER_BY * (everywhere[spelling] + 0.5):
                    meant.setdefault(spelling, word)

    disguises: dict[str, str] = defaultdict(str)
    for spelling, word in meant.items():
        disguises[word] += spelling
    path.write_text(json.dumps(disguises, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


def _pairs(rows: Iterable[Row]) -> Counter[str]:
    """In how many lines each pair of characters stands."""
    return Counter(
        pair
        for row in rows
        for pair in {row.normalised[at : at + 2] for at in range(len(row.normalised) - 1)}
    )
