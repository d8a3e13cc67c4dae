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

BATCH_LINES = 128
# How often an epoch shows a line of each source, if unwanted and otherwise.
_SHOWINGS = {
    "common": (3, 3),
    "written": (1.5, 1.5),
    "generated": (1, 1),
    "chineseharm": (0.6, 0.3),
    "cold": (1, 0.15),
    "swsr": (1, 0.1),
}
_REAL_SHOWINGS = (2.5, 1)
_EASY_SHOWINGS = 0.4
_EASY_BELOW = 0.02
_POLISH_SHOWINGS_OF_OTHERS = 0.15
_DOUBTED_FROM = 0.25
_DISGUISED_SHARE = {"cold": 0.5, "swsr": 0.5, "written": 0.25, "chineseharm": 0.25}
_REAL_DISGUISED_SHARE = 0.12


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
class Lessons:
    rows: Sequence[Row]
    vocabulary: Vocabulary
    disguiser: Disguiser
    # The teacher's logits and those of BERT's probes, NaN where it gave none.
    logits: Floats
    probe_logits: Floats
    # For the last pass: mostly real lines, with doubtful harmless labels left to the teacher.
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
        self._showings = [_showings(row, is_easy) for row, is_easy in zip(self.rows, easy, strict=True)]
        if self.polishing:
            self._showings = [
                showings * (1 if row.is_real else _POLISH_SHOWINGS_OF_OTHERS)
                for row, showings in zip(self.rows, self._showings, strict=True)
            ]
            # The pool was labelled by listing its bad lines, so an overlooked one reads as harmless.
            labels, soft_labels = self._answers[:2]
            from_pool = np.array([row.sample == "pool" for row in self.rows])
            labels[from_pool[:, None] & (labels == 0) & (soft_labels > _DOUBTED_FROM)] = np.nan

    def epoch(self, rng: random.Random, share: float = 1) -> list[list[tuple[int, str]]]:
        """Batches of (row index, text as shown)."""
        shown = [
            (index, self._as_shown(self.rows[index], rng))
            for index, showings in enumerate(self._showings)
            for _ in range(int(showings * share + rng.random()))
        ]
        rng.shuffle(shown)
        groups = equal_width_batches([text for _, text in shown], BATCH_LINES)
        batches = [[shown[place] for place in group] for group in groups if len(group) > 1]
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
        text = row.normalised[:WINDOW]
        # One changed character turns a very short line into another line.
        if len(text) > 3 and rng.random() < _DISGUISED_SHARE.get(row.sample, _REAL_DISGUISED_SHARE):
            return self.disguiser.disguise(text, rng)[:WINDOW]
        return text


def _showings(row: Row, is_easy: bool) -> float:
    unwanted, other = _SHOWINGS.get(row.sample, _REAL_SHOWINGS)
    if row.labels:
        return unwanted
    return _EASY_SHOWINGS if is_easy and row.sample not in _SHOWINGS else other
