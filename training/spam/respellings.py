"""Lists the words that mark hostile lines, each with the harmless pairs of characters that sound like it."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from training.data.characters import sound_of
from training.data.rows import Row

_LEAST_LINES = 10
# Of the labelled lines that hold a word, the share that must be hostile.
_LEAST_SHARE = 0.25
# A spelling is a disguise only if the word is this many times as common.
_RARER_BY = 40


def write_respellings(rows: Sequence[Row], path: Path) -> None:
    hostile = _pairs(row for row in rows if row.is_hostile)
    harmless = _pairs(row for row in rows if row.harmless)
    by_sound: dict[tuple[str, ...], str] = {}
    for word, count in sorted(hostile.items(), key=lambda entry: (-entry[1], entry[0])):
        if count >= max(_LEAST_LINES, _LEAST_SHARE * (count + harmless[word])) and all(map(sound_of, word)):
            by_sound.setdefault(tuple(map(sound_of, word)), word)

    innocent = dict.fromkeys(by_sound.values(), "")
    for pair, count in sorted(_pairs(rows).items()):
        meant = by_sound.get(tuple(map(sound_of, pair)))
        if meant and pair != meant and count > max(1, hostile[meant] / _RARER_BY):
            innocent[meant] += pair
    path.write_text(json.dumps(innocent, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


def _pairs(rows: Iterable[Row]) -> Counter[str]:
    """In how many lines each pair of characters stands."""
    return Counter(
        pair
        for row in rows
        for pair in {row.normalised[at : at + 2] for at in range(len(row.normalised) - 1)}
    )
