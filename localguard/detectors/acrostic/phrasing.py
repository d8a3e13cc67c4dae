"""How often runs of characters, and of their sounds, occur in comments.

A tagger this small cannot learn Chinese from its poems. These counts tell it which sequences are language.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.detectors.spam.features import code_points

EDGE, UNKNOWN = 0, 1
# Each is (by sound, first position, last position), counted from a character of the phrase.
GRAMS = ((0, 0, 0), (0, -1, 0), (0, -2, 0), (1, 0, 0), (1, -1, 0), (1, -2, 0))
COUNT_BITS = 5
# Each gram's count at the character and at the next one, and how often it starts and ends a phrase.
FEATURES = 2 * len(GRAMS) + 2

_MIX = np.uint64(0x9E3779B97F4A7C15)
Rows = NDArray[np.int64]


class Phrasing:
    """`counts` is a hash table. A slot holds part of its gram's hash above the logarithm of its count."""

    def __init__(
        self, characters: NDArray[np.uint32], sounds: NDArray[np.uint16], counts: NDArray[np.uint16]
    ) -> None:
        self.characters, self.sounds, self.counts = characters, sounds, counts
        self._row_of = np.full(0x10000, UNKNOWN, dtype=np.uint16)
        self._row_of[characters] = np.arange(len(characters))

    @classmethod
    def load(cls, path: Path) -> "Phrasing":
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, characters=self.characters, sounds=self.sounds, counts=self.counts)

    def rows(self, text: str) -> Rows:
        """NUL stands for a phrase's edge."""
        return self._row_of.take(code_points(text), mode="clip").astype(np.int64)

    def gram_hashes(self, rows: Rows) -> NDArray[np.uint64]:
        """[grams, positions]."""
        spellings = rows, self.sounds[rows].astype(np.int64)
        return np.stack(
            [
                _hash(kind, *(np.roll(spellings[by_sound], -at) for at in range(first, last + 1)))
                for kind, (by_sound, first, last) in enumerate(GRAMS)
            ]
        )

    def slots(self, hashes: NDArray[np.uint64]) -> tuple[Rows, Rows]:
        """Where each gram is kept, and the mark that tells it from others kept there."""
        marks = hashes >> 20 & (1 << 16 - COUNT_BITS) - 1
        return ((hashes >> 32) % len(self.counts)).astype(np.int64), marks.astype(np.int64)

    def features(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        """[all the phrases' characters, FEATURES]."""
        rows = self.rows(with_edges(phrases))
        edges, pair = np.full_like(rows, EDGE), GRAMS.index((0, -1, 0))
        here = self._look_up(self.gram_hashes(rows))
        at_edges = self._look_up(np.stack([_hash(pair, edges, rows), _hash(pair, rows, edges)]))
        table = np.concatenate([here, np.roll(here, -1, axis=1), at_edges])
        return (table[:, rows != EDGE].T / 10).astype(np.float32)

    def _look_up(self, hashes: NDArray[np.uint64]) -> Rows:
        slots, marks = self.slots(hashes)
        entries = self.counts[slots]
        return np.where(entries >> COUNT_BITS == marks, entries & (1 << COUNT_BITS) - 1, 0)


def with_edges(phrases: Sequence[str]) -> str:
    return "".join(f"\0\0{phrase}" for phrase in phrases) + "\0"


def _hash(kind: int, *parts: Rows) -> NDArray[np.uint64]:
    key = np.full_like(parts[0], kind + 1)
    for part in parts:
        key = key << 15 | part
    mixed = key.astype(np.uint64) * _MIX
    return (mixed ^ mixed >> 29) * _MIX
