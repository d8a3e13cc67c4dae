"""Counts the runs of characters and sounds that `Phrasing` looks up."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pypinyin import lazy_pinyin

from localguard.detectors.acrostic.phrasing import COUNT_BITS, Phrasing, with_edges

_MOST_CHARACTERS = 7000


def count_phrasing(clauses: Sequence[str], poems: Sequence[str], slots: int) -> Phrasing:
    """The poems only add their characters to the vocabulary."""
    commonest = Counter("".join([*clauses, *poems])).most_common(_MOST_CHARACTERS)
    characters = ["\0", "\1", *(character for character, _ in commonest if ord(character) < 0xFFFF)]
    syllables = lazy_pinyin(characters, errors=list)  # type: ignore[arg-type]
    number = {syllable: row for row, syllable in enumerate(dict.fromkeys(syllables))}
    phrasing = Phrasing(
        np.array([ord(character) for character in characters], dtype=np.uint32),
        np.array([number[syllable] for syllable in syllables], dtype=np.uint16),
        np.zeros(slots, dtype=np.uint16),
    )
    hashes, counts = np.unique(phrasing.gram_hashes(phrasing.rows(with_edges(clauses))), return_counts=True)
    # Of grams that share a slot, the commonest is written last and stays.
    order = np.argsort(counts, kind="stable")
    rows, marks = phrasing.slots(hashes[order])
    logarithms = np.minimum(1 + 1.6 * np.log2(counts[order]), 2**COUNT_BITS - 1).astype(np.int64)
    phrasing.counts[rows] = marks << COUNT_BITS | logarithms
    return phrasing
