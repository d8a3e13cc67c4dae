"""Turns normalised text into the small model's inputs, the same way for training and for judging."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PAD, BEGIN, END, UNKNOWN = range(4)
# The model is trained on texts up to this long; longer ones are judged a window at a time.
WINDOW = 96
NGRAM_KINDS = 4

_EXACT_UP_TO = 24
_PAD_STEP = 8
_MIX = np.uint64(0x9E3779B97F4A7C15)

Ids = NDArray[np.int32]


class Vocabulary:
    """Characters by embedding row. Rare characters share a row with others that sound the same."""

    def __init__(self, rows: Sequence[str], sounds: Sequence[int], ngram_buckets: int) -> None:
        self.rows = list(rows)
        self.sounds = np.array(sounds, dtype=np.uint64)
        self.ngram_buckets = ngram_buckets
        self._row_of = np.full(sys.maxunicode + 1, UNKNOWN, dtype=np.uint16)
        for row, characters in enumerate(rows):
            self._row_of[_code_points(characters)] = row

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        fields = {"rows": self.rows, "sounds": self.sounds.tolist(), "ngram_buckets": self.ngram_buckets}
        path.write_text(json.dumps(fields, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

    def encode(self, texts: Sequence[str]) -> Ids:
        """Rows for one of `equal_width_batches`: [texts, width]."""
        width = _width(texts[0])
        # Normalised text holds no NUL, so it can stand for padding here.
        points = _code_points("".join(f"\0{text:\0<{width}}\0" for text in texts)).reshape(len(texts), -1)
        characters = np.where(points == 0, PAD, self._row_of[points]).astype(np.int32)
        characters[:, 0] = BEGIN
        characters[np.arange(len(texts)), [len(text) + 1 for text in texts]] = END
        return characters

    def ngrams(self, characters: Ids) -> Ids:
        """Hashes the pair, triple, gapped pair and pair of sounds at each place: [texts, width, kinds]."""
        padded = np.zeros((len(characters), characters.shape[1] + 2), dtype=np.uint64)
        padded[:, 1:-1] = characters
        before, here, after = padded[:, :-2], padded[:, 1:-1], padded[:, 2:]
        sounds = self.sounds[padded]
        pair = here << 16 | after
        kinds = [pair, before << 32 | pair, before << 16 | after, sounds[:, 1:-1] << 16 | sounds[:, 2:]]
        keys = np.stack(kinds, axis=-1) << 2 | np.arange(NGRAM_KINDS, dtype=np.uint64)
        return ((keys * _MIX >> 32) % self.ngram_buckets).astype(np.int32)


def equal_width_batches(texts: Sequence[str], size: int) -> Iterator[list[int]]:
    """Indices of texts that can share a batch. A text's width, and so its score, depends on it alone."""
    by_width = defaultdict(list)
    for index, text in enumerate(texts):
        by_width[_width(text)].append(index)
    for indices in by_width.values():
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def _width(text: str) -> int:
    return len(text) if len(text) <= _EXACT_UP_TO else -(-len(text) // _PAD_STEP) * _PAD_STEP


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
