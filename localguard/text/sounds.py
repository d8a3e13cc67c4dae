"""Which Chinese characters sound alike, and which pairs of them are words. Each table loads on first use."""

from array import array
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).with_name("tables")


class _Homophones(NamedTuple):
    # Commonest first.
    characters: str
    # How many of them are common words by themselves.
    common: int
    syllable: str


def sounds_of(text: str) -> str:
    """One character for all that share a toneless syllable. Takes normalised text, and keeps its length."""
    return text.translate(_translation())


def syllable_of(character: str) -> str:
    """In toneless pinyin. A character without one is given back."""
    homophones = _homophones().get(sounds_of(character))
    return homophones.syllable if homophones else character


def is_word(pair: str) -> bool:
    return len(pair) == 2 and pair[1] in _words().get(pair[0], "")


def rank(character: str) -> int:
    """How many of its homophones are commoner."""
    return _homophones()[sounds_of(character)].characters.index(character)


def is_common(character: str) -> bool:
    """Whether it is a common word by itself."""
    return rank(character) < _homophones()[sounds_of(character)].common


@cache
def _homophones() -> dict[str, _Homophones]:
    rows = map(str.split, (TABLES / "sounds.txt").read_text("utf-8").splitlines())
    return {
        characters[0]: _Homophones(characters, int(common), syllable) for syllable, common, characters in rows
    }


@cache
def _translation() -> array:
    """By code point. It is far smaller than a dict, and `str.translate` leaves alone what lies past it."""
    table = array("H", range(0xA000))
    for first, homophones in _homophones().items():
        for character in homophones.characters:
            table[ord(character)] = ord(first)
    return table


@cache
def _words() -> dict[str, str]:
    """For each first character, the second ones."""
    return {line[0]: line[2:] for line in (TABLES / "words.txt").read_text("utf-8").splitlines()}
