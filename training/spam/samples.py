"""What the student sees in an epoch: lines, some of them disguised, with labels and the teacher's opinion."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from localguard.detectors.spam.features import WINDOW, Vocabulary, equal_width_batches
from localguard.inference.activations import probability
from training.data.disguise import Disguiser
from training.data.rows import OTHER_SOURCES, Floats, Row, targets

BATCH_LINES = 192
# How often an epoch shows a line of each source, if unwanted and otherwise.
_REPEATS = {
    "common": (3, 3),
    "written": (1.5, 1.5),
    "generated": (1, 1),
    "chineseharm": (0.6, 0.3),
    "cold": (0.7, 0.08),
    "swsr": (0.7, 0.05),
}
_REAL_REPEATS = (2, 1)
_EASY_REPEATS = 0.22
_EASY_BELOW = 0.02
_POLISH_REPEATS_OF_OTHERS = 0.4
_DISGUISED_SHARE = {"cold": 0.5, "swsr": 0.5, "written": 0.25, "chineseharm": 0.25}
_REAL_DISGUISED_SHARE = 0.18


class Batch(NamedTuple):
    characters: Tensor
    ngrams: Tensor
    # NaN where unknown: [lines, categories], the same, and [lines, layers, categories].
    labels: Tensor
    soft_labels: Tensor
    probe_labels: Tensor
    # One-hot over `OTHER_SOURCES`; all zero for a real line.
    sources: Tensor


@dataclass
class Samples:
    rows: Sequence[Row]
    vocabulary: Vocabulary
    disguiser: Disguiser
    # The teacher's logits and those of BERT's probes, NaN where it gave none.
    logits: Floats
    probe_logits: Floats
    # For the last pass: mostly real lines.
    polishing: bool = False

    def __post_init__(self) -> None:
        sources = np.array(
            [[row.sample == name for name in OTHER_SOURCES] for row in self.rows], dtype=np.float32
        )
        self._answers = [
            targets(self.rows),
            probability(self.logits),
            probability(self.probe_logits),
            sources,
        ]
        easy = np.nan_to_num(self._answers[1], nan=1).max(1) < _EASY_BELOW
        # The linear model alone has learned a labelled line by heart, and adds nothing to its label.
        self._answers[1][np.isnan(self.probe_logits[:, 0]) & ~np.isnan(self._answers[0])] = np.nan
        self._repeats = [_repeats(row, is_easy) for row, is_easy in zip(self.rows, easy, strict=True)]
        if self.polishing:
            self._repeats = [
                repeats * (1 if row.is_real else _POLISH_REPEATS_OF_OTHERS)
                for row, repeats in zip(self.rows, self._repeats, strict=True)
            ]

    def epoch(self, rng: random.Random, share: float = 1) -> list[list[tuple[int, str]]]:
        """Batches of (row index, text as shown)."""
        shown = [
            (index, self._as_shown(self.rows[index], rng))
            for index, repeats in enumerate(self._repeats)
            for _ in range(int(repeats * share + rng.random()))
        ]
        rng.shuffle(shown)
        groups = equal_width_batches([text for _, text in shown], BATCH_LINES)
        batches = [[shown[position] for position in group] for group in groups if len(group) > 1]
        rng.shuffle(batches)
        return batches

    def tensors(self, batch: list[tuple[int, str]], device: torch.device) -> Batch:
        indices = [index for index, _ in batch]
        characters = self.vocabulary.encode([text for _, text in batch])
        arrays = (
            characters,
            self.vocabulary.ngrams(characters),
            *(answer[indices] for answer in self._answers),
        )
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))

    def _as_shown(self, row: Row, rng: random.Random) -> str:
        share = _DISGUISED_SHARE.get(row.sample, _REAL_DISGUISED_SHARE)
        return self.disguiser.augment(row.normalised[:WINDOW], share, rng)[:WINDOW]


def _repeats(row: Row, is_easy: bool) -> float:
    unwanted, other = _REPEATS.get(row.sample, _REAL_REPEATS)
    if row.labels:
        return unwanted
    return _EASY_REPEATS if is_easy and not row.unsure and row.sample not in _REPEATS else other
