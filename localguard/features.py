"""Turns normalised text into the small model's inputs, the same way for training and for judging."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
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
_KINDS = np.arange(NGRAM_KINDS, dtype=np.uint64)[:, None]
_TWO_PADS = np.full(2, PAD, dtype=np.uint64)

Ids = NDArray[np.int32]


class Vocabulary:
    """Characters by embedding row. Rare characters share a row with others that sound the same."""

    def __init__(self, rows: Sequence[str], sounds: Sequence[int], ngram_buckets: int) -> None:
        self.rows = list(rows)
        self.sounds = np.array(sounds, dtype=np.uint64)
        self.ngram_buckets = ngram_buckets
        self._row_of = np.full(sys.maxunicode + 1, UNKNOWN, dtype=np.uint16)
        self._row_of[_code_points("".join(rows))] = np.arange(len(rows)).repeat(list(map(len, rows)))
        self._row_of[0] = PAD

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        fields = {"rows": self.rows, "sounds": self.sounds.tolist(), "ngram_buckets": self.ngram_buckets}
        path.write_text(json.dumps(fields, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

    def encode(self, texts: Sequence[str]) -> Ids:
        """Rows for one of `equal_width_batches`: [texts, width]."""
        width, lengths = _width(len(texts[0])), list(map(len, texts))
        # Normalised text holds no NUL, so it can stand for padding here.
        padded = texts if width <= _EXACT_UP_TO else [text.ljust(width, "\0") for text in texts]
        rows = self._row_of.take(_code_points("\0" + "\0\0".join(padded) + "\0"))
        characters = rows.reshape(len(texts), -1).astype(np.int32)
        characters[:, 0] = BEGIN
        characters[:, 1:][np.arange(len(texts)), lengths] = END
        return characters

    def ngrams(self, characters: Ids) -> Ids:
        """Hashes the pair, triple, gapped pair and pair of sounds at each place: [texts, width, kinds]."""
        padded = np.zeros((len(characters), characters.shape[1] + 2), dtype=np.uint64)
        padded[:, 1:-1] = characters
        # One flat row is faster, and what it makes of the padding is dropped.
        rows = np.concatenate([padded.ravel(), _TWO_PADS])
        before, here, after = rows[:-2], rows[1:-1], rows[2:]
        sounds = self.sounds.take(rows.view(np.int64))
        pair = here << 16 | after
        keys = np.array([pair, before << 32 | pair, before << 16 | after, sounds[1:-1] << 16 | sounds[2:]])
        hashes = ((keys << 2 | _KINDS) * _MIX >> 32).astype(np.uint32) % self.ngram_buckets
        return np.ascontiguousarray(hashes.T.reshape(len(padded), -1, NGRAM_KINDS)[:, :-2], dtype=np.int32)


def equal_width_batches(
    texts: Sequence[str], size: int, *, in_characters: bool = False
) -> Iterator[list[int]]:
    """Indices of texts that can share a batch. A text's width, and so its score, depends on it alone."""
    by_width = defaultdict(list)
    for index, width in enumerate(map(_width, map(len, texts))):
        by_width[width].append(index)
    for width, indices in by_width.items():
        count = max(1, size // (width + 2)) if in_characters else size
        for start in range(0, len(indices), count):
            yield indices[start : start + count]


@cache
def _width(length: int) -> int:
    return length if length <= _EXACT_UP_TO else -(-length // _PAD_STEP) * _PAD_STEP


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
