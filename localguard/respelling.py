"""Puts back the words of insults in which a sender swapped one character for a homophone."""

import json
from pathlib import Path

import ahocorasick


class Respeller:
    def __init__(self, path: Path) -> None:
        """The file maps each two-character word to its disguises, run together."""
        self._disguises = ahocorasick.Automaton()
        for word, disguises in json.loads(path.read_bytes()).items():
            for start in range(0, len(disguises), 2):
                self._disguises.add_word(disguises[start : start + 2], word)
        self._disguises.make_automaton()

    def respell(self, text: str) -> str:
        """Keeps the length, so that spans hold for both spellings."""
        if len(self._disguises):
            for last, word in self._disguises.iter_long(text):
                text = text[: last - 1] + word + text[last + 1 :]
        return text
