"""Chooses the student's characters, and describes each by its sound and shape."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor

from localguard.detectors.spam.features import UNKNOWN, Vocabulary
from training.data.characters import sound_of

_LEAST_COUNT = 3
_MOST_PARTS = 3
_HAN = range(0x4E00, 0xA000)


def build_vocabulary(counts: Counter[str], ngram_buckets: int) -> Vocabulary:
    # U+FFFD stays unknown: the detector blanks characters with it.
    own = sorted(
        character for character, count in counts.items() if count >= _LEAST_COUNT and character != "\ufffd"
    )
    rare: dict[str, str] = defaultdict(str)
    for character in sorted(set(map(chr, _HAN)) - set(own)):
        rare[sound_of(character)] += character
    rare.pop("", None)
    rows = [*[""] * (UNKNOWN + 1), *own, *rare.values()]

    numbers: dict[str | int, int] = {}
    names = [_sound_name(row) or index for index, row in enumerate(rows)]
    return Vocabulary(rows, [numbers.setdefault(name, len(numbers)) for name in names], ngram_buckets)


def shape_table(vocabulary: Vocabulary, parts: Mapping[str, list[str]]) -> Tensor:
    """[rows, parts]: the numbers of a character and of its components; 0 pads.

    A component shares its number with the same character written alone, so 女马 resembles 妈.
    """
    numbers = {"": 0}
    table = []
    for row in vocabulary.rows:
        shapes = [row, *parts.get(row, [])[:_MOST_PARTS]] if len(row) == 1 else []
        shapes += [""] * (_MOST_PARTS + 1 - len(shapes))
        table.append([numbers.setdefault(shape, len(numbers)) for shape in shapes])
    return torch.tensor(table)


def _sound_name(row: str) -> str:
    # All digits sound alike, so that one date teaches the shape of the others.
    return "0" if row.isdigit() else sound_of(row[:1]) if row else ""
