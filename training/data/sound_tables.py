"""Writes the tables in `localguard/text/tables/`, from pypinyin and from the `dict.txt` of jieba 0.42.1.

Saved example lines are matched through these tables, so no retraining runs this.
"""

from collections import Counter, defaultdict
from pathlib import Path

import click
from pypinyin import lazy_pinyin

from localguard.text.normalisation import fold_characters
from localguard.text.sounds import TABLES

_WORD_COUNT, _COMMON_COUNT = 5, 300
# Its commonest use is the particle that is confused with 的 and 得.
_READINGS = {"地": "de"}


@click.command()
@click.argument("dictionary", type=click.Path(exists=True, path_type=Path))
def main(dictionary: Path) -> None:
    rows = (line.split() for line in dictionary.read_text("utf-8").splitlines())
    counts = Counter({word: int(count) for word, count, _ in rows})
    characters = [each for each in map(chr, range(0x4E00, 0x9FA6)) if fold_characters(each) == each]

    by_sound = defaultdict(list)
    for character in sorted(characters, key=lambda each: -counts[each]):
        if sound := _READINGS.get(character) or "".join(lazy_pinyin(character, errors="ignore")):
            by_sound[sound].append(character)
    sounds = [
        f"{sound} {sum(counts[each] >= _COMMON_COUNT for each in alike)} {''.join(alike)}\n"
        for sound, alike in sorted(by_sound.items())
    ]
    (TABLES / "sounds.txt").write_text("".join(sounds), "utf-8", newline="\n")

    known, seconds = set(characters), defaultdict(list)
    for word in sorted(counts):
        if len(word) == 2 and counts[word] >= _WORD_COUNT and known.issuperset(word):
            seconds[word[0]].append(word[1])
    words = [f"{first} {''.join(rest)}\n" for first, rest in seconds.items()]
    (TABLES / "words.txt").write_text("".join(words), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
