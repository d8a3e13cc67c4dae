"""Puts back the words of insults in which a sender swapped one character for a homophone."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.spam.features import code_points


class Respeller:
    def __init__(self, path: Path) -> None:
        """The file maps each two-character word to its disguises, run together."""
        by_word = json.loads(path.read_bytes())
        words = [word for word, disguises in by_word.items() for _ in range(len(disguises) // 2)]
        disguises = _pairs("".join(by_word.values()))[::2]
        order = disguises.argsort(kind="stable")
        self._disguises, self._words = disguises[order], [words[place] for place in order.tolist()]

    def respell(self, texts: Sequence[str]) -> list[str]:
        """Keeps the lengths, so that spans hold for both spellings. One search serves all the texts."""
        respelt = list(texts)
        if not self._words:
            return respelt
        pairs = _pairs("\0".join(texts))
        rows = self._disguises.searchsorted(pairs, "right") - 1
        ends = np.cumsum([len(text) + 1 for text in texts])
        free = 0
        for place in np.flatnonzero(self._disguises[rows] == pairs).tolist():
            if place >= free:
                number = int(ends.searchsorted(place, "right"))
                text = respelt[number]
                at = place - (ends[number] - len(text) - 1)
                respelt[number], free = text[:at] + self._words[rows[place]] + text[at + 2 :], place + 2
        return respelt


def _pairs(text: str) -> NDArray[np.int64]:
    points = code_points(text).astype(np.int64)
    return points[:-1] << 32 | points[1:]
