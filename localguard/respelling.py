"""Puts back the words of insults in which a sender swapped one character for a homophone."""

import json
from operator import add
from pathlib import Path


class Respeller:
    def __init__(self, path: Path) -> None:
        """The file maps each two-character word to its disguises, run together."""
        self._word_for = {
            disguises[start : start + 2]: word
            for word, disguises in json.loads(path.read_bytes()).items()
            for start in range(0, len(disguises), 2)
        }

    def respell(self, text: str) -> str:
        """Keeps the length, so that spans hold for both spellings."""
        if self._word_for.keys().isdisjoint(map(add, text, text[1:])):
            return text
        characters, at = list(text), 0
        while at < len(text):
            if word := self._word_for.get(text[at : at + 2]):
                characters[at : at + 2] = word
            at += 2 if word else 1
        return "".join(characters)
