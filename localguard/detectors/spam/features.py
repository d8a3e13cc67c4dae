"""Turns normalised text into the small model's inputs, the same way for training and for judging."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
_KINDS = np.arange(NGRAM_KINDS, dtype=np.uint64)[:, None, None]

Ids = NDArray[np.int32]


class Vocabulary:
    """Characters by embedding row. Rare characters share a row with others that sound the same."""

    def __init__(self, rows: Sequence[str], sounds: Sequence[int], ngram_buckets: int) -> None:
        self.rows = list(rows)
        self.sounds = np.array(sounds, dtype=np.uint64)
        self.ngram_buckets = ngram_buckets
        known = code_points("".join(rows))
        # The last entry stands for all that lies beyond it.
        self._row_of = np.full(known.max(initial=END) + 2, UNKNOWN, dtype=np.uint16)
        self._row_of[known] = np.arange(len(rows)).repeat(list(map(len, rows)))
        self._row_of[:3] = PAD, BEGIN, END

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        fields = {"rows": self.rows, "sounds": self.sounds.tolist(), "ngram_buckets": self.ngram_buckets}
        path.write_text(json.dumps(fields, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")

    def encode(self, texts: Sequence[str]) -> Ids:
        """Rows for one of `equal_width_batches`: [texts, width]."""
        return self._rows(map(_framed, texts)).reshape(len(texts), -1)

    def inputs(self, texts: Sequence[str], batches: Sequence[Sequence[int]]) -> Iterator[dict[str, Ids]]:
        """As `encode` and `ngrams` give them, but all at once: numpy is slow on small arrays."""
        characters = self._rows(_framed(texts[index]) + "\0" for batch in batches for index in batch)
        ngrams, start = self.ngrams(characters[None])[0], 0
        for batch in batches:
            end = start + len(batch) * (_width(len(texts[batch[0]])) + 3)
            yield {
                "characters": characters[start:end].reshape(len(batch), -1)[:, :-1],
                "ngrams": ngrams[start:end].reshape(len(batch), -1, NGRAM_KINDS)[:, :-1],
            }
            start = end

    def ngrams(self, characters: Ids) -> Ids:
        """Hashes the pair, triple, gapped pair and pair of sounds at each place: [texts, width, kinds]."""
        padded = np.zeros((len(characters), characters.shape[1] + 2), dtype=np.uint64)
        padded[:, 1:-1] = characters
        before, here, after = padded[:, :-2], padded[:, 1:-1], padded[:, 2:]
        sounds = self.sounds.take(padded.view(np.int64))
        pair = here << 16 | after
        keys = np.array(
            [pair, before << 32 | pair, before << 16 | after, sounds[:, 1:-1] << 16 | sounds[:, 2:]]
        )
        hashes = ((keys << 2 | _KINDS) * _MIX >> 32).astype(np.uint32) % self.ngram_buckets
        return np.ascontiguousarray(hashes.transpose(1, 2, 0), dtype=np.int32)

    def sounds_of(self, text: str) -> NDArray[np.uint64]:
        """Homophones get one number."""
        return self.sounds[self._rows([text])]

    def _rows(self, framed: Iterable[str]) -> Ids:
        return self._row_of.take(code_points("".join(framed)), mode="clip").astype(np.int32)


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


def _framed(text: str) -> str:
    """Normalised text holds no control characters, so they can stand for its ends and the padding."""
    framed = f"\1{text}\2"
    return framed if len(text) <= _EXACT_UP_TO else framed.ljust(_width(len(text)) + 2, "\0")


@cache
def _width(length: int) -> int:
    return length if length <= _EXACT_UP_TO else -(-length // _PAD_STEP) * _PAD_STEP


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
