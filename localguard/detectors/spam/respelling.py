"""Puts back the words of insults that a sender wrote in homophones."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.spam.features import Vocabulary, code_points

# In log-odds. Some pairs sound like a rude word by chance.
RESPELLING_DOUBT = 0.5


class Respeller:
    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        """The file maps each two-character word to the pairs that sound like it and are no disguise."""
        by_word = json.loads(path.read_bytes())
        self._vocabulary = vocabulary
        sounds = _pairs(vocabulary.sounds_of("".join(by_word)))[::2]
        order = sounds.argsort()
        self._sounds, self._words = sounds[order], np.array(list(by_word))[order].tolist()
        self._innocent = np.sort(_pairs(code_points("".join([*by_word, *by_word.values()])))[::2])

    def respell(self, texts: Sequence[str]) -> list[str]:
        """Keeps the lengths, so that spans hold for both spellings. One search serves all the texts."""
        respelt, joined = list(texts), "\0".join(texts)
        if not self._words:
            return respelt
        rows, is_alike = _search(self._sounds, _pairs(self._vocabulary.sounds_of(joined)))
        starts = np.flatnonzero(is_alike)
        starts = starts[~_search(self._innocent, _pairs(code_points(joined))[starts])[1]]
        ends = np.cumsum([len(text) + 1 for text in texts])
        written = -1
        for start, number in zip(starts.tolist(), ends.searchsorted(starts, "right").tolist(), strict=True):
            text, word = respelt[number], self._words[rows[start]]
            at = start - (ends[number] - len(text) - 1)
            # Two words may share a character, but the second must not undo the first.
            if start > written or text[at] == word[0]:
                written = start + 1
                respelt[number] = text[:at] + word + text[at + 2 :]
        return respelt


def _pairs(values: NDArray[np.integer]) -> NDArray[np.int64]:
    wide = values.astype(np.int64)
    return wide[:-1] << 32 | wide[1:]


def _search(
    known: NDArray[np.int64], wanted: NDArray[np.int64]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    rows = known.searchsorted(wanted, "right") - 1
    return rows, known[rows] == wanted
