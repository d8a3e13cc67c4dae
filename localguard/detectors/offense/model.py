"""Runs the second stage's transformer."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from localguard.core.categories import LEARNED
from localguard.inference.device import CPU, Device, Session
from localguard.inference.tokenizer import Tokenizer
from localguard.inference.workers import spread

# The model's outputs: the logits of the learned categories and of the benchmarks' wider "offensive",
# then a degree from -1 to 1.
OFFENSIVE, SEVERITY, OUTPUTS = range(len(LEARNED), len(LEARNED) + 3)
ABUSE = LEARNED.index("abuse")
# Tokens, without the two that mark the ends.
WINDOW = 78
_STRIDE = 56
_BATCH_TOKENS = 96
_FEW = 4


class OffenseModel:
    def __init__(self, folder: Path, device: Device = CPU) -> None:
        self._tokenizer = Tokenizer(folder)
        self._session = Session(folder / "model.onnx", device)
        # A damaged file shows now, and not in a request.
        self.outputs(["good"])

    def outputs(self, spellings: Sequence[str]) -> NDArray[np.float32]:
        """[texts, outputs]. A long text scores as its worst window."""
        by_length = defaultdict(list)
        for number, spelling in enumerate(spellings):
            for window in self._windows(spelling):
                by_length[len(window)].append((number, window))
        # Without padding, a window scores the same in any batch. Longest first, so the workers end together.
        batches = [
            alike[at : at + size]
            for length, alike in sorted(by_length.items(), reverse=True)
            for size in [max(1, _BATCH_TOKENS // length)]
            for at in range(0, len(alike), size)
        ]
        results = spread(self._run, batches, is_small=len(batches) <= _FEW)
        worst = np.full((len(spellings), OUTPUTS), -np.inf, dtype=np.float32)
        for batch, outputs in zip(batches, results, strict=True):
            np.maximum.at(worst, [number for number, _ in batch], outputs)
        return worst

    def _windows(self, spelling: str) -> list[list[int]]:
        first, *tokens, last = self._tokenizer.ids(spelling)
        starts = [*range(0, len(tokens) - WINDOW, _STRIDE), max(0, len(tokens) - WINDOW)]
        return [[first, *tokens[start : start + WINDOW], last] for start in starts]

    def _run(self, batch: list[tuple[int, list[int]]]) -> NDArray[np.float32]:
        tokens = np.array([window for _, window in batch], dtype=np.int64)
        return self._session.run(None, {"input_ids": tokens, "attention_mask": np.ones_like(tokens)})[0]
